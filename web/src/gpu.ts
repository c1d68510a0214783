// What light.glsl reads, as plain arrays: the set's rows with one more for the shadowmask's lamps, and its cubes as layers.
import type {Bake, View} from './bake.js';

export const rowTexels = 1024;
const rowWords = 4 * rowTexels;
const largestTile = 512;
const skyFlag = 16;
const lampTexels = 3;
const endless = 1e9; // The box of a directional lamp.

export interface Changes {
  rows: boolean;
  layers: number[];
}

// Their number; then for each its position or the way to it, with its channel, and the two corners of its box.
function lampRow({maskedLamps}: Bake): Float32Array {
  const lamps = maskedLamps.slice(0, Math.floor((rowTexels - 1) / lampTexels));
  return Float32Array.from([lamps.length, 0, 0, 0, ...lamps.flatMap(({position, direction, channel, min, max}) => {
    const isSun = max[0] >= endless;
    return [...(isSun ? direction.map((value) => -value) : position), channel, ...min, Number(isSun), ...max, 0];
  })]);
}

export class GpuData {
  readonly rows: Uint32Array;
  readonly rowCount: number;
  readonly cubes: Uint16Array; // RGBA half floats.
  readonly width: number;
  readonly height: number;
  readonly layerCount: number;

  private readonly owners: number[] = []; // The probe in each layer.
  private revision = -1;
  private copiedAt = 0; // The update that the rows are of.
  private isMixing = false; // After a change, the cubes are mixed a few in each frame.
  private lastTime?: number;

  constructor(private readonly bake: Bake) {
    const {runtime, set, slotCount} = bake.native, {c} = runtime;
    bake.advance(-1);
    this.rowCount = c.pk_set_row_count(set) + 1;
    this.rows = new Uint32Array(this.rowCount * rowWords);
    this.rows.set(new Uint32Array(lampRow(bake).buffer), (this.rowCount - 1) * rowWords);
    this.layerCount = slotCount + 2;
    const sides = runtime.scoped(() => {
      const count = c.pk_set_list_probes(set, 0, 0, 0), ids = runtime.block(4 * count), info = runtime.struct('pk_cube_info');
      c.pk_set_list_probes(set, skyFlag, ids, 1);
      if (!this.cubeOf(runtime.word(ids))) throw new Error('the bake has no KTX cubes; bake it with the format ktx2');
      c.pk_set_list_probes(set, 0, ids, count);
      return [...runtime.words(ids, count)].map((id) => (c.pk_cube_get_info(this.cubeOf(id), info.at) === 0 ? info.word('resolution') : 0));
    });
    this.height = Math.min(2 * Math.max(...sides), largestTile);
    this.width = 1.5 * this.height;
    this.cubes = new Uint16Array(4 * this.width * this.height * this.layerCount);
    this.collect();
  }

  // Once a frame.
  update(view: View): Changes {
    const now = performance.now() / 1000, {runtime, bake, slotCount} = this.bake.native;
    if (this.revision === this.bake.revision && !this.isMixing && runtime.c.pk_bake_probe_count(bake) <= slotCount) return {rows: false, layers: []};
    this.bake.advance(this.lastTime === undefined ? -1 : now - this.lastTime, view);
    this.lastTime = now;
    const changes = this.collect();
    this.isMixing = changes.layers.length > 0;
    return changes;
  }

  private cubeOf(probe: number): number {
    const {runtime, set} = this.bake.native;
    return runtime.scoped(() => {
      const state = runtime.struct('pk_probe_state');
      return runtime.c.pk_set_get_probe_state(set, probe, state.at) === 0 ? state.word('cube') : 0;
    });
  }

  private collect(): Changes {
    const {runtime, set} = this.bake.native, {c} = runtime;
    return runtime.scoped(() => {
      const run = runtime.struct('pk_rows'), slot = runtime.struct('pk_slot');
      const changes: Changes = {rows: false, layers: []};
      for (let from = 0; ; changes.rows = true) {
        c.pk_set_changed_rows_since(run.at, set, this.copiedAt, from);
        const first = run.word('first'), words = run.word('count') * rowWords;
        if (words === 0) break;
        const rows = runtime.block(4 * words);
        c.pk_set_copy_rows(set, run.at, rows);
        this.rows.set(runtime.words(rows, words), first * rowWords);
        from = first + run.word('count');
      }
      this.copiedAt = c.pk_set_update_count(set);
      this.revision = this.bake.revision;
      for (let layer = 0; layer < this.layerCount; ++layer) {
        c.pk_set_get_slot(slot.at, set, layer);
        const probe = slot.word('id');
        if (!probe || (!this.bake.newSlots.delete(layer) && probe === this.owners[layer])) continue;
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
