// Gives each mesh of a loaded level an attribute with its place in the pages, or with its vertex light. Materials
// stay shared.
import * as THREE from 'three';
import type {GLTF} from 'three/addons/loaders/GLTFLoader.js';

import type {Bake} from './bake.js';
import {ownLight, Surfaces, type Unwrap} from './surfaces.js';
import {halfArray} from './three_textures.js';

type Attribute = THREE.BufferAttribute | THREE.InterleavedBufferAttribute;

// What each mesh had before any bake, since a bake numbers the file's own vertices.
const originals = new WeakMap<THREE.Mesh, THREE.BufferGeometry>();

function gathered(attribute: Attribute, sources: Uint32Array): THREE.BufferAttribute {
  const {itemSize, normalized, array} = attribute;
  const copy = new THREE.BufferAttribute(new (array.constructor as Float32ArrayConstructor)(sources.length * itemSize), itemSize, normalized);
  sources.forEach((source, vertex) => {
    for (let i = 0; i < itemSize; ++i) copy.setComponent(vertex, i, attribute.getComponent(source, i));
  });
  return copy;
}

function reshaped(geometry: THREE.BufferGeometry, unwrap?: Unwrap): THREE.BufferGeometry {
  const take = (attribute: Attribute) => (unwrap ? gathered(attribute, unwrap.sources) : attribute);
  const {name, userData, morphTargetsRelative} = geometry;
  const copy = Object.assign(new THREE.BufferGeometry(), {name, userData, morphTargetsRelative});
  for (const [key, attribute] of Object.entries(geometry.attributes)) copy.setAttribute(key, take(attribute));
  copy.morphAttributes = Object.fromEntries(Object.entries(geometry.morphAttributes).map(([key, targets]) => [key, targets.map(take)]));
  return copy.setIndex(unwrap ? new THREE.BufferAttribute(unwrap.indices, 1) : geometry.index);
}

function nodeOf(object: THREE.Object3D | null, gltf: GLTF): number | undefined {
  return object ? (gltf.parser.associations.get(object)?.nodes ?? nodeOf(object.parent, gltf)) : undefined;
}

function giveOwnLight(mesh: THREE.Mesh, surfaces: Surfaces, node: number, primitive: number): void {
  const {attributes} = mesh.geometry;
  const uvs = (set: number) => {
    const own = attributes[`uv${set || ''}`];
    return own && Float32Array.from({length: 2 * own.count}, (_, i) => own.getComponent(i >> 1, i & 1));
  };
  const onChange = (values: Float32Array) => (attribute.set(values).needsUpdate = true);
  const light = surfaces.lightOf({name: mesh.name, node, primitive, vertexCount: attributes.position.count, uvs, onChange});
  if (!light) return;
  const attribute: THREE.BufferAttribute = new THREE.BufferAttribute(light.values, 4);
  mesh.geometry = reshaped(mesh.geometry, light.unwrap).setAttribute(ownLight.name, attribute);
}

export class ThreeLightmaps {
  pages = halfArray(new Uint16Array(4), 1, 1, 1);

  private surfaces?: Surfaces;

  constructor(private readonly bake: Bake) {}

  get scale(): number {
    return this.surfaces?.scale ?? 1;
  }

  attach(gltf: GLTF): void {
    if (!this.surfaces) {
      const {texels, side, layerCount} = (this.surfaces = new Surfaces(this.bake));
      if (layerCount > 0) this.pages = halfArray(texels, side, side, layerCount);
    }
    const surfaces = this.surfaces;
    gltf.scene.traverse((mesh) => {
      const {primitives: primitive} = (gltf.parser.associations.get(mesh) ?? {}) as {primitives?: number};
      if (!(mesh instanceof THREE.Mesh) || mesh instanceof THREE.InstancedMesh || primitive === undefined) return;
      if (!originals.has(mesh)) originals.set(mesh, mesh.geometry);
      mesh.geometry = originals.get(mesh);
      giveOwnLight(mesh, surfaces, nodeOf(mesh, gltf) ?? -1, primitive);
    });
  }

  // Follows the tints and the doors.
  refresh(): void {
    if (this.surfaces?.refresh()) this.pages.needsUpdate = true;
  }
}
