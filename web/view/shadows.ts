// The lamps' shadow maps, as tiles of one texture. Only doors move, so they are seldom drawn.
import * as THREE from 'three';

import type {Lamp} from './snapshot.js';

const atlasSide = 4096;
const cubeMargin = 8; // Texels by which the faces of a cube overlap.

export interface ShadowMap {
  camera: THREE.PerspectiveCamera | THREE.OrthographicCamera;
  tile: THREE.Vector4; // In the atlas, in texels.
  texelSize: number; // In the world; for a lamp with a place, one unit from it.
  followsEye: boolean;
  isDrawn: boolean;
}

export interface Extent {
  bounds: THREE.Box3;
  stride: number; // About the distance to a room's walls.
}

function cubeFace(lamp: Lamp, face: number, side: number, {bounds, stride}: Extent): Pick<ShadowMap, 'camera' | 'texelSize'> {
  const position = new THREE.Vector3(...lamp.position), halfWidth = 1 + 2 * cubeMargin / side;
  const near = Math.max(lamp.bulb, stride / 400), far = near + stride + bounds.distanceToPoint(position) + bounds.min.distanceTo(bounds.max);
  const camera = new THREE.PerspectiveCamera(THREE.MathUtils.radToDeg(2 * Math.atan(halfWidth)), 1, near, far);
  camera.up.set(0, 0, 0).setComponent(((face >> 1) + 1) % 3, 1);
  camera.lookAt(new THREE.Vector3().setComponent(face >> 1, face & 1 ? -1 : 1));
  camera.position.copy(position);
  return {camera, texelSize: 2 * halfWidth / side};
}

// Its position is left for moving it sideways. With a `radius`, it covers only that much of the level.
function sunView(lamp: Lamp, side: number, {bounds, stride}: Extent, radius?: number): Pick<ShadowMap, 'camera' | 'texelSize'> {
  const turn = new THREE.Quaternion(...lamp.rotation);
  const seen = bounds.clone().applyMatrix4(new THREE.Matrix4().makeRotationFromQuaternion(turn).invert());
  const size = seen.getSize(new THREE.Vector3()), center = seen.getCenter(new THREE.Vector3());
  const half = radius ?? 0.51 * Math.max(size.x, size.y, stride);
  const camera = new THREE.OrthographicCamera(-half, half, half, -half, -seen.max.z - stride, -seen.min.z + stride);
  camera.quaternion.copy(turn);
  camera.position.copy(center.setZ(0).applyQuaternion(turn));
  return {camera, texelSize: 2 * half / side};
}

// Squares whose sides are powers of two leave no gaps along a Z curve, if the largest come first.
function cornerAfter(area: number): [number, number] {
  const corner: [number, number] = [0, 0];
  for (let bit = 0; area >> bit; ++bit) corner[bit & 1] |= ((area >> bit) & 1) << (bit >> 1);
  return corner;
}

export class Shadows {
  readonly maps = new Map<Lamp, ShadowMap[]>();
  readonly atlas = new THREE.WebGLRenderTarget(atlasSide, atlasSide, {
    format: THREE.RedFormat,
    depthTexture: Object.assign(new THREE.DepthTexture(atlasSide, atlasSide), {
      compareFunction: THREE.LessEqualCompare,
      minFilter: THREE.LinearFilter,
      magFilter: THREE.LinearFilter,
    }),
  });

  constructor(lamps: Lamp[], extent: Extent) {
    const casting = lamps.filter((lamp) => lamp.shadows && lamp.type !== 'ambient');
    const suns = casting.filter((lamp) => lamp.type === 'directional'), others = casting.filter((lamp) => lamp.type !== 'directional');
    const nearby = 3 * extent.stride, isLarge = extent.bounds.min.distanceTo(extent.bounds.max) > 3 * nearby;
    const sunRadii = isLarge ? [nearby, undefined] : [undefined];
    const sideFor = (count: number, area: number, most: number) => Math.min(2 ** Math.floor(Math.log2(area / count) / 2), most);
    const sunCount = suns.length * sunRadii.length, sunSide = sideFor(sunCount, atlasSide ** 2 / (others.length > 0 ? 2 : 1), atlasSide);
    const faceSide = sideFor(6 * others.length, atlasSide ** 2 - sunCount * sunSide ** 2, Math.min(sunSide, 1024));

    let used = 0;
    const take = (side: number) => {
      const corner = cornerAfter(used);
      used += side * side;
      return {tile: new THREE.Vector4(...corner, side, side), isDrawn: false};
    };
    for (const sun of suns) {
      this.maps.set(sun, sunRadii.map((radius) => ({...sunView(sun, sunSide, extent, radius), ...take(sunSide), followsEye: radius !== undefined})));
    }
    for (const lamp of others) {
      this.maps.set(lamp, Array.from({length: 6}, (_, face) => ({...cubeFace(lamp, face, faceSide, extent), ...take(faceSide), followsEye: false})));
    }
  }

  draw(renderer: THREE.WebGLRenderer, casters: THREE.Scene, eye: THREE.Vector3): void {
    // With no maps it is still sampled, so it must exist.
    renderer.initRenderTarget(this.atlas);
    for (const map of [...this.maps.values()].flat()) {
      if (map.followsEye) this.follow(map, eye);
      if (map.isDrawn) continue;
      this.atlas.viewport.copy(map.tile);
      this.atlas.scissor.copy(map.tile);
      this.atlas.scissorTest = true;
      renderer.setRenderTarget(this.atlas);
      renderer.clear();
      renderer.render(casters, map.camera);
      map.isDrawn = true;
    }
  }

  // In steps of whole texels, so that shadows keep still.
  private follow(map: ShadowMap, eye: THREE.Vector3): void {
    const {position, quaternion} = map.camera, step = map.texelSize * map.tile.z / 8;
    const wanted = eye.clone().applyQuaternion(quaternion.clone().invert()).setZ(0).divideScalar(step).round().multiplyScalar(step).applyQuaternion(quaternion);
    map.isDrawn &&= wanted.equals(position);
    position.copy(wanted);
  }
}
