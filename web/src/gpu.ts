// What the shaders read, as plain arrays: the set's rows, and its cubes. WebGL 2 has no cube arrays and few samplers,
// so each cube is unfolded into a layer of one 2D array.
import type {Bake, Triple} from './bake.js';
import {glsl} from './built.js';

export const rowTexels = 1024;
const rowWords = 4 * rowTexels;
const largestTile = 512;
const skyFlag = 16;

// Goes before the code that calls pk_light. It must be followed by a pk_sample_brdf.
export const shaderHead = `
uniform highp usampler2D pkRows;
uniform highp sampler2DArray pkCubes;
uvec4 pk_fetch(uint element) { return texelFetch(pkRows, ivec2(element & 1023u, element >> 10u), 0); }
vec3 pk_sample_level(uint slot, vec2 at, float level) {
  vec2 size = vec2(textureSize(pkCubes, 0).xy);
  float side = size.y * exp2(-level);
  vec2 corner = level > 0.0 ? vec2(size.y, size.y - 2.0 * side) : vec2(0.0);
  return textureLod(pkCubes, vec3((corner + 0.5 + at * (side - 1.0)) / size, float(slot)), 0.0).rgb;
}
vec3 pk_sample_cube(uint slot, vec3 direction, float level) {
  vec3 way = direction / dot(abs(direction), vec3(1.0));
  vec2 at = 0.5 + 0.5 * (way.xy + (2.0 * step(0.0, way.xy) - 1.0) * max(-way.z, 0.0));
  level = min(level, log2(float(textureSize(pkCubes, 0).y)) - 1.0);
  return mix(pk_sample_level(slot, at, floor(level)), pk_sample_level(slot, at, ceil(level)), fract(level));
}
vec2 pk_sample_brdf(vec2 at);
${glsl}
`;

export interface Changes {
  rows: boolean;
  layers: number[];
}

export class GpuData {
  readonly rows: Uint32Array;
  readonly rowCount: number;
  readonly cubes: Uint16Array; // RGBA half floats.
  readonly width: number;
  readonly height: number;
  readonly layerCount: number;

  private readonly owners: number[] = []; // The probe in each layer.
  private tintings = -1;
  private lastTime?: number;

  constructor(private readonly bake: Bake) {
    const {runtime, set, slotCount} = bake.native, {c} = runtime;
    bake.advance(-1);
    this.rowCount = c.pk_set_row_count(set);
    this.rows = new Uint32Array(this.rowCount * rowWords);
    this.layerCount = slotCount + 2;
    const sides = runtime.scoped(() => {
      const count = c.pk_set_list_probes(set, 0, 0, 0), ids = runtime.block(4 * count), info = runtime.struct(7);
      c.pk_set_list_probes(set, skyFlag, ids, 1);
      if (!this.cubeOf(runtime.word(ids))) throw new Error('the bake has no KTX cubes; bake it with the format ktx2');
      c.pk_set_list_probes(set, 0, ids, count);
      return [...runtime.words(ids, count)].map((id) => (c.pk_cube_get_info(this.cubeOf(id), info) === 0 ? runtime.word(info, 1) : 0));
    });
    this.height = Math.min(2 * Math.max(...sides), largestTile);
    this.width = 1.5 * this.height;
    this.cubes = new Uint16Array(4 * this.width * this.height * this.layerCount);
    this.collect();
  }

  // Once a frame, with the camera in glTF's axes.
  update(eye: Triple, forward: Triple): Changes {
    const now = performance.now() / 1000, {runtime, bake, slotCount} = this.bake.native;
    if (this.tintings === this.bake.tintings && runtime.c.pk_bake_probe_count(bake) <= slotCount) return {rows: false, layers: []};
    this.bake.advance(this.lastTime === undefined ? -1 : now - this.lastTime, [...eye, ...forward]);
    this.lastTime = now;
    return this.collect();
  }

  private cubeOf(probe: number): number {
    const {runtime, set} = this.bake.native;
    return runtime.scoped(() => {
      const state = runtime.struct(53);
      return runtime.c.pk_set_get_probe_state(set, probe, state) === 0 ? runtime.word(state, 52) : 0;
    });
  }

  private collect(): Changes {
    const {runtime, set} = this.bake.native, {c} = runtime;
    return runtime.scoped(() => {
      const out = runtime.block(12), changes: Changes = {rows: this.tintings !== this.bake.tintings, layers: []};
      c.pk_set_changed_rows(out, set, 0);
      if ((changes.rows ||= runtime.word(out, 1) > 0)) {
        const rows = runtime.block(this.rows.byteLength);
        c.pk_set_copy_rows(set, runtime.copy(Uint32Array.of(0, this.rowCount)), rows);
        this.rows.set(runtime.words(rows, this.rows.length));
      }
      this.tintings = this.bake.tintings;
      for (let layer = 0; layer < this.layerCount; ++layer) {
        c.pk_set_get_slot(out, set, layer);
        const probe = runtime.word(out);
        if (!probe || probe === this.owners[layer]) continue;
        this.unfold(probe, layer);
        this.owners[layer] = probe;
        changes.layers.push(layer);
      }
      return changes;
    });
  }

  private unfold(probe: number, layer: number): void {
    const {runtime} = this.bake.native, halves = 4 * this.width * this.height;
    runtime.scoped(() => {
      const tile = runtime.block(2 * halves);
      runtime.c.web_unfold_cube(this.cubeOf(probe), this.height, tile);
      this.cubes.set(runtime.halves(tile, halves), layer * halves);
    });
  }
}

export function checkRowCount(data: GpuData, largestTexture: number): void {
  if (data.rowCount > largestTexture) {
    throw new RangeError(`the bake's grids need a texture ${data.rowCount} high, and this GPU's limit is ${largestTexture}; bake with a lower --probe-budget`);
  }
}
