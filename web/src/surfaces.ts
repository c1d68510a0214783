// A bake's lightmaps and vertex light, mixed for its tints and its doors.
import type {Bake} from './bake.js';

const usesProbes = 1, hasIrradiance = 2;
const noPage = 0xffffffff;
const mixLight = 0, mixShadowmask = 1;

// From a byte over 255 to a half float.
const halfOfByte = Uint16Array.from({length: 256}, (_, byte) => {
  const bits = new Uint32Array(Float32Array.of(byte / 255).buffer)[0];
  return byte === 0 ? 0 : (bits >> 13) - ((127 - 15) << 10);
});

// The attribute with a vertex's own light. Its w says what its xyz are.
export const ownLight = {name: 'pkOwnLight', none: 0, placeInPages: 1, irradiance: 2};

// One primitive of a node, as an engine loaded it.
export interface Part {
  name: string;
  node: number;
  primitive: number;
  vertexCount: number;
  uvs(set: number): ArrayLike<number> | undefined;
  onChange(values: Float32Array): void; // Its vertex light has changed.
}

export interface PartLight {
  values: Float32Array; // Of the attribute.
  unwrap?: Unwrap; // Nothing if it keeps its own vertices.
}

interface Surface {
  index: number;
  page: number;
  uvSet: number;
  scale: number[];
  offset: number[];
}

export interface Unwrap {
  sources: Uint32Array; // For each new vertex, the primitive's own.
  uvs: Float32Array;
  indices: Uint32Array;
}

export class Surfaces {
  readonly side: number;
  readonly layerCount: number; // The pages, and then any shadowmask of each.
  readonly texels: Uint16Array; // RGBA half floats.
  scale = 1; // Texels times this are irradiance.

  private readonly byNode = new Map<number, Surface>();
  private readonly vertexLit: {part: Part; surface: Surface}[] = [];
  private readonly pageScale: number;
  private readonly pageCount: number;
  private readonly mixed: number[]; // The runtime's copy of each layer.
  private mixedAt = 0; // The update that those are of.
  private revision = -1;

  constructor(private readonly light: Bake) {
    const {runtime, bake} = light.native, {c} = runtime;
    this.pageCount = c.pk_bake_page_count(bake);
    [this.side, this.pageScale] = runtime.scoped(() => {
      const info = runtime.struct('pk_surface_info'), texture = runtime.struct('pk_texture'), scale = runtime.block(4);
      for (let index = 0; index < c.pk_bake_surface_count(bake); ++index) {
        c.pk_bake_surface_info(bake, index, info.at);
        if (info.word('copy') !== 0 || (info.word('flags') & (usesProbes | hasIrradiance)) !== hasIrradiance) continue;
        const scale = [...info.floats('scale', 2)], offset = [...info.floats('offset', 2)];
        this.byNode.set(info.word('node'), {index, page: info.word('page'), uvSet: info.word('uv_set'), scale, offset});
      }
      let greatest = 0;
      for (let page = 0; page < this.pageCount; ++page) {
        c.pk_bake_page_texture(bake, page, texture.at, scale);
        greatest = Math.max(greatest, runtime.floats(scale, 1)[0]);
      }
      return [texture.word('resolution'), greatest];
    });
    this.layerCount = this.pageCount * (light.maskedLamps.length > 0 ? 2 : 1);
    this.texels = new Uint16Array(4 * this.side ** 2 * this.layerCount);
    this.mixed = Array.from({length: this.layerCount}, (_, layer) => runtime.lastingBlock((layer < this.pageCount ? 8 : 4) * this.side ** 2));
    this.refresh();
  }

  lights(node: number): boolean {
    return this.byNode.has(node);
  }

