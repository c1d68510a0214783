// A bake's lightmaps and vertex light, mixed for the tints of its light groups.
import type {Bake} from './bake.js';

const usesProbes = 1, hasIrradiance = 2;
const noPage = 0xffffffff;

export interface Surface {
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
  readonly pageCount: number;
  readonly texels: Uint16Array; // RGBA half floats.
  scale = 1; // Texels times this are irradiance.

  private readonly byNode = new Map<number, Surface>();
  private readonly pageScale: number;

  constructor(private readonly light: Bake) {
    const {runtime, bake} = light.native, {c} = runtime;
    this.pageCount = c.pk_bake_page_count(bake);
    [this.side, this.pageScale] = runtime.scoped(() => {
      const info = runtime.struct(11), texture = runtime.struct(35), scale = runtime.block(4);
      for (let index = 0; index < c.pk_bake_surface_count(bake); ++index) {
        c.pk_bake_surface_info(bake, index, info);
        const [, , node, copy, flags, page, uvSet] = runtime.words(info, 7), place = [...runtime.floats(info, 11).slice(7)];
        if (copy === 0 && (flags & (usesProbes | hasIrradiance)) === hasIrradiance) {
          this.byNode.set(node, {index, page, uvSet, scale: place.slice(0, 2), offset: place.slice(2)});
        }
      }
      let greatest = 0;
      for (let page = 0; page < this.pageCount; ++page) {
        c.pk_bake_page_texture(bake, page, texture, scale);
        greatest = Math.max(greatest, runtime.floats(scale, 1)[0]);
      }
      return [runtime.word(texture, 2), greatest];
    });
    this.texels = new Uint16Array(4 * this.side * this.side * this.pageCount);
  }

  ofNode(node: number): Surface | undefined {
    return this.byNode.get(node);
  }

  drawPages(): void {
    const {runtime, bake, set, id} = this.light.native, halves = 4 * this.side * this.side;
    this.scale = this.pageScale * Math.max(1, ...[...this.light.tints.values()].flat());
    for (const [page, {index}] of new Map([...this.byNode.values()].map((surface) => [surface.page, surface]))) {
      if (page === noPage) continue;
      runtime.scoped(() => {
        const texels = runtime.block(2 * halves);
        runtime.c.web_draw_page(set, id, bake, index, this.side, this.scale, texels);
        this.texels.set(runtime.halves(texels, halves), page * halves);
      });
    }
  }

  // Nothing if the primitive keeps its own vertices.
  unwrap(surface: Surface, primitive: number): Unwrap | undefined {
    const {runtime, bake} = this.light.native;
    return runtime.scoped(() => {
      const unwrap = runtime.struct(5);
      if (runtime.c.pk_bake_unwrap(bake, surface.index, primitive, unwrap) !== 0) return undefined;
      const [, vertices, count, indices, indexCount] = runtime.words(unwrap, 5);
      return {
        sources: runtime.words(vertices, 3 * count).filter((_, i) => i % 3 === 0),
        uvs: runtime.floats(vertices, 3 * count).filter((_, i) => i % 3 !== 0),
        indices: runtime.words(indices, indexCount).slice(),
      };
    });
  }

  // Four floats for each vertex, of which three are irradiance. Nothing if the primitive is on a page.
  vertexLight(surface: Surface, primitive: number): Float32Array | undefined {
    const {runtime, bake} = this.light.native, {c} = runtime;
    return runtime.scoped(() => {
      const count = runtime.block(4);
      const read = (at: number) => (at ? runtime.floats(at, 4 * runtime.word(count)).slice() : undefined);
      let sum: Float32Array | undefined;
      for (const group of this.light.groups) {
        const part = read(c.pk_bake_group_vertex_light(bake, runtime.string(group), surface.index, primitive, count));
        const tint = this.light.tints.get(group), before = sum;
        sum = part?.map((value, i) => value * (tint?.[i % 4] ?? 1) + (before?.[i] ?? 0)) ?? sum;
      }
      return sum ?? read(c.pk_bake_vertex_light(bake, surface.index, primitive, count));
    });
  }
}
