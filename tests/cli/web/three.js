// Offers what test_web.py asks of three.js.
import {loadBake} from 'probekiln/three';
import * as THREE from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

const renderer = new THREE.WebGLRenderer(), scene = new THREE.Scene();
const target = new THREE.WebGLRenderTarget(1, 1, {type: THREE.FloatType});
const vector = (three) => new THREE.Vector3(...three);

// The linear pixel at a point, from straight in front.
function look(position, normal) {
  const camera = new THREE.PerspectiveCamera(0.2, 1, 0.01, 0.1), texel = new Float32Array(4);
  camera.position.copy(vector(position)).addScaledVector(vector(normal), 0.05);
  camera.lookAt(...position);
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  renderer.readRenderTargetPixels(target, 0, 0, 1, 1, texel);
  return [...texel.slice(0, 3)];
}

const matte = new THREE.MeshPhysicalMaterial({specularIntensity: 0});
const mirror = new THREE.MeshStandardMaterial({metalness: 1, roughness: 0});

// Each is a white ball whose surface is at `position` and faces `normal` there. An instanced one is put there by
// its instance's matrix, and a skinned one by its bone.
function lookAtBall(light, {position, normal, kind}) {
  const radius = 0.02, geometry = new THREE.SphereGeometry(radius, 128, 64);
  const center = vector(position).addScaledVector(vector(normal), -radius);
  let ball = new THREE.Mesh(geometry, {mirror, lambert: new THREE.MeshLambertMaterial()}[kind] ?? matte);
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
  const pixel = look(position, normal);
  scene.remove(ball);
  return pixel;
}

function addLamp(irradiance) {
  scene.add(new THREE.DirectionalLight(0xffffff, irradiance));
}

dispatchEvent(new CustomEvent('drawn', {detail: {THREE, GLTFLoader, scene, matte, loadBake, look, lookAtBall, addLamp}}));
