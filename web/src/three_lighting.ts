// A bake's textures in three.js, kept up to date for either renderer.
import * as THREE from 'three';

import type {Bake} from './bake.js';
import {checkRowCount, GpuData, rowTexels} from './gpu.js';
import {ThreeLightmaps} from './three_lightmaps.js';
import {halfArray} from './three_textures.js';

export class Lighting {
  readonly rows: THREE.DataTexture;
  readonly cubes: THREE.DataArrayTexture;
  readonly lightmaps: ThreeLightmaps;
  readonly hasShadowmask: boolean;
  isOn = true;

  private readonly data: GpuData;
  private last?: {context: object; frame: number; revision: number};
  private hasAllLayers = false; // The last context has them, so that it can be sent single ones.

  constructor(private readonly bake: Bake) {
    const data = (this.data = new GpuData(bake));
    this.rows = new THREE.DataTexture(data.rows, rowTexels, data.rowCount, THREE.RGBAIntegerFormat, THREE.UnsignedIntType);
    this.rows.needsUpdate = true;
    this.cubes = halfArray(data.cubes, data.width, data.height, data.layerCount);
    this.cubes.onUpdate = () => (this.hasAllLayers = true);
    this.lightmaps = new ThreeLightmaps(bake);
    this.hasShadowmask = bake.maskedLamps.length > 0;
  }

  // Before each mesh is drawn. `context` differs for each renderer, and after one has lost its textures.
  update(context: object, frame: number, largestTexture: number, camera: THREE.Camera): void {
    const {last, bake: {revision}} = this;
    if (last?.context === context && last.frame === frame && last.revision === revision) return;
    checkRowCount(this.data, largestTexture);
    const eye = new THREE.Vector3().setFromMatrixPosition(camera.matrixWorld).toArray();
    const {rows, layers} = this.data.update({eye, forward: camera.getWorldDirection(new THREE.Vector3()).toArray()});
    if (rows) this.rows.needsUpdate = true;
    if (last?.context !== context) {
      this.hasAllLayers = false;
      this.cubes.clearLayerUpdates();
    }
    if (this.hasAllLayers) for (const layer of layers) this.cubes.addLayerUpdate(layer);
    if (layers.length > 0) this.cubes.needsUpdate = true;
    this.lightmaps.refresh();
    this.last = {context, frame, revision};
  }

  dispose(): void {
    this.isOn = false;
    for (const texture of [this.rows, this.cubes, this.lightmaps.pages]) texture.dispose();
  }
}
