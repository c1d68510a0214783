// Gives each mesh that Babylon.js's glTF loader made an attribute with its place in the pages, or with its vertex light.
// Materials stay shared.
import {Constants} from '@babylonjs/core/Engines/constants.js';
import type {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js';
import {Geometry} from '@babylonjs/core/Meshes/geometry.js';
import type {InstancedMesh} from '@babylonjs/core/Meshes/instancedMesh.js';
import {Mesh} from '@babylonjs/core/Meshes/mesh.js';
import type {Node} from '@babylonjs/core/node.js';

import {ownLight, type PartLight, type Surfaces} from './surfaces.js';

// A primitive as the file has it, since a bake numbers the file's own vertices.
interface Shape {
  vertexCount: number;
  attributes: Map<string, Float32Array>;
  indices?: Uint32Array;
}

const shapes = new WeakMap<Mesh, Shape>();
const standIns = new WeakMap<AbstractMesh, Mesh>();

// The loader notes the JSON pointers of what each thing was made from.
function numberIn(node: Node | null, pattern: RegExp): number | undefined {
  const pointers: string[] = node?._internalMetadata?.gltf?.pointers ?? [];
  return pointers.flatMap((pointer) => pattern.exec(pointer)?.slice(1).map(Number) ?? [])[0];
}

const primitiveOf = (mesh: AbstractMesh) => numberIn(mesh, /\/primitives\/(\d+)$/);
const nodeOf = (mesh: AbstractMesh) => numberIn(mesh, /^\/nodes\/(\d+)$/) ?? numberIn(mesh.parent, /^\/nodes\/(\d+)$/) ?? -1;
const sourceOf = (mesh: AbstractMesh) => (mesh.isAnInstance ? (mesh as InstancedMesh).sourceMesh : (mesh as Mesh));

// New vertices would not fit morph targets, or a material that draws strips.
function canReshape(mesh: Mesh): boolean {
  const {MATERIAL_TriangleStripDrawMode: strip, MATERIAL_TriangleFanDrawMode: fan} = Constants;
  return !mesh.morphTargetManager && mesh.material?.fillMode !== strip && mesh.material?.fillMode !== fan;
}

function shapeOf(mesh: Mesh): Shape {
  const shape = shapes.get(mesh) ?? {
    vertexCount: mesh.getTotalVertices(),
    attributes: new Map(mesh.getVerticesDataKinds().map((kind) => [kind, Float32Array.from(mesh.getVerticesData(kind) ?? [])])),
    indices: mesh.isUnIndexed ? undefined : Uint32Array.from(mesh.getIndices() ?? []),
  };
  shapes.set(mesh, shape);
  return shape;
}

function reshape(mesh: Mesh, {vertexCount, attributes, indices}: Shape, light?: PartLight): void {
  const geometry = new Geometry(Geometry.RandomId(), mesh.getScene()), before = mesh.geometry, sources = light?.unwrap?.sources;
  for (const [kind, own] of attributes) {
    const size = own.length / vertexCount;
    const gathered = sources && new Float32Array(size * sources.length).map((_, i) => own[size * sources[Math.floor(i / size)] + (i % size)]);
    geometry.setVerticesData(kind, gathered ?? own, false, size);
  }
  if (light) geometry.setVerticesData(ownLight.name, light.values, true, 4);
  const corners = light?.unwrap?.indices ?? indices;
  if (corners) geometry.setIndices(corners);
  mesh.isUnIndexed = !corners;
  geometry.applyToMesh(mesh);
  if (before?.meshes.length === 0) before.dispose();
}

// An instance has no vertices of its own. It stays, hidden, for whatever refers to it, and a child is drawn in its place.
function standIn(instance: AbstractMesh, meshes: AbstractMesh[]): Mesh {
  const known = standIns.get(instance), scene = instance.getScene();
  if (known) return known;
  const {material, sideOrientation, hasVertexAlpha, receiveShadows} = sourceOf(instance), {isVisible, layerMask} = instance;
  const mesh = Object.assign(new Mesh(instance.name, scene, instance), {material, sideOrientation, hasVertexAlpha, receiveShadows, isVisible, layerMask});
  if (!scene.meshes.includes(instance)) scene.removeMesh(mesh);
  if (!meshes.includes(mesh)) meshes.push(mesh);
  instance.isVisible = false;
  standIns.set(instance, mesh);
  return mesh;
}

export function attachLightmaps(meshes: AbstractMesh[], surfaces: Surfaces): void {
  for (const loaded of [...meshes]) {
    const source = sourceOf(loaded), primitive = primitiveOf(loaded), node = nodeOf(loaded);
    if (primitive === undefined || source.hasThinInstances || source.skeleton || !canReshape(source)) continue;
    // An instance would share the light of its source, and a mesh may have that of an earlier bake.
    const hadOwn = (standIns.get(loaded) ?? source).isVerticesDataPresent(ownLight.name);
    if (!surfaces.lights(node) && !surfaces.lights(nodeOf(source)) && !hadOwn) continue;
    const shape = shapeOf(source), mesh = loaded === source ? source : standIn(loaded, meshes);
    const uvs = (set: number) => shape.attributes.get(`uv${set ? set + 1 : ''}`);
    const onChange = (values: Float32Array) => mesh.geometry === geometry && geometry?.updateVerticesData(ownLight.name, values);
    reshape(mesh, shape, surfaces.lightOf({name: loaded.name, node, primitive, vertexCount: shape.vertexCount, uvs, onChange}));
    const geometry: Geometry | null = mesh.geometry;
  }
}
