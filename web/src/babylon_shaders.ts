// What is added to Babylon.js's PBR shaders, in each of its languages.
import {glsl, wgsl} from './built.js';
import {ownLight} from './surfaces.js';

type Stages = Record<string, Record<string, string>>;

// The words in which the two languages differ.
interface Dialect {
  vec2: string;
  vec3: string;
  vec4: string;
  declare(type: string): string;
  uniforms: string;
  inputs: string;
  brdfAt(at: string): string;
  pagesAt(place: string): string;
}

// Babylon.js has no point at which to give it other light than an environment texture's, so this weighs the bake's as it
// would that. The bake has the sky, and replaces such a texture. A left-handed scene is glTF's mirrored in x.
function lighting({vec2, vec3, declare, uniforms, inputs, brdfAt, pagesAt}: Dialect): string {
  const light = (normal: string, roughness: string) =>
    `pkLight(${inputs}vPositionW * toGltf, geometricNormalW * toGltf, ${normal} * toGltf, viewDirectionW * toGltf, ${roughness}, occlusion.g)`;
  const terms = (normal: string, roughness: string) => `${brdfAt(`${vec2}(dot(${normal}, viewDirectionW), ${roughness})`)}.rg`;
  const reflectance = (f0: string, f90: string) => `(${f0} * terms.x + ${f90} * terms.y) * (1.0 + ${f0} * scatteredAgain)`;
  const coat = ['clearcoatOut.clearCoatNormalW', 'clearcoatOut.clearCoatRoughness'] as const;
  return `
    #if defined(PROBEKILN) && !defined(UNLIT)
    {
      ${declare('vec3')} toGltf = ${vec3}(${uniforms}pkMirror, 1.0, 1.0);
      ${declare('vec3')} occlusion = aoOut.ambientOcclusionColor;
      ${declare('mat3')} baked = ${light('normalW', 'roughness')};
      ${declare('vec2')} terms = ${terms('normalW', 'roughness')};
      ${declare('float')} scatteredAgain = 0.0;
      #ifdef MS_BRDF_ENERGY_CONSERVATION
        scatteredAgain = 1.0 / (terms.x + terms.y) - 1.0;
      #endif

      ${declare('vec3')} diffuse = baked[0];
      #ifdef PROBEKILN_OWN_LIGHT
        diffuse = ${inputs}pkOwn.xyz;
      #endif
      #ifdef PROBEKILN_PAGES
        if (${inputs}pkOwn.w < 1.5) { diffuse = ${pagesAt(`${inputs}pkOwn`)}.rgb * ${uniforms}pkPageScale; }
      #endif
      diffuse *= surfaceAlbedo * occlusion / PI;
      #ifndef LEGACY_SPECULAR_ENERGY_CONSERVATION
        diffuse *= 1.0 - ${reflectance('reflectanceF0', 'reflectivityOut.reflectanceF90')};
        #ifdef SS_REFRACTION
          diffuse *= subSurfaceOut.refractionOpacity;
        #endif
      #endif
      #if defined(LIGHTMAP) && !defined(USELIGHTMAPASSHADOWMAP)
        diffuse = ${vec3}(0.0);
      #endif

      ${declare('vec3')} sum = diffuse + ${reflectance('specularEnvironmentR0', 'specularEnvironmentR90')} * baked[1];
      #ifdef CLEARCOAT
        sum *= clearcoatOut.conservationFactor;
        #ifdef CLEARCOAT_TINT
          sum *= clearcoatOut.absorption;
        #endif
        terms = ${terms(...coat)};
        sum += ${light(...coat)}[1] * (${uniforms}vClearCoatRefractionParams.x * terms.x + terms.y) * clearcoatOut.clearCoatIntensity;
      #endif
      finalAmbient += sum;
      #ifdef REFLECTION
        finalIrradiance = ${vec3}(0.0);
        finalRadianceScaled = ${vec3}(0.0);
        #ifdef CLEARCOAT
          clearcoatOut.finalClearCoatRadianceScaled = ${vec3}(0.0);
        #endif
      #endif
    }
    #endif`;
}

const mostLights = 32; // Babylon.js numbers a material's lamps, and has a hook for each.

