// Lights the standard, physical, Lambert and Phong materials of three.js's WebGPURenderer, plain or of nodes.
import {EnvironmentNode, type LightingModel, type Material, type Node, type NodeBuilder} from 'three/webgpu';

import {load} from './bake.js';
import {ThreeBake} from './three_bake.js';
import {BakedLightNode} from './three_node.js';

// What a lit material gains. The renderer copies all of it to the node material that it makes for a plain one.
interface Lit {
  _probekiln: BakedLightNode; // A material with a node has its textures bound afresh. The _ keeps it out of toJSON.
  probekilnKey: string; // Keeps the material from sharing the nodes of one that has another bake, or none.
  setupMaterialLightings(builder: NodeBuilder): Node[];
  setupLightingModel(builder: NodeBuilder): LightingModel;
}

function setupLightingModel(this: Lit, builder: NodeBuilder): LightingModel {
  const model = (Object.getPrototypeOf(this) as Lit).setupLightingModel.call(this, builder);
  this._probekiln.maskLamps(model);
  return model;
}

// The bake has the sky, so an environment map would count it twice.
function setupMaterialLightings(this: Lit, builder: NodeBuilder): Node[] {
  const own = (Object.getPrototypeOf(this) as Lit).setupMaterialLightings.call(this, builder);
  return [...own.filter((node) => !(node instanceof EnvironmentNode)), this._probekiln];
}

export class ThreeWebGPULight extends ThreeBake {
  private readonly node = new BakedLightNode(this.lighting);
  private readonly materials: WeakRef<Material & Partial<Lit>>[] = [];

  override dispose(): void {
    for (const material of this.materials.splice(0).map((held) => held.deref())) {
      if (material?._probekiln !== this.node) continue;
      delete material._probekiln;
      delete material.probekilnKey;
      delete material.setupMaterialLightings;
      delete material.setupLightingModel;
      material.needsUpdate = true;
    }
    super.dispose();
  }

  protected override light(material: Material): void {
    if ((material as Partial<Lit>)._probekiln === this.node || !this.lighting.isOn) return;
    const lit: Lit = {_probekiln: this.node, probekilnKey: this.node.uuid, setupMaterialLightings, setupLightingModel};
    this.materials.push(new WeakRef(Object.assign(material, lit, {needsUpdate: true})));
  }
}

/** Loads the folder that `probekiln bake` wrote. It rejects with the name of a file that is missing or damaged. */
export async function loadBake(url: string | URL): Promise<ThreeWebGPULight> {
  return new ThreeWebGPULight(await load(url));
}
