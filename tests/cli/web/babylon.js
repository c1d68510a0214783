// Offers what test_web.py asks of Babylon.js.
import {FreeCamera} from '@babylonjs/core/Cameras/freeCamera.js';
import {Constants} from '@babylonjs/core/Engines/constants.js';
import {Engine} from '@babylonjs/core/Engines/engine.js';
import {DirectionalLight} from '@babylonjs/core/Lights/directionalLight.js';
import {PBRMaterial} from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import {RenderTargetTexture} from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import {Vector3} from '@babylonjs/core/Maths/math.vector.js';
import {CreateSphere} from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import {Scene} from '@babylonjs/core/scene.js';
import {loadBake} from 'probekiln/babylon';

const scene = new Scene(new Engine(document.createElement('canvas')));
scene.useRightHandedSystem = document.title === 'right-handed';
scene.imageProcessingConfiguration.applyByPostProcess = true; // Leaves pixels linear.
const camera = Object.assign(new FreeCamera('camera', Vector3.Zero(), scene), {fov: 0.004, minZ: 0.01, maxZ: 0.1});
camera.outputRenderTarget = new RenderTargetTexture('pixel', 1, scene, false, true, Constants.TEXTURETYPE_FLOAT);

// Where Babylon's glTF loader puts a point.
const vector = ([x, y, z]) => new Vector3(scene.useRightHandedSystem ? x : -x, y, z);

const matte = Object.assign(new PBRMaterial('matte', scene), {metallic: 0, roughness: 1, metallicF0Factor: 0});
const mirror = Object.assign(new PBRMaterial('mirror', scene), {metallic: 1, roughness: 0});

// A white ball whose surface is at `position` and faces `normal` there.
async function lookAtBall(light, {position, normal, kind}) {
  const radius = 0.02, ball = CreateSphere('ball', {diameter: 2 * radius, segments: 64}, scene);
  ball.material = kind === 'mirror' ? mirror : matte;
  ball.position = vector(position).subtract(vector(normal).scale(radius));
  camera.position = vector(position).add(vector(normal).scale(0.05));
  camera.setTarget(vector(position));
  light.apply(scene);
  await scene.whenReadyAsync();
  scene.render();
  ball.dispose();
  return [...(await camera.outputRenderTarget.readPixels()).slice(0, 3)];
}

function addLamp(irradiance) {
  new DirectionalLight('lamp', new Vector3(0, -1, 0), scene).intensity = irradiance;
}

dispatchEvent(new CustomEvent('drawn', {detail: {scene, loadBake, lookAtBall, addLamp}}));
