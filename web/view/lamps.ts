// The lamps that the bake leaves to the renderer, as the textures that lamp_shader.ts reads.
import * as THREE from 'three';

import {lampTexels, mapTexels} from './lamp_shader.js';
import type {Settings} from './settings.js';
import type {Uniforms} from './shading.js';
import {type Extent, type ShadowMap, Shadows} from './shadows.js';
import {type Lamp, lampTypes, type Snapshot} from './snapshot.js';

export const mostLamps = 128;
const rowTexels = lampTexels + 6 * mapTexels;
const cookieSide = 512;
const widestCookieAngle = 1.55;

function strength({type, light, size}: Lamp): number {
  const area = type === 'rectangle' || type === 'disc' ? size[0] * size[1] : 1;
  return type === 'directional' || type === 'ambient' ? Number.MAX_VALUE : Math.max(...light) * area;
}

// The profiles follow the cookies.
function cookieArray(images: number[], snapshot: Snapshot): THREE.DataArrayTexture {
  const pictures = [
    ...images.map((image) => ({...snapshot.images[image], source: new Uint32Array(snapshot.imageTexels[image].buffer)})),
    ...snapshot.profiles.map((profile) => ({...profile, source: Uint32Array.from(profile.texels, (grey) => grey * 0x01010101)})),
  ];
  const side = pictures.length > 0 ? cookieSide : 1, layers = Math.max(pictures.length, 1), texels = new Uint32Array(side * side * layers);
  pictures.forEach(({width, height, source}, layer) => {
    const nearest = (texel: number, count: number) => Math.floor((texel + 0.5) * count / side);
    for (let i = 0; i < side * side; ++i) texels[layer * side * side + i] = source[nearest(Math.floor(i / side), height) * width + nearest(i % side, width)];
  });
  const texture = new THREE.DataArrayTexture(new Uint8Array(texels.buffer), side, side, layers);
  return Object.assign(texture, {colorSpace: THREE.SRGBColorSpace, minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter, needsUpdate: true});
}

export class Lamps {
  readonly uniforms: Uniforms;

  private readonly list: Lamp[];
  private readonly cookieImages: number[];
  private readonly shadows: Shadows;
  private readonly values: Float32Array;
  private readonly rows: THREE.DataTexture;
  private readonly cookies: THREE.DataArrayTexture;

  constructor(snapshot: Snapshot, extent: Extent) {
    this.list = [...snapshot.lamps].sort((a, b) => strength(b) - strength(a)).slice(0, mostLamps);
    this.cookieImages = [...new Set(this.list.map((lamp) => lamp.cookie).filter((image) => image >= 0))];
    this.shadows = new Shadows(this.list, extent);
    this.values = new Float32Array(4 * rowTexels * this.list.length);
    this.rows = new THREE.DataTexture(this.values, rowTexels, this.list.length, THREE.RGBAFormat, THREE.FloatType);
    this.cookies = cookieArray(this.cookieImages, snapshot);
    this.uniforms = {
      lampCount: {value: 0},
      lampRows: {value: this.rows},
      lampShadows: {value: this.shadows.atlas.depthTexture},
      lampCookies: {value: this.cookies},
    };
  }

  update(renderer: THREE.WebGLRenderer, casters: THREE.Scene, eye: THREE.Vector3, settings: Settings): void {
    this.shadows.draw(renderer, casters, eye);
    this.list.forEach((lamp, i) => this.values.set(this.row(lamp, settings), 4 * rowTexels * i));
    this.rows.needsUpdate = true;
    this.uniforms.lampCount.value = settings.lamps ? this.list.length : 0;
  }

  redrawShadows(): void {
    for (const map of [...this.shadows.maps.values()].flat()) map.isDrawn = false;
  }

  dispose(): void {
    for (const owned of [this.rows, this.cookies, this.shadows.atlas]) owned.dispose();
  }

  private row(lamp: Lamp, settings: Settings): number[] {
    const maps = this.shadows.maps.get(lamp) ?? [], outer = Math.cos(lamp.outerAngle), {width} = this.shadows.atlas;
    const slope = Math.tan(Math.min(lamp.halfSpread, Math.PI / 2 - 1e-5));
    const describe = ({camera, tile, texelSize}: ShadowMap) => [
      ...camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).elements,
      tile.x / width, tile.y / width, tile.z / width, texelSize,
    ];
    return [
      ...lamp.position, lampTypes.indexOf(lamp.type),
      ...lamp.light.map((value) => value * settings.gain(lamp.group)), lamp.range,
      ...lamp.rotation,
      outer, 1 / Math.max(Math.cos(lamp.innerAngle) - outer, 1e-6), lamp.falloff, lamp.radius,
      ...lamp.size, Number(lamp.doubleSided), this.cookieImages.indexOf(lamp.cookie),
      maps.length, Math.tan(Math.min(lamp.outerAngle, widestCookieAngle)), Number(lamp.smoothstepCone),
      lamp.profile < 0 ? -1 : this.cookieImages.length + lamp.profile,
      slope, slope / (slope - lamp.halfSpread), settings.shadowmask ? lamp.masked : -1, 0,
      ...maps.flatMap(describe),
    ];
  }
}
