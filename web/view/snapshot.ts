// What the server says of a bake and its level. pipeline/view writes it.
export type Vector = [number, number, number];
export type Rotation = [number, number, number, number];

export interface TextureEntry {
  image: number;
  uvSet: number;
  wrap: [number, number]; // 0 repeats, 1 clamps and 2 mirrors.
  nearest: boolean;
  transform: number[];
}

type TextureUse =
  | 'color' | 'metallicRoughness' | 'emission' | 'normal' | 'specular' | 'specularColor' | 'transmission' | 'clearcoat' | 'clearcoatRoughness';

export interface MaterialEntry {
  color: Vector;
  opacity: number;
  metallic: number;
  roughness: number;
  emission: Vector;
  normalScale: number;
  ior: number;
  specular: number;
  specularColor: Vector;
  transmission: number;
  clearcoat: number;
  clearcoatRoughness: number;
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  doubleSided: boolean;
  group: string;
  unlit: boolean;
  specularGlossiness: boolean;
  textures: Record<TextureUse, TextureEntry | null>;
}

export const lampTypes = ['point', 'spot', 'directional', 'ambient', 'rectangle', 'disc'] as const;

export interface Lamp {
  type: (typeof lampTypes)[number];
  group: string;
  light: Vector;
  position: Vector;
  rotation: Rotation;
  range: number;
  falloff: number;
  innerAngle: number;
  outerAngle: number;
  radius: number;
  size: [number, number];
  doubleSided: boolean;
  shadows: boolean;
  bulb: number; // It shines through whatever is this near.
  cookie: number; // An image, or -1.
  halfSpread: number;
  smoothstepCone: boolean;
  profile: number; // Or -1.
  masked: number; // Its index among the bake's masked lamps, or -1.
}

/** A part of a door. It turns about the hinge, and the hinge shifts. */
export interface Leaf {
  door: number; // Its node.
  hinge: Vector;
  axis: Vector;
  angle: number;
  shift: Vector;
}

/** Grey, in sRGB. Its nadir is at the top. */
export interface Profile {
  width: number;
  height: number;
  texels: number[];
}

export interface Box {
  center: Vector;
  half_size: Vector;
  rotation: Rotation;
}

export interface Pose {
  from: Vector;
  to: Vector;
  angle: number; // The height of the view in radians, or 0 for the usual.
}

export interface Size {
  width: number;
  height: number;
}

interface Description {
  name: string;
  notes: string[];
  warnings: string[];
  hasLightmaps: boolean;
  materials: MaterialEntry[];
  images: Size[];
  sky: Size & {scale: number; turn: number};
  lamps: Lamp[];
  profiles: Profile[];
  leaves: Leaf[];
  places: (Pose & {name: string})[];
  grids: {box: Box; spacing: Vector}[];
  reflections: {position: Vector; box: Box; sphere: boolean}[];
}

export interface Snapshot extends Description {
  bakeUrl: string;
  geometry: ArrayBuffer;
  skyTexels: Uint16Array;
  imageTexels: Uint8Array[];
  gridProbes: Float32Array[]; // A position and then 0 if as laid out, 1 if moved or 2 if buried.
}

async function fetchFile(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: the server answered ${response.status}`);
  return response;
}

/** The id of the newest snapshot, and why there is none newer. */
export async function fetchState(): Promise<{id: string; problem: string}> {
  return (await fetchFile('state')).json();
}

export async function fetchSnapshot(id: string): Promise<Snapshot> {
  const bytes = async (name: string) => (await fetchFile(`${id}/${name}`)).arrayBuffer();
  const description: Description = await (await fetchFile(`${id}/snapshot.json`)).json();
  const imageTexels: Uint8Array[] = [], gridProbes: Float32Array[] = [];
  for (const i of description.images.keys()) imageTexels.push(new Uint8Array(await bytes(`images/${i}`)));
  for (const i of description.grids.keys()) gridProbes.push(new Float32Array(await bytes(`grids/${i}`)));
  const geometry = await bytes('geometry.glb'), skyTexels = new Uint16Array(await bytes('sky'));
  return {...description, bakeUrl: `${id}/bake/`, geometry, skyTexels, imageTexels, gridProbes};
}
