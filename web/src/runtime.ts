// The C runtime as WebAssembly. A struct that C passes or returns by value goes by a pointer, the returned one first.
import {layouts, wasm} from './built.js';

type Pointer = number;
type StructName = keyof typeof layouts;
type Field<Name extends StructName> = keyof (typeof layouts)[Name]['offsets'] & string;

interface Functions {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): Pointer;
  free(block: Pointer): void;
  pk_result_text(result: number): Pointer;
  pk_bake_load(desc: Pointer, bake: Pointer): number;
  pk_bake_probe_count(bake: Pointer): number;
  pk_bake_group_count(bake: Pointer): number;
  pk_bake_group_name(bake: Pointer, group: number): Pointer;
  pk_bake_page_count(bake: Pointer): number;
  pk_bake_page_texture(bake: Pointer, page: number, texture: Pointer, scale: Pointer): number;
  pk_bake_surface_count(bake: Pointer): number;
  pk_bake_surface_info(bake: Pointer, surface: number, info: Pointer): number;
  pk_bake_unwrap(bake: Pointer, surface: number, primitive: number, unwrap: Pointer): number;
  pk_bake_door_info(bake: Pointer, door: number, info: Pointer): number;
  pk_bake_lamp_info(bake: Pointer, lamp: number, info: Pointer): number;
  pk_brdf_table(size: number, texels: Pointer): void;
  pk_cube_get_info(cube: Pointer, info: Pointer): number;
  pk_set_create(desc: Pointer, set: Pointer): number;
  pk_set_add_bake(set: Pointer, bake: Pointer, placement: Pointer, id: Pointer): number;
  pk_set_tint_group(set: Pointer, group: Pointer, tint: Pointer): number;
  pk_set_open_door(set: Pointer, bake: number, door: number, opening: number): number;
  pk_set_update_count(set: Pointer): number;
  pk_set_mix_page(rows: Pointer, set: Pointer, bake: number, page: number, what: number, scale: number, since: number, texels: Pointer): void;
  pk_set_mix_vertices(set: Pointer, bake: number, surface: number, primitive: number, what: number, values: Pointer, capacity: number): number;
  pk_set_shadowmask(mask: Pointer, set: Pointer, position: Pointer, normal: Pointer): void;
  pk_set_update(set: Pointer, frame: Pointer): number;
  pk_set_get_slot(slot: Pointer, set: Pointer, number: number): void;
  pk_set_list_probes(set: Pointer, flags: number, ids: Pointer, capacity: number): number;
  pk_set_get_probe_state(set: Pointer, probe: number, state: Pointer): number;
  pk_set_row_count(set: Pointer): number;
  pk_set_changed_rows_since(rows: Pointer, set: Pointer, since: number, from: number): void;
  pk_set_copy_rows(set: Pointer, rows: Pointer, destination: Pointer): number;
  pk_set_irradiance(light: Pointer, set: Pointer, position: Pointer, normal: Pointer): void;
  pk_set_radiance(light: Pointer, set: Pointer, position: Pointer, direction: Pointer, roughness: number): void;
  web_list_files(index: Pointer, size: number, names: Pointer): number;
  web_unfold_cube(cube: Pointer, side: number, tile: Pointer): void;
}

// WASI's EBADF. The C library asks for folders as it starts, and there are none.
const noSuchFile = 8;

let compiled: Promise<WebAssembly.Module> | undefined;

// A C struct in the runtime's memory. The compiler gave its layout.
class Struct<Name extends StructName> {
  constructor(private readonly runtime: Runtime, private readonly name: Name, readonly at: Pointer) {}

  // Of an integer or a pointer.
  word(field: Field<Name>): number {
    return this.runtime.word(this.placeOf(field));
  }

  set(words: Partial<Record<Field<Name>, number>>): this {
    for (const [field, word] of Object.entries(words)) this.runtime.words(this.placeOf(field), 1)[0] = word as number;
    return this;
  }

  // A view, good until the next call or block.
  floats(field: Field<Name>, count: number): Float32Array {
    return this.runtime.floats(this.placeOf(field), count);
  }

  // The one that is `index` further on in an array.
  item(index: number): Struct<Name> {
    return new Struct(this.runtime, this.name, this.at + index * layouts[this.name].bytes);
  }

  private placeOf(field: string): Pointer {
    return this.at + (layouts[this.name].offsets as Record<string, number>)[field];
  }
}

// One for each bake, so that the garbage collector frees its memory.
export class Runtime {
  private blocks: Pointer[] = [];

  private constructor(readonly c: Functions) {}

  static async start(): Promise<Runtime> {
    compiled ??= WebAssembly.compile(Uint8Array.from(atob(wasm), (character) => character.charCodeAt(0)));
    const system = new Proxy({}, {get: () => () => noSuchFile});
    const {exports} = await WebAssembly.instantiate(await compiled, {wasi_snapshot_preview1: system});
    const runtime = new Runtime(exports as unknown as Functions);
    runtime.c._initialize();
    return runtime;
  }

  // The blocks that `work` makes are freed after it.
  scoped<Result>(work: () => Result): Result {
    const first = this.blocks.length;
    try {
      return work();
    } finally {
      for (const block of this.blocks.splice(first)) this.c.free(block);
    }
  }

  // No scope frees it.
  lastingBlock(size: number): Pointer {
    const block = this.c.malloc(size);
    if (!block) throw new RangeError('probekiln: out of memory');
    return block;
  }

  block(size: number, data?: Uint8Array): Pointer {
    const block = this.lastingBlock(size);
    this.blocks.push(block);
    new Uint8Array(this.c.memory.buffer, block, size).fill(0).set(data ?? []);
    return block;
  }

  copy(data: ArrayBufferView): Pointer {
    return this.block(data.byteLength, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  }

  // A block of zeros, but for the first one's struct_size.
  struct<Name extends StructName>(name: Name, count = 1): Struct<Name> {
    const {bytes, offsets} = layouts[name], at = this.block(count * bytes);
    if ('struct_size' in offsets) this.words(at + offsets.struct_size, 1)[0] = bytes;
    return this.structAt(name, at);
  }

  structAt<Name extends StructName>(name: Name, at: Pointer): Struct<Name> {
    return new Struct(this, name, at);
  }

  string(text: string): Pointer {
    return this.copy(new TextEncoder().encode(`${text}\0`));
  }

  // These views are good until the next call or block.
  words(at: Pointer, count: number): Uint32Array {
    return new Uint32Array(this.c.memory.buffer, at, count);
  }

  floats(at: Pointer, count: number): Float32Array {
    return new Float32Array(this.c.memory.buffer, at, count);
  }

  bytes(at: Pointer, count: number): Uint8Array {
    return new Uint8Array(this.c.memory.buffer, at, count);
  }

  halves(at: Pointer, count: number): Uint16Array {
    return new Uint16Array(this.c.memory.buffer, at, count);
  }

  word(at: Pointer, index = 0): number {
    return this.words(at, index + 1)[index];
  }

  text(at: Pointer): string {
    const bytes = new Uint8Array(this.c.memory.buffer, at);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  check(result: number, subject: string): void {
    if (result !== 0) throw new Error(`${subject}: ${this.text(this.c.pk_result_text(result))}`);
  }
}