// A directional lamp's data is its direction, and any other's its position.
function shadows({vec3, vec4, declare, uniforms, inputs, pagesAt}: Dialect): Record<string, string> {
  const toGltf = `${vec3}(${uniforms}pkMirror, 1.0, 1.0)`, place = `${inputs}vPositionW * ${toGltf}`;
  const ofGrids = `pkShadowmask(${place}, geometricNormalW * ${toGltf})`;
  const hook = (i: number) => [`CUSTOM_LIGHT${i}_COLOR`, `
    #if defined(PROBEKILN_SHADOWMASK) && (defined(DIRLIGHT${i}) || defined(POINTLIGHT${i}) || defined(SPOTLIGHT${i}))
      #ifdef DIRLIGHT${i}
        diffuse${i} *= ${vec4}(${vec3}(pkLampShadow(pkMask, ${place}, -normalize(light${i}.vLightData.xyz) * ${toGltf}, 1.0)), 1.0);
      #else
        diffuse${i} *= ${vec4}(${vec3}(pkLampShadow(pkMask, ${place}, light${i}.vLightData.xyz * ${toGltf}, 0.0)), 1.0);
      #endif
    #endif`];
  return {
    ...Object.fromEntries(Array.from({length: mostLights}, (_, i) => hook(i))),
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: `
      #if defined(PROBEKILN_SHADOWMASK) && !defined(UNLIT)
        ${declare('vec4')} pkMask = ${vec4}(1.0);
        #ifdef PROBEKILN_PAGES
          if (${inputs}pkOwn.w < 1.5) {
            pkMask = ${pagesAt(`(${inputs}pkOwn + ${vec4}(0.0, 0.0, ${uniforms}pkPageCount, 0.0))`)};
          } else {
            pkMask = ${ofGrids};
          }
        #else
          pkMask = ${ofGrids};
        #endif
      #endif`,
  };
}

function hooks(dialect: Dialect): Record<string, string> {
  return {...shadows(dialect), CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: lighting(dialect)};
}

const ifOwn = (code: string) => `\n#ifdef PROBEKILN_OWN_LIGHT\n${code}\n#endif\n`;

export const inGlsl: Stages = {
  vertex: {
    CUSTOM_VERTEX_DEFINITIONS: ifOwn(`attribute vec4 ${ownLight.name};\ncentroid out vec4 pkOwn;`),
    CUSTOM_VERTEX_MAIN_END: ifOwn(`pkOwn = ${ownLight.name};`),
  },
  fragment: {
    CUSTOM_FRAGMENT_DEFINITIONS: `
      #ifdef PROBEKILN
        uniform highp usampler2D pkRows;
        uniform highp sampler2DArray pkCubes;
        uniform highp sampler2D pkBrdf;
        ${glsl}
      #endif
      #ifdef PROBEKILN_PAGES
        uniform highp sampler2DArray pkPages;
      #endif
      ${ifOwn('centroid in vec4 pkOwn;')}`,
    ...hooks({
      vec2: 'vec2',
      vec3: 'vec3',
      vec4: 'vec4',
      declare: (type) => type,
      uniforms: '',
      inputs: '',
      brdfAt: (at) => `textureLod(pkBrdf, ${at}, 0.0)`,
      pagesAt: (place) => `textureLod(pkPages, ${place}.xyz, 0.0)`,
    }),
  },
};

const wgslVarying = 'perspective centroid varying pkOwn: vec4f;';

export const inWgsl: Stages = {
  vertex: {
    CUSTOM_VERTEX_DEFINITIONS: ifOwn(`attribute ${ownLight.name}: vec4f;\n${wgslVarying}`),
    CUSTOM_VERTEX_MAIN_END: ifOwn(`vertexOutputs.pkOwn = vertexInputs.${ownLight.name};`),
  },
  fragment: {
    CUSTOM_FRAGMENT_DEFINITIONS: `
      #ifdef PROBEKILN
        var pkRows: texture_2d<u32>;
        var pkCubes: texture_2d_array<f32>;
        var pkCubesSampler: sampler;
        var pkBrdf: texture_2d<f32>;
        var pkBrdfSampler: sampler;
        ${wgsl.replaceAll('pkCubes_sampler', 'pkCubesSampler')}
      #endif
      #ifdef PROBEKILN_PAGES
        var pkPages: texture_2d_array<f32>;
        var pkPagesSampler: sampler;
      #endif
      ${ifOwn(wgslVarying)}`,
    ...hooks({
      vec2: 'vec2f',
      vec3: 'vec3f',
      vec4: 'vec4f',
      declare: () => 'var',
      uniforms: 'uniforms.',
      inputs: 'fragmentInputs.',
      brdfAt: (at) => `textureSampleLevel(pkBrdf, pkBrdfSampler, ${at}, 0.0)`,
      pagesAt: (place) => `textureSampleLevel(pkPages, pkPagesSampler, ${place}.xy, i32(round(${place}.z)), 0.0)`,
    }),
  },
};
