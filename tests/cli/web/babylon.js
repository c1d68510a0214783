// Offers what test_web.py asks of Babylon.js. The page's title names the backend, and may ask for a right-handed scene.
import {FreeCamera} from '@babylonjs/core/Cameras/freeCamera.js';
import {Constants} from '@babylonjs/core/Engines/constants.js';
import {Engine} from '@babylonjs/core/Engines/engine.js';
import {WebGPUEngine} from '@babylonjs/core/Engines/webgpuEngine.js';
import {DirectionalLight} from '@babylonjs/core/Lights/directionalLight.js';
import {PointLight} from '@babylonjs/core/Lights/pointLight.js';
import {ImportMeshAsync} from '@babylonjs/core/Loading/sceneLoader.js';
import {PBRMaterial} from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import {RenderTargetTexture} from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import {Color3} from '@babylonjs/core/Maths/math.color.js';
import {Vector3} from '@babylonjs/core/Maths/math.vector.js';
import {CreateSphere} from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import {Scene} from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import {loadBake} from 'probekiln/babylon';

const canvas = document.createElement('canvas');
const engine = document.title.includes('webgpu') ? await WebGPUEngine.CreateAsync(canvas) : new Engine(canvas);
const scene = new Scene(engine);
scene.useRightHandedSystem = document.title.includes('right-handed');
scene.imageProcessingConfiguration.applyByPostProcess = true; // Leaves pixels linear.
const camera = Object.assign(new FreeCamera('camera', Vector3.Zero(), scene), {fov: 0.004, minZ: 0.01, maxZ: 0.1});
camera.outputRenderTarget = new RenderTargetTexture('pixel', 1, scene, false, true, Constants.TEXTURETYPE_FLOAT);

// Where Babylon's glTF loader puts a point.
const vector = ([x, y, z]) => new Vector3(scene.useRightHandedSystem ? x : -x, y, z);

const matte = Object.assign(new PBRMaterial('matte', scene), {metallic: 0, roughness: 1, metallicF0Factor: 0});
const mirror = Object.assign(new PBRMaterial('mirror', scene), {metallic: 1, roughness: 0});
const coated = Object.assign(matte.clone('coated'), {albedoColor: Color3.Black()});
coated.clearCoat.isEnabled = true;
const roughMetal = Object.assign(mirror.clone('rough metal'), {roughness: 1});
const plastic = Object.assign(matte.clone('plastic'), {metallicF0Factor: 1, roughness: 0.3});
const greyMirror = Object.assign(mirror.clone('grey mirror'), {albedoColor: Color3.Gray()});
greyMirror.brdf.useLegacySpecularEnergyConservation = false;
const materials = {matte, mirror, coated, roughMetal, plastic, greyMirror};
const ball = CreateSphere('ball', {diameter: 2, segments: 64}, scene);

// The linear pixel at a point, from straight in front.
async function look(position, normal) {
  camera.position = vector(position).add(vector(normal).scale(0.05));
  camera.setTarget(vector(position));
  if (!scene.isReady()) await scene.whenReadyAsync();
  engine.beginFrame();
  scene.render();
  engine.endFrame();
  return [...(await camera.outputRenderTarget.readPixels()).slice(0, 3)];
}

// A white ball whose surface is at `position` and faces `normal` there.
async function lookAtBall(light, {position, normal, kind}) {
  const radius = 0.02;
  ball.material = materials[kind] ?? matte;
  ball.position = vector(position).subtract(vector(normal).scale(radius));
  ball.scaling.setAll(radius);
  light.apply(scene);
  return look(position, normal);
}

// It is painted matte white.
async function loadLevel(url) {
  ball.dispose();
  const level = await ImportMeshAsync(url, scene);
  for (const mesh of level.meshes) if (!mesh.isAnInstance) mesh.material = matte;
  Object.assign(matte, {backFaceCulling: false, twoSidedLighting: true});
  return level;
}

function addLamp(irradiance) {
  new DirectionalLight('lamp', new Vector3(0, -1, 0), scene).intensity = irradiance;
}

function addBulb(position, candelas) {
  new PointLight('bulb', vector(position), scene).intensity = candelas;
}

const backend = engine.isWebGPU ? 'webgpu' : 'webgl';
dispatchEvent(new CustomEvent('drawn', {detail: {scene, backend, loadBake, look, lookAtBall, addLamp, addBulb, loadLevel}}));
