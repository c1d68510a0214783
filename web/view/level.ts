// The level's meshes, placed and lit.
import type {ThreeLight} from 'probekiln/three';
import * as THREE from 'three';
import {type GLTF, GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

import type {Materials} from './materials.js';
import type {Settings} from './settings.js';
import type {Leaf} from './snapshot.js';

interface Extras {
  material: number;
  shadows: boolean;
  placings: number;
  leaf: number; // Or -1.
}

interface Part extends Extras {
  mesh: THREE.Mesh;
}

function twin(mesh: THREE.Mesh, material: THREE.Material): THREE.Mesh {
  return Object.assign(mesh.clone(), {material});
}

// A mesh mirrors all of its instances or none, so those that are mirrored get one of their own.
function placed(mesh: THREE.Mesh, matrices: THREE.Matrix4[]): THREE.Mesh[] {
  if (matrices.length === 1) return [Object.assign(mesh, {matrix: matrices[0], matrixAutoUpdate: false})];
  return [1, -1].flatMap((sign) => {
    const own = matrices.filter((matrix) => matrix.determinant() < 0 === sign < 0), mirror = new THREE.Matrix4().makeScale(sign, 1, 1);
    if (own.length === 0) return [];
    const copies = new THREE.InstancedMesh(mesh.geometry, mesh.material, own.length);
    own.forEach((matrix, i) => copies.setMatrixAt(i, matrix.clone().premultiply(mirror)));
    copies.scale.x = sign;
    return [copies];
  });
}

function motionOf({hinge, axis, angle, shift}: Leaf, opening: number): THREE.Matrix4 {
  const from = new THREE.Vector3(...hinge), to = new THREE.Vector3(...shift).multiplyScalar(opening).add(from);
  return new THREE.Matrix4().makeRotationAxis(new THREE.Vector3(...axis), angle * opening).setPosition(to).multiply(new THREE.Matrix4().setPosition(from.negate()));
}

export class Level {
  readonly bounds = new THREE.Box3();
  readonly casters = new THREE.Scene();

  private readonly geometries = new Map<THREE.Mesh, {plain: THREE.BufferGeometry; mapped: THREE.BufferGeometry}>();
  private readonly swinging: {mesh: THREE.Mesh; leaf: number; shut: THREE.Matrix4; opening: number}[] = [];

  private constructor(private readonly gltf: GLTF, private readonly parts: Part[]) {
    this.root.updateMatrixWorld(true);
    this.bounds.setFromObject(this.root);
  }

  static async parse(glb: ArrayBuffer): Promise<Level> {
    const gltf = await new GLTFLoader().parseAsync(glb, ''), {parser} = gltf, meshes: THREE.Mesh[] = [], parts: Part[] = [];
    gltf.scene.traverse((object) => object instanceof THREE.Mesh && meshes.push(object));
    for (const mesh of meshes) {
      const numbers = parser.associations.get(mesh) as {meshes: number; primitives: number}, parent = mesh.parent;
      const extras: Extras | undefined = parser.json.meshes[numbers.meshes].primitives[numbers.primitives].extras;
      mesh.removeFromParent();
      if (!extras) continue;
      const {array, count}: THREE.BufferAttribute = await parser.getDependency('accessor', extras.placings);
      for (const one of placed(mesh, Array.from({length: count / 4}, (_, i) => new THREE.Matrix4().fromArray(array, 16 * i)))) {
        parent?.add(one);
        parts.push({...extras, mesh: one});
      }
    }
    return new Level(gltf, parts);
  }

  get root(): THREE.Object3D {
    return this.gltf.scene;
  }

  dress(materials: Materials): void {
    for (const {mesh, material, shadows, leaf} of this.parts) {
      const {lit, filter, caster} = materials.of(material, mesh.geometry);
      const add = (tree: THREE.Object3D, other: THREE.Mesh) => tree.add(other) && other;
      mesh.material = lit;
      const drawn = [
        mesh,
        filter && add(this.root, Object.assign(twin(mesh, filter), {renderOrder: -1})),
        caster && shadows && add(this.casters, twin(mesh, caster)),
      ];
      for (const one of drawn) if (one && leaf >= 0) this.swinging.push({mesh: one, leaf, shut: mesh.matrix.clone(), opening: 0});
    }
  }

  /** Says whether any door has moved. */
  swing(leaves: Leaf[], settings: Settings): boolean {
    const moved = this.swinging.filter(({leaf, opening}) => opening !== settings.opening(leaves[leaf].door));
    for (const part of moved) {
      part.opening = settings.opening(leaves[part.leaf].door);
      Object.assign(part.mesh, {matrixAutoUpdate: false, matrixWorldNeedsUpdate: true}).matrix.multiplyMatrices(motionOf(leaves[part.leaf], part.opening), part.shut);
    }
    return moved.length > 0;
  }

  /** False if they are of other meshes. */
  attachLightmaps(light: ThreeLight): boolean {
    const plain = this.parts.map(({mesh}) => mesh.geometry);
    let fits = true;
    try {
      light.applyLightmaps(this.gltf);
    } catch {
      fits = false;
    }
    this.parts.forEach(({mesh}, i) => this.geometries.set(mesh, {plain: plain[i], mapped: fits ? mesh.geometry : plain[i]}));
    return fits;
  }

  showLightmaps(isOn: boolean): void {
    for (const [mesh, {plain, mapped}] of this.geometries) mesh.geometry = isOn ? mapped : plain;
  }

  dispose(): void {
    for (const geometry of [...this.geometries.values()].flatMap(Object.values)) geometry.dispose();
    for (const tree of [this.root, this.casters]) tree.traverse((mesh) => mesh instanceof THREE.InstancedMesh && mesh.dispose());
    for (const {mesh} of this.parts) mesh.geometry.dispose();
  }
}
