// Lights the PBR materials of Babylon.js's WebGL 2 engine.
import {Constants} from '@babylonjs/core/Engines/constants.js';
import type {Material} from '@babylonjs/core/Materials/material.js';
import type {MaterialDefines} from '@babylonjs/core/Materials/materialDefines.js';
import {MaterialPluginBase} from '@babylonjs/core/Materials/materialPluginBase.js';
import {PBRBaseMaterial} from '@babylonjs/core/Materials/PBR/pbrBaseMaterial.js';
import {RawTexture} from '@babylonjs/core/Materials/Textures/rawTexture.js';
import {RawTexture2DArray} from '@babylonjs/core/Materials/Textures/rawTexture2DArray.js';
import type {UniformBuffer} from '@babylonjs/core/Materials/uniformBuffer.js';
import type {Vector3} from '@babylonjs/core/Maths/math.vector.js';
import type {Scene} from '@babylonjs/core/scene.js';

import {Bake, load, type Triple} from './bake.js';
import {checkRowCount, GpuData, rowTexels, shaderHead} from './gpu.js';

const pluginName = 'probekiln';
const brdfSide = 32;

const definitions = `
#ifdef PROBEKILN
${shaderHead}
uniform highp sampler2D pkBrdf;
vec2 pk_sample_brdf(vec2 at) { return textureLod(pkBrdf, at, 0.0).rg; }
#endif
`;

// The bake has the sky, so it replaces an environment texture. A left-handed scene is glTF's mirrored in x.
const lighting = `
#if defined(PROBEKILN) && !defined(UNLIT)
{
  #ifdef PROBEKILN_MIRRORED
    vec3 toGltf = vec3(-1.0, 1.0, 1.0);
  #else
    vec3 toGltf = vec3(1.0);
  #endif
  vec3 facing = normalW * toGltf, toViewer = viewDirectionW * toGltf, occlusion = aoOut.ambientOcclusionColor;
  PkLight baked = pk_light(vPositionW * toGltf, geometricNormalW * toGltf, facing, toViewer, roughness, occlusion.g);
  vec2 terms = pk_sample_brdf(vec2(clamp(dot(facing, toViewer), 0.0, 1.0), roughness));
  vec3 specular = specularEnvironmentR0 * terms.x + specularEnvironmentR90 * terms.y;
  finalAmbient += specular * baked.reflection;
  #if !defined(LIGHTMAP) || defined(USELIGHTMAPASSHADOWMAP)
    finalAmbient += surfaceAlbedo * (1.0 - specular) * baked.irradiance * occlusion / PI;
  #endif
  #ifdef REFLECTION
    finalIrradiance = vec3(0.0);
    finalRadianceScaled = vec3(0.0);
  #endif
}
#endif
`;

interface Textures {
  pkRows: RawTexture;
  pkCubes: RawTexture2DArray;
  pkBrdf: RawTexture;
}

class Plugin extends MaterialPluginBase {
  textures?: Textures;

  constructor(material: Material) {
    super(material, pluginName, 500, {PROBEKILN: false, PROBEKILN_MIRRORED: false}, true, true);
    this.doNotSerialize = true;
  }

  use(textures?: Textures): void {
    this.textures = textures;
    this.markAllDefinesAsDirty();
  }

  override prepareDefines(defines: MaterialDefines, scene: Scene): void {
    Object.assign(defines, {PROBEKILN: Boolean(this.textures), PROBEKILN_MIRRORED: !scene.useRightHandedSystem});
  }

  override getSamplers(samplers: string[]): void {
    samplers.push('pkRows', 'pkCubes', 'pkBrdf');
  }

  override bindForSubMesh(uniforms: UniformBuffer): void {
    for (const [name, texture] of Object.entries(this.textures ?? {})) uniforms.setTexture(name, texture);
  }

  override getCustomCode(shaderType: string): Record<string, string> | null {
    return shaderType === 'fragment' ? {CUSTOM_FRAGMENT_DEFINITIONS: definitions, CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: lighting} : null;
  }
}

export class BabylonLight extends Bake {
  private lit?: {scene: Scene; undo(): void};

  /** Lights the scene's PBR materials, and those that it gets later. */
  apply(scene: Scene): void {
    if (this.lit?.scene === scene) return;
    if (this.lit) throw new Error('a loaded bake lights one scene; load it again for another');
    const data = new GpuData(this), textures = this.makeTextures(data, scene);
    const pluginOf = (material: Material) => material.pluginManager?.getPlugin<Plugin>(pluginName);
    const light = (material: Material) => {
      if (material instanceof PBRBaseMaterial) (pluginOf(material) ?? new Plugin(material)).use(textures);
    };
    scene.materials.forEach(light);
    const toGltf = ({x, y, z}: Vector3): Triple => [scene.useRightHandedSystem ? x : -x, y, z];
    const observers = [
      scene.onNewMaterialAddedObservable.add(light),
      scene.onBeforeCameraRenderObservable.add((camera) => {
        const forward = camera.getDirection(camera.globalPosition.clone().set(0, 0, scene.useRightHandedSystem ? -1 : 1));
        const {rows, layers} = data.update(toGltf(camera.globalPosition), toGltf(forward));
        if (rows) textures.pkRows.update(data.rows);
        if (layers.length > 0) textures.pkCubes.update(data.cubes);
      }),
    ];
    const undo = () => {
      for (const observer of observers) observer.remove();
      for (const plugin of scene.materials.map(pluginOf)) if (plugin?.textures === textures) plugin.use();
      for (const texture of Object.values(textures)) texture.dispose();
    };
    this.lit = {scene, undo};
  }

  /** Frees its textures. Materials that no other bake has been applied to are drawn as they were before. */
  dispose(): void {
    this.lit?.undo();
    this.lit = undefined;
  }

  private makeTextures(data: GpuData, scene: Scene): Textures {
    checkRowCount(data, scene.getEngine().getCaps().maxTextureSize);
    const {runtime} = this.native;
    const brdf = runtime.scoped(() => {
      const table = runtime.block(4 * brdfSide ** 2);
      runtime.c.pk_brdf_table(brdfSide, table);
      return runtime.halves(table, 2 * brdfSide ** 2).slice();
    });
    const {TEXTURE_BILINEAR_SAMPLINGMODE: linear, TEXTURETYPE_HALF_FLOAT: half} = Constants;
    return {
      pkRows: new RawTexture(data.rows, rowTexels, data.rowCount, Constants.TEXTUREFORMAT_RGBA_INTEGER, scene, false, false,
                             Constants.TEXTURE_NEAREST_SAMPLINGMODE, Constants.TEXTURETYPE_UNSIGNED_INTEGER),
      pkCubes: new RawTexture2DArray(data.cubes, data.width, data.height, data.layerCount, Constants.TEXTUREFORMAT_RGBA, scene, false, false, linear, half),
      pkBrdf: new RawTexture(brdf, brdfSide, brdfSide, Constants.TEXTUREFORMAT_RG, scene, false, false, linear, half),
    };
  }
}

/** Loads the folder that `probekiln bake` wrote. It rejects with the name of a file that is missing or damaged. */
export async function loadBake(url: string | URL): Promise<BabylonLight> {
  return new BabylonLight(await load(url));
}
