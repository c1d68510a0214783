// A bake's textures in Babylon.js, on WebGL 2 or WebGPU.
import {Constants} from '@babylonjs/core/Engines/constants.js';
import type {ThinEngine} from '@babylonjs/core/Engines/thinEngine.js';
import type {WebGPUEngine} from '@babylonjs/core/Engines/webgpuEngine.js';
import {RawTexture} from '@babylonjs/core/Materials/Textures/rawTexture.js';
import {RawTexture2DArray} from '@babylonjs/core/Materials/Textures/rawTexture2DArray.js';
import type {Scene} from '@babylonjs/core/scene.js';

import type {Bake, View} from './bake.js';
import {checkRowCount, GpuData, rowTexels} from './gpu.js';
import {Surfaces} from './surfaces.js';

const brdfSide = 32;
const {TEXTURE_BILINEAR_SAMPLINGMODE: linear, TEXTURETYPE_HALF_FLOAT: half} = Constants;

function clamped<Texture extends RawTexture | RawTexture2DArray>(texture: Texture): Texture {
  texture.wrapU = texture.wrapV = Constants.TEXTURE_CLAMP_ADDRESSMODE;
  texture.anisotropicFilteringLevel = 1;
  return texture;
}

function halfArray(texels: Uint16Array, width: number, height: number, layers: number, scene: Scene): RawTexture2DArray {
  return clamped(new RawTexture2DArray(texels, width, height, layers, Constants.TEXTUREFORMAT_RGBA, scene, false, false, linear, half));
}

function brdfTable({native: {runtime}}: Bake): Uint16Array {
  return runtime.scoped(() => {
    const table = runtime.block(4 * brdfSide ** 2);
    runtime.c.pk_brdf_table(brdfSide, table);
    return runtime.halves(table, 2 * brdfSide ** 2).slice();
  });
}

export class Textures {
  // By their names in the shaders.
  readonly bound: {pkRows: RawTexture; pkCubes: RawTexture2DArray; pkBrdf: RawTexture; pkPages?: RawTexture2DArray};
  readonly hasShadowmask: boolean;
  surfaces?: Surfaces;

  private readonly data: GpuData;

  constructor(private readonly bake: Bake, private readonly scene: Scene) {
    const data = (this.data = new GpuData(bake));
    checkRowCount(data, scene.getEngine().getCaps().maxTextureSize);
    this.hasShadowmask = bake.maskedLamps.length > 0;
    this.bound = {
      pkRows: new RawTexture(data.rows, rowTexels, data.rowCount, Constants.TEXTUREFORMAT_RGBA_INTEGER, scene, false, false,
                             Constants.TEXTURE_NEAREST_SAMPLINGMODE, Constants.TEXTURETYPE_UNSIGNED_INTEGER),
      pkCubes: halfArray(data.cubes, data.width, data.height, data.layerCount, scene),
      pkBrdf: clamped(new RawTexture(brdfTable(bake), brdfSide, brdfSide, Constants.TEXTUREFORMAT_RG, scene, false, false, linear, half)),
    };
  }

  withLightmaps(): Surfaces {
    const {texels, side, layerCount} = (this.surfaces ??= new Surfaces(this.bake));
    if (layerCount > 0) this.bound.pkPages ??= halfArray(texels, side, side, layerCount, this.scene);
    return this.surfaces;
  }

  update(view: View): void {
    const {rows, layers} = this.data.update(view);
    if (rows) this.bound.pkRows.update(this.data.rows);
    for (const layer of layers) this.uploadCube(layer);
    if (this.surfaces?.refresh()) this.bound.pkPages?.update(this.surfaces.texels);
  }

  dispose(): void {
    for (const texture of Object.values(this.bound)) texture.dispose();
  }

  // Babylon.js has no call that writes one layer from an array.
  private uploadCube(layer: number): void {
    const {width, height, cubes} = this.data, halves = 4 * width * height, texels = cubes.subarray(layer * halves, (layer + 1) * halves);
    const engine = this.scene.getEngine(), texture = this.bound.pkCubes.getInternalTexture();
    if (engine.isWebGPU) {
      const into = {texture: texture?._hardwareTexture?.underlyingResource, origin: [0, 0, layer]};
      (engine as WebGPUEngine)._device.queue.writeTexture(into, texels, {bytesPerRow: 8 * width}, [width, height]);
    } else {
      const webGl = engine as ThinEngine, gl = webGl._gl;
      webGl._bindTextureDirectly(gl.TEXTURE_2D_ARRAY, texture, true);
      webGl._unpackFlipY(false);
      gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, layer, width, height, 1, gl.RGBA, gl.HALF_FLOAT, texels);
      webGl._bindTextureDirectly(gl.TEXTURE_2D_ARRAY, null);
    }
  }
}
