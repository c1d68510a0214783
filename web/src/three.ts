// Lights the standard, physical, Lambert and Phong materials of three.js's WebGLRenderer.
import * as THREE from 'three';
import type {GLTF} from 'three/addons/loaders/GLTFLoader.js';

import {Bake, load} from './bake.js';
import {checkRowCount, GpuData, rowTexels} from './gpu.js';
import {ThreeLightmaps} from './three_lightmaps.js';
import {type Lighting, lightMaterial} from './three_material.js';
import {halfArray} from './three_textures.js';

export class ThreeLight extends Bake {
  private readonly data = new GpuData(this);
  private readonly rows = new THREE.DataTexture(this.data.rows, rowTexels, this.data.rowCount, THREE.RGBAIntegerFormat, THREE.UnsignedIntType);
  private readonly cubes = halfArray(this.data.cubes, this.data.width, this.data.height, this.data.layerCount);
  private readonly lightmaps = new ThreeLightmaps(this);
  private frame = -1;
  private shownTintings = 0;

  private readonly lighting: Lighting = {
    isOn: true,
    values: () => ({pkRows: this.rows, pkCubes: this.cubes, pkPages: this.lightmaps.pages, pkPageScale: this.lightmaps.scale}),
    beforeDrawing: (renderer, camera) => this.update(renderer, camera),
  };

  /** Lights the materials of an object and of all that is under it. Call it again for those that are added later. */
  apply(object: THREE.Object3D): void {
    object.traverse((child) => {
      if (child instanceof THREE.Mesh) for (const material of [child.material].flat()) lightMaterial(material, this.lighting);
    });
  }

  /** Gives the level that was baked its lightmaps and vertex light, and applies the rest. Its meshes get new geometry. */
  applyLightmaps(gltf: GLTF): void {
    this.lightmaps.attach(gltf);
    this.apply(gltf.scene);
  }

  /** Frees its textures. Materials that no other bake has been applied to are drawn as they were before. */
  dispose(): void {
    this.lighting.isOn = false;
    for (const texture of [this.rows, this.cubes, this.lightmaps.pages]) texture.dispose();
  }

  private update(renderer: THREE.WebGLRenderer, camera: THREE.Camera): void {
    if (this.frame === renderer.info.render.frame && this.shownTintings === this.tintings) return;
    checkRowCount(this.data, renderer.capabilities.maxTextureSize);
    const eye = new THREE.Vector3().setFromMatrixPosition(camera.matrixWorld);
    const {rows, layers} = this.data.update(eye.toArray(), camera.getWorldDirection(new THREE.Vector3()).toArray());
    if (rows || this.rows.version === 0) this.rows.needsUpdate = true;
    if (layers.length > 0) this.cubes.needsUpdate = true;
    if (this.shownTintings !== this.tintings) this.lightmaps.refresh();
    this.frame = renderer.info.render.frame;
    this.shownTintings = this.tintings;
  }
}

/** Loads the folder that `probekiln bake` wrote. It rejects with the name of a file that is missing or damaged. */
export async function loadBake(url: string | URL): Promise<ThreeLight> {
  return new ThreeLight(await load(url));
}
