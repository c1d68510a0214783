// The bake's light as a node of three.js's shading language. It calls light.glsl, as WGSL on WebGPU and as it is on WebGL 2.
import * as TSL from 'three/tsl';
import * as THREE from 'three/webgpu';

import {glsl, wgsl} from './built.js';
import {ownLight} from './surfaces.js';
import type {Lighting} from './three_lighting.js';

type Vector = THREE.Node<'vec3'>;

// What three.js's lighting models give their lights, and its types leave out.
interface LightingContext {
  irradiance: Vector;
  radiance: Vector;
  lightingModel: {clearcoatRadiance?: Vector | null};
}

interface Backend {
  device?: {limits: {maxTextureDimension2D: number}};
  gl?: WebGL2RenderingContext;
}

// three.js's wgslFn and glslFn each take one function in one language, so they cannot call into a library.
class CallNode extends THREE.Node {
  constructor(type: string, readonly library: THREE.CodeNode, readonly callee: string, readonly inputs: THREE.Node[]) {
    super(type);
  }

  override generate(builder: THREE.NodeBuilder): string {
    this.library.build(builder, 'void');
    return `${this.callee}(${this.inputs.map((input) => input.build(builder)).join(', ')})`;
  }
}

function call<Type extends string>(type: Type, library: THREE.CodeNode, callee: string, inputs: THREE.Node[]): THREE.Node<Type> {
  return new CallNode(type, library, callee, inputs) as THREE.Node as THREE.Node<Type>;
}

function toWorld(direction: Vector): Vector {
  return TSL.cameraWorldMatrix.mul(TSL.vec4(direction, 0)).xyz.normalize();
}

function surfaceIn({material, geometry}: THREE.NodeBuilder): {place: Vector; face: Vector} {
  const isFlat = (material as THREE.MeshStandardNodeMaterial).flatShading || !geometry?.hasAttribute('normal');
  return {
    place: TSL.cameraWorldMatrix.mul(TSL.vec4(TSL.positionView, 1)).xyz,
    face: toWorld(isFlat ? TSL.normalViewGeometry : TSL.negateOnBackSide(TSL.normalViewGeometry)),
  };
}

function ownAttribute(): THREE.Node<'vec4'> {
  return TSL.varying(TSL.attribute<'vec4'>(ownLight.name, 'vec4')).setInterpolation('perspective', 'centroid');
}

export class BakedLightNode extends THREE.LightingNode {
  private readonly pages: THREE.TextureNode;
  private readonly pageScale = TSL.uniform(1);
  private readonly pageCount = TSL.uniform(0);
  private readonly largestTextures = new WeakMap<Backend, number>();
  private readonly libraries = new WeakMap<THREE.NodeBuilder, THREE.CodeNode>();

  constructor(private readonly lighting: Lighting) {
    super();
    this.pages = TSL.texture(lighting.lightmaps.pages);
    this.updateBeforeType = THREE.NodeUpdateType.RENDER;
  }

  override updateBefore({renderer, camera, renderId}: THREE.NodeFrame): undefined {
    if (!renderer || !camera) return;
    this.lighting.update(renderer, renderId, this.largestTextureOf(renderer.backend as Backend), camera);
    this.pages.value = this.lighting.lightmaps.pages;
    this.pageScale.value = this.lighting.lightmaps.scale;
    this.pageCount.value = this.lighting.lightmaps.pages.image.depth / 2;
  }

  override setup(builder: THREE.NodeBuilder): undefined {
    const {irradiance, radiance, lightingModel: {clearcoatRadiance}} = builder.context as unknown as LightingContext;
    const material = builder.material as THREE.MeshStandardNodeMaterial, library = this.libraryFor(builder);
    const {place, face} = surfaceIn(builder), toViewer = toWorld(TSL.positionViewDirection);
    const lightFor = (normal: Vector, roughness: THREE.Node) => {
      const columns = call('mat3', library, 'pkLight', [place, face, toWorld(normal), toViewer, roughness, TSL.float(1)]).toVar();
      return [columns.mul(TSL.vec3(1, 0, 0)), columns.mul(TSL.vec3(0, 1, 0))];
    };
    let diffuse = call('vec3', library, 'pkIrradiance', [place, face, toWorld(TSL.normalView)]);
    if ('isMeshStandardMaterial' in material) {
      const [baked, reflection] = lightFor(TSL.normalView, TSL.roughness);
      diffuse = baked;
      radiance.addAssign(reflection);
      clearcoatRadiance?.addAssign(lightFor(TSL.clearcoatNormalView, TSL.clearcoatRoughness)[1]);
    }
    if (!material.lightMap && !material.lightMapNode) irradiance.addAssign(builder.geometry?.hasAttribute(ownLight.name) ? this.ownLight() : diffuse);
  }

  // Makes the model multiply each lamp by its baked shadow.
  maskLamps(model: THREE.LightingModel): void {
    if (!this.lighting.hasShadowmask) return;
    const direct = model.direct.bind(model);
    let mask: THREE.Node | undefined;
    model.direct = (input, builder) => {
      const {light} = input.lightNode as unknown as {light?: THREE.Light};
      if (!light) return direct(input, builder);
      const library = this.libraryFor(builder), {place, face} = surfaceIn(builder), isSun = 'isDirectionalLight' in light;
      const ofGrids = call('vec4', library, 'pkShadowmask', [place, face]), own = ownAttribute();
      mask ??= (builder.geometry?.hasAttribute(ownLight.name) ? own.w.greaterThan(1.5).select(ofGrids, this.layerAt(own, own.z.add(this.pageCount))) : ofGrids).toVar();
      const where = isSun ? toWorld(input.lightDirection as Vector) : TSL.lightPosition(light);
      const shadow = call('float', library, 'pkLampShadow', [mask, place, where, TSL.float(Number(isSun))]);
      return direct({...input, lightColor: (input.lightColor as Vector).mul(shadow)}, builder);
    };
  }

  private ownLight(): Vector {
    const own = ownAttribute();
    return own.w.greaterThan(1.5).select(own.xyz, this.layerAt(own, own.z).rgb.mul(this.pageScale));
  }

  private layerAt(own: THREE.Node<'vec4'>, layer: THREE.Node<'float'>): THREE.Node<'vec4'> {
    return this.pages.sample(own.xy).depth(layer.round()).level(TSL.float(0));
  }

  // The includes declare the textures under the names that the code reads.
  private libraryFor(builder: THREE.NodeBuilder): THREE.CodeNode {
    const {rows, cubes} = this.lighting;
    const textures = [TSL.texture(rows, TSL.vec2()).setName('pkRows'), TSL.texture(cubes, TSL.vec2()).setName('pkCubes')];
    const library = this.libraries.get(builder) ?? TSL.code('isWebGPUBackend' in builder.renderer.backend ? wgsl : glsl, textures);
    this.libraries.set(builder, library);
    return library;
  }

  private largestTextureOf(backend: Backend): number {
    const {device, gl} = backend;
    const largest: number = this.largestTextures.get(backend) ?? device?.limits.maxTextureDimension2D ?? gl?.getParameter(gl.MAX_TEXTURE_SIZE);
    this.largestTextures.set(backend, largest);
    return largest;
  }
}
