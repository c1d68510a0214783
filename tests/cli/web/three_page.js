// What test_web.py asks of three.js, for either renderer.
import * as THREE from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

const scene = new THREE.Scene(), camera = new THREE.PerspectiveCamera(0.2, 1, 0.01, 0.1);
const vector = (three) => new THREE.Vector3(...three);
let draw;

// The linear pixel at a point, from straight in front.
async function look(position, normal) {
  camera.position.copy(vector(position)).addScaledVector(vector(normal), 0.05);
  camera.lookAt(...position);
  return [...(await draw(scene, camera)).slice(0, 3)];
}

const matte = new THREE.MeshPhysicalMaterial({specularIntensity: 0});
const mirror = new THREE.MeshStandardMaterial({metalness: 1, roughness: 0});
const materials = {
  matte,
  mirror,
  lambert: new THREE.MeshLambertMaterial(),
  coated: new THREE.MeshPhysicalMaterial({color: 0, specularIntensity: 0, clearcoat: 1}),
  roughMetal: new THREE.MeshStandardMaterial({metalness: 1}),
  greyMirror: new THREE.MeshStandardMaterial({color: new THREE.Color(0.5, 0.5, 0.5), metalness: 1, roughness: 0}),
  plastic: new THREE.MeshStandardMaterial({roughness: 0.3}),
};

// Each is a white ball whose surface is at `position` and faces `normal` there. An instanced one is put there by
// its instance's matrix, and a skinned one by its bone.
async function lookAtBall(light, {position, normal, kind}) {
  const radius = 0.02, geometry = new THREE.SphereGeometry(radius, 128, 64);
  const center = vector(position).addScaledVector(vector(normal), -radius);
  let ball = new THREE.Mesh(geometry, materials[kind] ?? matte);
  if (kind === 'instanced') {
    ball = new THREE.InstancedMesh(geometry, matte, 1);
    ball.setMatrixAt(0, new THREE.Matrix4().setPosition(center));
  } else if (kind === 'skinned') {
    const {count} = geometry.attributes.position, bone = new THREE.Bone();
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(4 * count, 4));
    geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(Array(count).fill([1, 0, 0, 0]).flat(), 4));
    ball = new THREE.SkinnedMesh(geometry, matte).add(bone);
    ball.bind(new THREE.Skeleton([bone]));
    bone.position.copy(center);
  } else {
    ball.position.copy(center);
  }
  ball.frustumCulled = false;
  light.apply(scene.add(ball));
  const pixel = await look(position, normal);
  scene.remove(ball);
  return pixel;
}

function addLamp(irradiance) {
  scene.add(new THREE.DirectionalLight(0xffffff, irradiance));
}

function addBulb(position, candelas) {
  const bulb = new THREE.PointLight(0xffffff, candelas);
  bulb.position.set(...position);
  scene.add(bulb);
}

// It is painted matte white.
async function loadLevel(url) {
  const level = await new GLTFLoader().loadAsync(url);
  level.scene.traverse((mesh) => mesh.isMesh && (mesh.material = matte));
  matte.side = THREE.DoubleSide;
  scene.add(level.scene);
  return level;
}

// `drawPixel` renders a scene to one pixel, and returns that.
export function offer(drawPixel, more) {
  draw = drawPixel;
  dispatchEvent(new CustomEvent('drawn', {detail: {scene, materials, look, lookAtBall, addLamp, addBulb, loadLevel, ...more}}));
}
