// Lights a three.js scene from the files of `probekiln export --for three`. For r188's WebGLRenderer.
//
//   const probes = await loadProbes('level.three/');
//   scene.add(...probes.grids);
//   probes.light(mesh);  // Again whenever it has moved to another room.
import * as THREE from 'three';
import {LightProbeGridWebGL} from 'three/addons/lighting/LightProbeGridWebGL.js';

async function fetchFile(folder, name) {
  const response = await fetch(folder.replace(/([^/])$/, '$1/') + encodeURIComponent(name));
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return response;
}

// KTX2Loader would return a cube of half floats as one flat picture.
async function fetchHalves(folder, name) {
  const bytes = await (await fetchFile(folder, name)).arrayBuffer();
  const view = new DataView(bytes);
  const word = (at) => view.getUint32(at, true);
  if (word(12) !== 97) throw new Error(`${name} does not hold half floats`);
  const levels = Array.from({length: word(40)}, (_, k) => new Uint16Array(bytes, word(80 + 24 * k), word(88 + 24 * k) / 2));
  return {width: word(20), height: word(24), depth: word(28), levels};
}

async function loadProbe(folder, entry) {
  const {width, levels} = await fetchHalves(folder, entry.specular);
  const faces = Array.from({length: 6}, (_, face) => ({
    width,
    height: width,
    mipmaps: levels.map((level, k) => ({
      width: width >> k,
      height: width >> k,
      data: level.subarray((level.length / 6) * face, (level.length / 6) * (face + 1)),
    })),
  }));
  const texture = Object.assign(new THREE.CompressedCubeTexture(faces, THREE.RGBAFormat, THREE.HalfFloatType), {
    mipmaps: faces[0].mipmaps,
    isPMREMTexture: true,
    minFilter: THREE.LinearMipmapLinearFilter,
    colorSpace: THREE.LinearSRGBColorSpace,
    needsUpdate: true,
  });
  return {...entry, texture};
}

async function loadGrid(folder, entry) {
  const {width, height, depth, levels} = await fetchHalves(folder, entry.volume);
  const grid = new LightProbeGridWebGL(...entry.box.half_size.map((half) => 2 * half), ...entry.counts);
  grid.position.fromArray(entry.box.center);
  grid.updateBoundingBox();
  grid.texture = Object.assign(new THREE.Data3DTexture(levels[0], width, height, depth), {
    type: THREE.HalfFloatType,
    minFilter: THREE.LinearFilter,
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
  return Object.assign(grid, {name: entry.name, priority: entry.priority, intensity: entry.scale});
}

function holds(probe, point) {
  if (!probe.box) return point.distanceTo(new THREE.Vector3(...probe.position)) <= probe.radius;
  const local = point.clone().sub(new THREE.Vector3(...probe.box.center));
  local.applyQuaternion(new THREE.Quaternion(...probe.box.rotation).invert());
  return local.toArray().every((along, axis) => Math.abs(along) <= probe.box.half_size[axis]);
}

// three.js adds an environment's diffuse light to a grid's, which would count it twice.
function leaveDiffuseToGrids(shader) {
  shader.fragmentShader = shader.fragmentShader.replace(
    '#include <lights_fragment_maps>',
    THREE.ShaderChunk.lights_fragment_maps.replace(
      /(\w+ \+= getIBLIrradiance\(.*\);)/,
      '\n#if NUM_LIGHT_PROBE_GRIDS > 0\nif (probeGrid < 0)\n#endif\n$1',
    ),
  );
}

export async function loadProbes(folder) {
  const listing = await (await fetchFile(folder, 'probes.json')).json();
  if (listing.engine !== 'three' || listing.version !== 1) throw new Error('probes.json is of another kind of export');
  const [sky, reflections, grids] = await Promise.all([
    loadProbe(folder, listing.sky),
    Promise.all(listing.reflections.map((entry) => loadProbe(folder, entry))),
    Promise.all(listing.grids.map((entry) => loadGrid(folder, entry))),
  ]);

  // The nearest of the highest rank that holds the point, or else the sky.
  function probeAt(point) {
    const away = (probe) => point.distanceTo(new THREE.Vector3(...probe.position));
    const around = reflections.filter((probe) => holds(probe, point));
    return around.sort((a, b) => b.priority - a.priority || away(a) - away(b))[0] ?? sky;
  }

  // Each mesh in the object gets its own materials, with the cube of the probe at its centre.
  function light(object) {
    object.updateWorldMatrix(true, true);
    object.traverse((mesh) => {
      if (!mesh.isMesh) return;
      const probe = probeAt(new THREE.Box3().setFromObject(mesh).getCenter(new THREE.Vector3()));
      const lit = [mesh.material].flat().map((material) => {
        if (!material.isMeshStandardMaterial) return material;
        const own = material.onBeforeCompile === leaveDiffuseToGrids ? material : material.clone();
        return Object.assign(own, {envMap: probe.texture, envMapIntensity: probe.scale, onBeforeCompile: leaveDiffuseToGrids});
      });
      mesh.material = Array.isArray(mesh.material) ? lit : lit[0];
    });
  }

  return {sky, reflections, grids, probeAt, light};
}
