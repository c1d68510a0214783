// A bake, its light groups and its doors, for any engine or for none.
import {fetchBake} from './files.js';
import {Runtime} from './runtime.js';

/** Three numbers: a point or a direction in glTF's axes, or a linear colour. */
export type Triple = readonly [number, number, number];

// The most reflection probes that the GPU holds at once.
const mostSlots = 16;

/** @internal */
export interface Loaded {
  runtime: Runtime;
  bake: number;
}

/** @internal A camera, in glTF's axes. */
export interface View {
  eye: Triple;
  forward: Triple;
}

/** A lamp whose shadows are in the bake's shadowmask. It lights nothing outside the box from `min` to `max`. */
export interface MaskedLamp {
  readonly name: string;
  readonly channel: number;
  readonly position: Triple;
  readonly direction: Triple;
  readonly min: Triple;
  readonly max: Triple;
}

function listDoors({runtime, bake}: Loaded): {name: string; node: number}[] {
  return runtime.scoped(() => {
    const info = runtime.struct('pk_door_info'), doors = [];
    while (runtime.c.pk_bake_door_info(bake, doors.length, info.at) === 0) doors.push({name: runtime.text(info.word('name')), node: info.word('node')});
    return doors;
  });
}

function listLamps({runtime, bake}: Loaded): MaskedLamp[] {
  return runtime.scoped(() => {
    const info = runtime.struct('pk_lamp_info'), lamps: MaskedLamp[] = [];
    while (runtime.c.pk_bake_lamp_info(bake, lamps.length, info.at) === 0) {
      const [position, direction, min, max] = (['position', 'direction', 'low', 'high'] as const).map((field) => [...info.floats(field, 3)] as unknown as Triple);
      lamps.push({name: runtime.text(info.word('name')), channel: info.word('channel'), position, direction, min, max});
    }
    return lamps;
  });
}

export class Bake {
  /** The names that `tint` can change. */
  readonly groups: readonly string[];
  /** What `open` can open. `node` is the index in the glTF file. */
  readonly doors: readonly {readonly name: string; readonly node: number}[];
  readonly maskedLamps: readonly MaskedLamp[];

  /** @internal */
  readonly native: Loaded & {set: number; id: number; slotCount: number};
  /** @internal */
  readonly tints = new Map<string, Triple>();
  /** @internal How often those or the doors have changed. */
  revision = 0;

  /** @internal Those whose cubes have changed since they were uploaded. */
  readonly newSlots = new Set<number>();

  private lastView: View = {eye: [0, 0, 0], forward: [0, 0, 0]};
  private readonly openings = new Map<number, number>();
  private updatedRevision = -1;

  /** @internal */
  constructor({runtime, bake}: Loaded) {
    const {c} = runtime;
    this.groups = Array.from({length: c.pk_bake_group_count(bake)}, (_, i) => runtime.text(c.pk_bake_group_name(bake, i)));
    this.doors = listDoors({runtime, bake});
    this.maskedLamps = listLamps({runtime, bake});
    this.native = runtime.scoped(() => {
      const slotCount = Math.min(Math.max(c.pk_bake_probe_count(bake), 1), mostSlots), out = runtime.block(4);
      runtime.check(c.pk_set_create(runtime.struct('pk_set_desc').set({slot_count: slotCount}).at, out), 'probekiln');
      const set = runtime.word(out);
      runtime.check(c.pk_set_add_bake(set, bake, 0, out), 'probekiln');
      return {runtime, bake, set, id: runtime.word(out), slotCount};
    });
  }

  /** Multiplies a light group by a gain or a colour. It shows in the next frame. */
  tint(group: string, tint: number | Triple): void {
    if (!this.groups.includes(group)) throw new RangeError(`the bake has no light group "${group}"; it has ${this.groups.join(', ') || 'none'}`);
    const color: Triple = typeof tint === 'number' ? [tint, tint, tint] : [...tint];
    if (this.tints.get(group)?.every((value, i) => value === color[i])) return;
    const {runtime, set} = this.native;
    runtime.scoped(() => runtime.check(runtime.c.pk_set_tint_group(set, runtime.string(group), runtime.copy(Float32Array.from(color))), `the tint of "${group}"`));
    this.tints.set(group, color);
    ++this.revision;
  }

  /** Opens the doors of a name, or one by its index in `doors`, from 0 to 1. Move its mesh yourself. */
  open(door: string | number, opening: number): void {
    const numbers = [...this.doors.keys()].filter((i) => i === door || this.doors[i].name === door);
    if (numbers.length === 0) throw new RangeError(`the bake has no door "${door}"; it has ${this.doors.map(({name}) => name).join(', ') || 'none'}`);
    const {runtime, set, id} = this.native;
    for (const number of numbers.filter((i) => (this.openings.get(i) ?? 0) !== opening)) {
      runtime.check(runtime.c.pk_set_open_door(set, id, number, opening), `the opening of "${door}"`);
      this.openings.set(number, opening);
      ++this.revision;
    }
  }

  /** How much of one of `maskedLamps` reaches a point, from 0 to 1. The normal is zero for a point in the air. */
  shadow({channel, min, max}: MaskedLamp, position: Triple, normal: Triple = [0, 0, 0]): number {
    if (position.some((value, i) => value < min[i] || value > max[i])) return 0;
    return this.sample(position, normal, this.native.runtime.c.pk_set_shadowmask)[channel];
  }

  /** The diffuse light on a surface. A matte one shows its albedo over pi times this. */
  irradiance(position: Triple, normal: Triple): Triple {
    const [r, g, b] = this.sample(position, normal, this.native.runtime.c.pk_set_irradiance);
    return [r, g, b];
  }

  /** The light that comes from a direction, blurred for a roughness from 0 to 1. */
  radiance(position: Triple, direction: Triple, roughness = 0): Triple {
    const [r, g, b] = this.sample(position, direction, (...pointers) => this.native.runtime.c.pk_set_radiance(...pointers, roughness));
    return [r, g, b];
  }

  /** @internal Runs pk_set_update. A negative time ends all fades. */
  advance(seconds: number, view = this.lastView): void {
    const {runtime, set} = this.native;
    runtime.scoped(() => {
      const frame = runtime.struct('pk_frame');
      frame.floats('seconds', 1)[0] = seconds;
      frame.floats('eye', 3).set(view.eye);
      frame.floats('forward', 3).set(view.forward);
      runtime.check(runtime.c.pk_set_update(set, frame.at), 'probekiln');
      const slot = runtime.struct('pk_slot');
      for (let number = 0; number < this.native.slotCount; ++number) {
        runtime.c.pk_set_get_slot(slot.at, set, number);
        if (slot.word('needs_upload')) this.newSlots.add(number);
      }
    });
    this.lastView = view;
    this.updatedRevision = this.revision;
  }

  private sample(position: Triple, way: Triple, read: (light: number, set: number, position: number, way: number) => void): number[] {
    const {runtime, set} = this.native;
    if (this.updatedRevision !== this.revision) this.advance(0);
    return runtime.scoped(() => {
      const at = runtime.copy(Float32Array.of(0, 0, 0, 0, ...position, ...way));
      read(at, set, at + 16, at + 28);
      return [...runtime.floats(at, 4)];
    });
  }
}

/** @internal */
export async function load(url: string | URL): Promise<Loaded> {
  const runtime = await Runtime.start();
  return {runtime, bake: await fetchBake(runtime, url)};
}

/** Loads the folder that `probekiln bake` wrote. It rejects with the name of a file that is missing or damaged. */
export async function loadBake(url: string | URL): Promise<Bake> {
  return new Bake(await load(url));
}