  // Nothing if probes light it.
  lightOf(part: Part): PartLight | undefined {
    const surface = this.byNode.get(part.node);
    if (!surface) return undefined;
    const light = this.vertexLight(surface, part.primitive), unwrap = light ? undefined : this.unwrap(surface, part.primitive);
    const needed = light ? light.length / 4 : (unwrap?.sources.reduce((most, source) => Math.max(most, source + 1), 0) ?? 0);
    if (needed > part.vertexCount) throw new Error(`"${part.name}" is not the mesh that was baked; bake this level again`);
    if (light) {
      this.vertexLit.push({part, surface});
      return {values: this.vertexValues(surface, part)};
    }
    const {scale, offset, page} = surface, uvs = unwrap?.uvs ?? part.uvs(surface.uvSet);
    if (!uvs || page === noPage) return undefined;
    const values = new Float32Array(2 * uvs.length);
    for (let i = 0; i < uvs.length; i += 2) {
      values.set([uvs[i] * scale[0] + offset[0], uvs[i + 1] * scale[1] + offset[1], page, ownLight.placeInPages], 2 * i);
    }
    return {values, unwrap};
  }

  // Mixes the pages and the vertex light for the tints and the doors, and says whether those had changed.
  refresh(): boolean {
    if (this.revision === this.light.revision) return false;
    this.revision = this.light.revision;
    this.drawPages();
    for (const {part, surface} of this.vertexLit) part.onChange(this.vertexValues(surface, part));
    return true;
  }

  // The scale changes only with a tint, for which the runtime writes every texel.
  private drawPages(): void {
    const {runtime, set, id} = this.light.native, row = 4 * this.side;
    this.scale = this.pageScale * Math.max(1, ...[...this.light.tints.values()].flat());
    this.mixed.forEach((own, layer) => runtime.scoped(() => {
      const rows = runtime.struct('pk_rows'), isMask = layer >= this.pageCount;
      runtime.c.pk_set_mix_page(rows.at, set, id, layer % this.pageCount, isMask ? mixShadowmask : mixLight, this.scale, this.mixedAt, own);
      const first = rows.word('first') * row, count = rows.word('count') * row, start = layer * row * this.side + first;
      if (isMask) runtime.bytes(own + first, count).forEach((byte, i) => (this.texels[start + i] = halfOfByte[byte]));
      else this.texels.set(runtime.halves(own + 2 * first, count), start);
    }));
    this.mixedAt = runtime.c.pk_set_update_count(set);
  }

  private unwrap(surface: Surface, primitive: number): Unwrap | undefined {
    const {runtime, bake} = this.light.native;
    return runtime.scoped(() => {
      const unwrap = runtime.struct('pk_unwrap');
      if (runtime.c.pk_bake_unwrap(bake, surface.index, primitive, unwrap.at) !== 0) return undefined;
      const vertices = runtime.structAt('pk_unwrapped_vertex', unwrap.word('vertices'));
      const sources = new Uint32Array(unwrap.word('vertex_count')), uvs = new Float32Array(2 * sources.length);
      for (let i = 0; i < sources.length; ++i) {
        sources[i] = vertices.item(i).word('source');
        uvs.set(vertices.item(i).floats('uv', 2), 2 * i);
      }
      return {sources, uvs, indices: runtime.words(unwrap.word('indices'), unwrap.word('index_count')).slice()};
    });
  }

  private vertexValues(surface: Surface, {primitive, vertexCount}: Part): Float32Array {
    const values = new Float32Array(4 * vertexCount);
    values.set(this.vertexLight(surface, primitive) ?? []);
    return values.map((value, i) => (i % 4 === 3 ? ownLight.irradiance : value));
  }

  // Four floats for each vertex, of which three are irradiance. Nothing if the primitive is on a page.
  private vertexLight(surface: Surface, primitive: number): Float32Array | undefined {
    const {runtime, set, id} = this.light.native;
    const mix = (values: number, capacity: number) => runtime.c.pk_set_mix_vertices(set, id, surface.index, primitive, mixLight, values, capacity);
    const count = mix(0, 0);
    return count === 0 ? undefined : runtime.scoped(() => {
      const values = runtime.block(16 * count);
      mix(values, count);
      return runtime.floats(values, 4 * count).slice();
    });
  }
}
