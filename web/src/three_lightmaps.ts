// Gives each mesh of a loaded level an attribute with its place in the pages, or with its vertex light. Materials
// stay shared.
import * as THREE from 'three';
import type {GLTF} from 'three/addons/loaders/GLTFLoader.js';

import type {Bake} from './bake.js';
import {type Surface, Surfaces, type Unwrap} from './surfaces.js';
import {ownLight} from './three_material.js';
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

export class ThreeLightmaps {
  pages = halfArray(new Uint16Array(4), 1, 1, 1);

  private surfaces?: Surfaces;
  private readonly vertexLit: {attribute: THREE.BufferAttribute; surface: Surface; primitive: number}[] = [];

  constructor(private readonly bake: Bake) {}

  get scale(): number {
    return this.surfaces?.scale ?? 1;
  }

  attach(gltf: GLTF): void {
    if (!this.surfaces) {
      const {texels, side, pageCount} = (this.surfaces = new Surfaces(this.bake));
      if (pageCount > 0) this.pages = halfArray(texels, side, side, pageCount);
    }
    const surfaces = this.surfaces;
    gltf.scene.traverse((mesh) => {
      const {primitives: primitive} = (gltf.parser.associations.get(mesh) ?? {}) as {primitives?: number};
      if (!(mesh instanceof THREE.Mesh) || mesh instanceof THREE.InstancedMesh || primitive === undefined) return;
      if (!originals.has(mesh)) originals.set(mesh, mesh.geometry);
      mesh.geometry = originals.get(mesh);
      const surface = surfaces.ofNode(nodeOf(mesh, gltf) ?? -1);
      if (surface) mesh.geometry = this.withOwnLight(mesh, surfaces, surface, primitive);
    });
    this.refresh();
  }

  // After a tint.
  refresh(): void {
    if (!this.surfaces) return;
    this.surfaces.drawPages();
    this.pages.needsUpdate = true;
    for (const {attribute, surface, primitive} of this.vertexLit) {
      const light = this.surfaces.vertexLight(surface, primitive) ?? new Float32Array();
      attribute.set(light.map((value, i) => (i % 4 === 3 ? ownLight.irradiance : value))).needsUpdate = true;
    }
  }

  private withOwnLight(mesh: THREE.Mesh, surfaces: Surfaces, surface: Surface, primitive: number): THREE.BufferGeometry {
    const light = surfaces.vertexLight(surface, primitive), unwrap = light ? undefined : surfaces.unwrap(surface, primitive);
    const needed = light ? light.length / 4 : (unwrap?.sources.reduce((most, source) => Math.max(most, source + 1), 0) ?? 0);
    if (needed > mesh.geometry.attributes.position.count) throw new Error(`"${mesh.name}" is not the mesh that was baked; bake this level again`);
    const geometry = reshaped(mesh.geometry, unwrap), {count} = geometry.attributes.position;
    const attribute = new THREE.BufferAttribute(new Float32Array(4 * count), 4);
    const uvs = unwrap ? new THREE.BufferAttribute(unwrap.uvs, 2) : geometry.attributes[`uv${surface.uvSet || ''}`];
    if (light) {
      this.vertexLit.push({attribute, surface, primitive});
    } else if (uvs && surface.page < surfaces.pageCount) {
      const {scale, offset, page} = surface;
      for (let i = 0; i < count; ++i) attribute.setXYZW(i, uvs.getX(i) * scale[0] + offset[0], uvs.getY(i) * scale[1] + offset[1], page, ownLight.placeInPages);
    }
    return geometry.setAttribute(ownLight.name, attribute);
  }
}
