// What the page adds to three.js's material, after the package has added the bake's light: the lamps, the parts of
// the baker's material model that three.js lacks, the views and the exposure.
import * as THREE from 'three';

import {lampShader} from './lamp_shader.js';
import {views} from './settings.js';

export type Uniforms = Record<string, THREE.IUniform>;

/** Pixels are exposed as they are shaded, so that half floats can hold them. */
export const brightestPixel = 6e4;

export interface Traits {
  unlit?: boolean; // `emissive` multiplies the base colour.
  specularGlossiness?: boolean;
  transmission?: number; // Times the red of `aoMap`. The material adds its light to what is behind it.
  isFilter?: boolean; // Instead, it multiplies that by what it lets through.
  isSolid?: boolean; // Its alpha means nothing.
  isClay?: boolean; // It shows the diffuse light in every view, times its own colour.
  isBall?: boolean; // It keeps its own material in every view.
}

const head = `
uniform int shownView;
uniform float shownRoughness, exposure, transmission;
const int litView = ${views.indexOf('Lit')}, reflectionView = ${views.indexOf('Reflections')};
`;

const surface = `
#if defined(SPECULAR_GLOSSINESS) && defined(USE_SPECULAR_COLORMAP)
  roughnessFactor = 1.0 - (1.0 - roughness) * texture2D(specularColorMap, vSpecularColorMapUv).a;
#endif
#ifndef IS_BALL
  if (shownView == reflectionView) roughnessFactor = shownRoughness;
#endif
#include <lights_physical_fragment>
#ifdef GLASS
  float passing = transmission;
  #ifdef USE_AOMAP
    passing *= texture2D(aoMap, vAoMapUv).r;
  #endif
  vec3 passed = material.diffuseContribution * min(passing, 1.0);
  material.diffuseContribution -= passed;
#endif
`;

const lamps = `
vec3 bakedDiffuse = irradiance * RECIPROCAL_PI, bakedReflection = radiance;
#ifdef HAS_LAMPS
{
  mat3 toView = mat3(viewMatrix);
  vec3 place = (geometryPosition - viewMatrix[3].xyz) * toView;
  vec3 face = normalize(cross(dFdx(geometryPosition), dFdy(geometryPosition))) * toView;
  material.multiScatteringCompensation = vec3(1.0);
  #ifndef HAS_SHADOWMASK
    vec4 pkMask;
  #endif
  for (int lamp = 0; lamp < lampCount; ++lamp) {
    vec3 toward;
    directLight.color = lampLight(lamp, place, face, pkMask, toward);
    directLight.direction = toView * toward;
    if (toward == vec3(0.0)) irradiance += directLight.color;
    else if (directLight.color != vec3(0.0))
      RE_Direct(directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight);
  }
}
#endif
#include <lights_fragment_end>
// As in the baker, light scatters only once among a rough surface's facets.
reflectedLight.indirectSpecular = radiance * (material.specularColorBlended * material.dfg.x + material.specularF90 * material.dfg.y);
`;

const output = `
#ifdef UNLIT
  outgoingLight = diffuseColor.rgb * totalEmissiveRadiance;
#endif
#if defined(IS_CLAY)
  outgoingLight = diffuseColor.rgb * bakedDiffuse;
#elif !defined(IS_BALL)
  if (shownView != litView) outgoingLight = shownView == reflectionView ? bakedReflection : bakedDiffuse;
#endif
outgoingLight = clamp(outgoingLight * exposure, 0.0, ${brightestPixel.toFixed(1)});
#ifdef IS_SOLID
  diffuseColor.a = 1.0;
#endif
#ifdef GLASS
  passed *= 1.0 - EnvironmentBRDF(geometryNormal, geometryViewDir, material.specularColor, material.specularF90, material.roughness);
  if (shownView != litView) {
    passed = vec3(step(0.5, passing));
    outgoingLight *= 1.0 - passed;
  }
  #ifdef IS_FILTER
    outgoingLight = mix(vec3(1.0), passed, diffuseColor.a);
  #else
    outgoingLight *= diffuseColor.a;
  #endif
#endif
#include <opaque_fragment>
`;

export class Shading {
  readonly uniforms: Uniforms;

  /** `lampUniforms` are those of `lampShader`, if there are any lamps. */
  constructor(private readonly lampUniforms?: Uniforms, private readonly hasShadowmask = false) {
    this.uniforms = {shownView: {value: 0}, shownRoughness: {value: 0}, exposure: {value: 1}, ...lampUniforms};
  }

  material(parameters: THREE.MeshPhysicalMaterialParameters, traits: Traits = {}): THREE.MeshPhysicalMaterial {
    const material = new THREE.MeshPhysicalMaterial(parameters);
    const flags = {
      HAS_LAMPS: this.lampUniforms && !traits.unlit && !traits.isFilter && !traits.isClay,
      HAS_SHADOWMASK: this.hasShadowmask,
      UNLIT: traits.unlit,
      SPECULAR_GLOSSINESS: traits.specularGlossiness,
      GLASS: traits.transmission,
      IS_SOLID: traits.isSolid && traits.transmission,
      IS_FILTER: traits.isFilter,
      IS_CLAY: traits.isClay,
      IS_BALL: traits.isBall,
    };
    for (const [name, isSet] of Object.entries(flags)) if (isSet) material.defines = {...material.defines, [name]: ''};
    if (traits.transmission) {
      const [blendSrc, blendDst] = traits.isFilter ? [THREE.ZeroFactor, THREE.SrcColorFactor] : [THREE.OneFactor, THREE.OneFactor];
      material.setValues({transparent: true, depthWrite: false, blending: THREE.CustomBlending, blendSrc, blendDst, aoMapIntensity: 0});
    }
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.uniforms, {transmission: {value: traits.transmission ?? 0}});
      shader.fragmentShader = shader.fragmentShader
        .replace('#include <clipping_planes_pars_fragment>', `$&\n${head}\n#ifdef HAS_LAMPS\n${lampShader}\n#endif`)
        .replace('#include <lights_physical_fragment>', surface)
        .replace('#include <lights_fragment_end>', lamps)
        .replace('#include <opaque_fragment>', output);
    };
    return material;
  }
}
