// Adds the bake's light to a material's shaders in WebGLRenderer, around whatever hooks the game has or will have.
import * as THREE from 'three';

import {glsl} from './built.js';
import {ownLight} from './surfaces.js';
import type {Lighting} from './three_lighting.js';

const vertexHead = `
attribute vec4 ${ownLight.name};
centroid out vec4 pkOwn;
`;

const fragmentHead = `
uniform highp usampler2D pkRows;
uniform highp sampler2DArray pkCubes;
uniform highp sampler2DArray pkPages;
uniform float pkPageScale;
centroid in vec4 pkOwn;
${glsl}
`;

// The bake has the sky, so an environment map would count it twice.
const fragmentLight = `
#ifdef USE_ENVMAP
#define PK_HAD_ENVMAP
#undef USE_ENVMAP
#endif
#include <lights_fragment_maps>
#ifdef PK_HAD_ENVMAP
#define USE_ENVMAP
#endif
{
  mat3 toView = mat3(viewMatrix);
  vec3 place = (geometryPosition - viewMatrix[3].xyz) * toView, face = normalize(nonPerturbedNormal * toView);
  vec3 facing = normalize(geometryNormal * toView), toViewer = normalize(geometryViewDir * toView);
  #ifdef STANDARD
    PkLight baked = pk_light(place, face, facing, toViewer, material.roughness, 1.0);
    radiance += baked.reflection;
    #ifdef USE_CLEARCOAT
      clearcoatRadiance += pk_light(place, face, normalize(geometryClearcoatNormal * toView), toViewer, material.clearcoatRoughness, 1.0).reflection;
    #endif
    vec3 diffuseLight = baked.irradiance;
  #else
    vec3 diffuseLight = pk_irradiance(place, face, facing);
  #endif
  #ifndef USE_LIGHTMAP
    irradiance += pkOwn.w > 1.5 ? pkOwn.xyz : pkOwn.w > 0.5 ? textureLod(pkPages, pkOwn.xyz, 0.0).rgb * pkPageScale : diffuseLight;
  #endif
}
`;

const shadowmaskHead = `
vec3 pkPlace = (-vViewPosition - viewMatrix[3].xyz) * mat3(viewMatrix);
vec4 pkMask = abs(pkOwn.w - 1.0) < 0.5 ? textureLod(pkPages, pkOwn.xyz + vec3(0.0, 0.0, textureSize(pkPages, 0).z / 2), 0.0)
                                       : pkShadowmask(pkPlace, normalize(nonPerturbedNormal * mat3(viewMatrix)));
`;

// three.js has its lamps in the camera's axes.
function maskedLamps(): string {
  return shadowmaskHead + THREE.ShaderChunk.lights_fragment_begin
    .replace(/get(?:Point|Spot)LightInfo\( (\w+),.*/g, '$&\ndirectLight.color *= pkLampShadow(pkMask, pkPlace, ($1.position - viewMatrix[3].xyz) * mat3(viewMatrix), 0.0);')
    .replace(/get(?:Sun|Directional)LightInfo\(.*/g, '$&\ndirectLight.color *= pkLampShadow(pkMask, pkPlace, directLight.direction * mat3(viewMatrix), 1.0);');
}

type Hook = 'onBeforeCompile' | 'onBeforeRender' | 'customProgramCacheKey';

// `wrap` is given the game's own hook, now and whenever that is set.
function wrapHook<Name extends Hook>(material: THREE.Material, name: Name, wrap: (own: THREE.Material[Name]) => THREE.Material[Name]): void {
  let wrapped = wrap(material[name]);
  Object.defineProperty(material, name, {configurable: true, get: () => wrapped, set: (own) => (wrapped = wrap(own))});
}

const lightings = new WeakMap<THREE.Material, {lighting: Lighting}>();

function uniformsOf({rows, cubes, lightmaps}: Lighting): Record<string, unknown> {
  return {pkRows: rows, pkCubes: cubes, pkPages: lightmaps.pages, pkPageScale: lightmaps.scale};
}

export function lightMaterial(material: THREE.Material, lighting: Lighting): void {
  const known = lightings.get(material);
  if (known && known.lighting.hasShadowmask !== lighting.hasShadowmask) material.needsUpdate = true;
  if (known) known.lighting = lighting;
  if (known) return;
  const state = {lighting};
  lightings.set(material, state);
  Object.assign(material, {needsUpdate: true, defaultAttributeValues: {[ownLight.name]: [0, 0, 0, ownLight.none]}});

  let ownSource = '', wasOn = true;
  // A game may call the hook that it found from the one that it sets, so this may run twice.
  wrapHook(material, 'onBeforeCompile', (own) => {
    ownSource += own.toString();
    return (shader, renderer) => {
      if (state.lighting.isOn && !shader.vertexShader.includes(vertexHead)) {
        for (const name in uniformsOf(state.lighting)) {
          shader.uniforms[name] = {get value() { return uniformsOf(state.lighting)[name]; }};
        }
        shader.vertexShader = vertexHead + shader.vertexShader.replace('#include <begin_vertex>', `$&\npkOwn = ${ownLight.name};`);
        shader.fragmentShader = fragmentHead + shader.fragmentShader.replace('#include <lights_fragment_maps>', () => fragmentLight);
        if (state.lighting.hasShadowmask) shader.fragmentShader = shader.fragmentShader.replace('#include <lights_fragment_begin>', maskedLamps);
      }
      own.call(material, shader, renderer);
    };
  });
  wrapHook(material, 'customProgramCacheKey', (own) => () => `${own.call(material)} ${ownSource} ${state.lighting.isOn} ${state.lighting.hasShadowmask}`);
  wrapHook(material, 'onBeforeRender', (own) => (renderer, scene, camera, ...rest) => {
    if (wasOn !== state.lighting.isOn) material.needsUpdate = true;
    wasOn = state.lighting.isOn;
    if (wasOn) state.lighting.update(renderer.info, renderer.info.render.frame, renderer.capabilities.maxTextureSize, camera);
    own.call(material, renderer, scene, camera, ...rest);
  });
}
