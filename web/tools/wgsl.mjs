// Translates src/light.glsl to WGSL with Khronos's glslang and Google's Tint, which Babylon.js ships as WebAssembly.
import {readFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {compileFunction} from 'node:vm';

const require = createRequire(import.meta.url);
const assets = path.join(path.dirname(require.resolve('@babylonjs/core/package.json')), 'assets');

const bindings = `#version 450
layout(binding = 0) uniform utexture2D pkRows;
layout(binding = 1) uniform texture2DArray pkCubes;
layout(binding = 2) uniform sampler pkRows_sampler;
layout(binding = 3) uniform sampler pkCubes_sampler;
#define pkRows usampler2D(pkRows, pkRows_sampler)
#define pkCubes sampler2DArray(pkCubes, pkCubes_sampler)
`;

// The translators keep only what this calls.
const main = `
void main() {
  pkLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0, 0.0);
  pkIrradiance(vec3(0.0), vec3(0.0), vec3(0.0));
  pkLampShadow(pkShadowmask(vec3(0.0), vec3(0.0)), vec3(0.0), vec3(0.0), 0.0);
}
`;

/**
 * They are scripts for a browser, which fetch their WebAssembly.
 * @param {string} name
 * @returns {Promise<Record<string, Function>>}
 */
function start(name) {
  const read = (/** @type {string} */ ending) => readFileSync(path.join(assets, name, name + ending));
  const self = {location: {href: ''}};
  const fetch = async () => new globalThis.Response(read('.wasm'), {headers: {'content-type': 'application/wasm'}});
  compileFunction(read('.js').toString(), ['self', 'fetch', 'importScripts', 'process'])(self, fetch, () => {});
  return self[name]();
}

/**
 * Returns the functions and their structs. They read pkRows, pkCubes and pkCubes_sampler, which an engine declares.
 * @param {string} glsl
 * @returns {Promise<string>}
 */
export async function toWgsl(glsl) {
  const [glslang, tint] = await Promise.all([start('glslang'), start('twgsl')]);
  const whole = tint.convertSpirV2WGSL(glslang.compileGLSL(bindings + glsl + main, 'fragment'));
  const [library, entry] = whole.split(/^fn main_1\(/m);
  if (!entry) throw new Error(`Tint did not translate the shader: ${whole.slice(0, 500)}`);
  return library.replace(/^@group.*/gm, '').replace(/\b(pkLight|pkIrradiance|pkShadowmask|pkLampShadow)_\w+/g, '$1').replace(/^\s+/gm, '');
}
