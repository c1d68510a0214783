// The plug-in that gives one PBR material a bake's light.
import type {Material} from '@babylonjs/core/Materials/material.js';
import type {MaterialDefines} from '@babylonjs/core/Materials/materialDefines.js';
import {MaterialPluginBase} from '@babylonjs/core/Materials/materialPluginBase.js';
import {ShaderLanguage} from '@babylonjs/core/Materials/shaderLanguage.js';
import type {UniformBuffer} from '@babylonjs/core/Materials/uniformBuffer.js';
import type {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js';
import type {Scene} from '@babylonjs/core/scene.js';

import {inGlsl, inWgsl} from './babylon_shaders.js';
import type {Textures} from './babylon_textures.js';
import {ownLight} from './surfaces.js';

const pluginName = 'probekiln';
const floats = ['pkMirror', 'pkPageScale', 'pkPageCount'];

export class Plugin extends MaterialPluginBase {
  textures?: Textures;

  constructor(material: Material) {
    super(material, pluginName, 500, {PROBEKILN: false, PROBEKILN_OWN_LIGHT: false, PROBEKILN_PAGES: false, PROBEKILN_SHADOWMASK: false}, true, true);
    this.doNotSerialize = true;
  }

  static of(material: Material): Plugin | undefined {
    return material.pluginManager?.getPlugin<Plugin>(pluginName) ?? undefined;
  }

  use(textures?: Textures): void {
    this.textures = textures;
    this.markAllDefinesAsDirty();
  }

  override isCompatible(): boolean {
    return true;
  }

  override prepareDefines(defines: MaterialDefines, _: Scene, mesh: AbstractMesh): void {
    const hasOwn = this.hasOwnLight(mesh), hasPages = hasOwn && Boolean(this.textures?.bound.pkPages);
    Object.assign(defines, {PROBEKILN: Boolean(this.textures), PROBEKILN_OWN_LIGHT: hasOwn, PROBEKILN_PAGES: hasPages, PROBEKILN_SHADOWMASK: Boolean(this.textures?.hasShadowmask)});
  }

  override getAttributes(attributes: string[], _: Scene, mesh: AbstractMesh): void {
    if (this.hasOwnLight(mesh)) attributes.push(ownLight.name);
  }

  override getSamplers(samplers: string[]): void {
    samplers.push('pkRows', 'pkCubes', 'pkBrdf', 'pkPages');
  }

  // The declarations are for an engine whose uniform buffers are turned off.
  override getUniforms(language?: ShaderLanguage): ReturnType<MaterialPluginBase['getUniforms']> {
    const fragment = language === ShaderLanguage.WGSL ? '' : floats.map((name) => `uniform float ${name};`).join('\n');
    return {ubo: floats.map((name) => ({name, size: 1, type: 'float'})), fragment};
  }

  override bindForSubMesh(uniforms: UniformBuffer, scene: Scene): void {
    if (!this.textures) return;
    for (const [name, texture] of Object.entries(this.textures.bound)) uniforms.setTexture(name, texture);
    uniforms.updateFloat('pkMirror', scene.useRightHandedSystem ? 1 : -1);
    uniforms.updateFloat('pkPageScale', this.textures.surfaces?.scale ?? 1);
    uniforms.updateFloat('pkPageCount', (this.textures.surfaces?.layerCount ?? 0) / 2);
  }

  override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> {
    return (language === ShaderLanguage.WGSL ? inWgsl : inGlsl)[stage];
  }

  private hasOwnLight(mesh: AbstractMesh): boolean {
    return Boolean(this.textures?.surfaces) && mesh.isVerticesDataPresent(ownLight.name);
  }
}
