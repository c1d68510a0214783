/* probekiln runtime: loads a bake, and samples and blends its light.
 *
 * A pk_bake is one level's light, and is enough for a tool or a small game. A pk_set joins any number of
 * bakes with the game's own probes and lights, and feeds the shaders in the folder `shaders`.
 *
 * Space    Right-handed, +Y up, in the level's units. Colours are linear Rec. 709.
 * Units    A uniform radiance of 1 gives an irradiance of pi. A matte surface shows
 *          albedo / pi * irradiance.
 * Threads  Every function that takes a const pointer may be called from many threads at once, and
 *          allocates nothing. One that takes a set without const needs that set to itself. A bake never
 *          changes, so it may be loaded on one thread and used on others.
 * Structs  One that starts with `struct_size` may grow in a later version. Zero it, then set
 *          `struct_size` to its sizeof. A zero field means the default.
 * Errors   Functions that can fail return a pk_result. Nothing prints, throws or aborts. Directions need
 *          not be of unit length, and a NaN position counts as outside every volume.
 */
#ifndef PROBEKILN_H
#define PROBEKILN_H

#include <stddef.h>
#include <stdint.h>

/* Define this to export the functions from a shared library, or to import them. */
#ifndef PK_API
#define PK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are permanent. */
typedef enum pk_result {
  PK_OK = 0,
  PK_ERROR_ARGUMENT = 1,     /* A null pointer, an unknown id, a bad number or too small a struct_size. */
  PK_ERROR_MEMORY = 2,       /* The allocator returned null. */
  PK_ERROR_NOT_FOUND = 3,    /* A file is missing. */
  PK_ERROR_READ = 4,         /* A file is there but could not be read. */
  PK_ERROR_DAMAGED = 5,      /* A file is truncated, altered, or from another bake. */
  PK_ERROR_NEWER_FORMAT = 6, /* A later version of probekiln wrote the file. */
  PK_RESULT_FORCE_32_BITS = 0x7fffffff
} pk_result;

/* A short English description. Never null. */
PK_API const char* pk_result_text(pk_result result);

typedef struct pk_vec3 {
  float x, y, z;
} pk_vec3;

typedef struct pk_quat {
  float x, y, z, w;
} pk_quat;

typedef struct pk_rgb {
  float r, g, b;
} pk_rgb;

/* Orthonormal radiance coefficients in world axes, in the order 1, y, z, x, xy, yz, 3zz-1, xz, xx-yy. */
typedef struct pk_sh9 {
  pk_rgb coefficients[9];
} pk_sh9;

/* The irradiance on a surface that faces `normal`. Never negative. */
PK_API pk_rgb pk_sh9_irradiance(const pk_sh9* sh, pk_vec3 normal);

/* ---- Loading ---------------------------------------------------------------------------------------- */

typedef struct pk_bake pk_bake;

/* Set both functions, or neither for malloc and free. Blocks must be aligned as malloc's are. */
typedef struct pk_allocator {
  void* (*allocate)(void* user, size_t size);
  void (*release)(void* user, void* block);
  void* user;
} pk_allocator;

typedef struct pk_memory_file {
  const char* name;
  const void* data;
  size_t size;
} pk_memory_file;

/* Sets *size to the size of the file `name` and, if that is at most `capacity`, copies the file to
 * `destination`. A capacity of 0 asks for the size alone. Returns PK_ERROR_NOT_FOUND for a missing file. */
typedef pk_result (*pk_read_function)(void* user, const char* name, void* destination, size_t capacity,
                                      size_t* size);

/* Give exactly one source: `folder`, `files` or `read`. Nothing here is used after the load returns, but
 * for the `data` of files that are borrowed. */
typedef struct pk_load_desc {
  size_t struct_size;
  const char* folder; /* UTF-8. */
  const pk_memory_file* files;
  size_t file_count;
  pk_read_function read;
  void* read_user;
  pk_allocator allocator;
  char* failed_file; /* Optional. After a failure it holds the name of the file at fault. */
  size_t failed_file_capacity;
  /* With `files`: their data is used in place, and must stay as it is until the bake is freed. It is only
   * read. Data whose address is not a multiple of 4 is still copied. */
  int borrow_files;
} pk_load_desc;

/* Reads probes.index and the files that it names, and checks every byte. On failure *bake is null. */
PK_API pk_result pk_bake_load(const pk_load_desc* desc, pk_bake** bake);
PK_API void pk_bake_free(pk_bake* bake);

/* The same in steps of one file, for a loading screen. What `desc` points to must outlast the loader. Call
 * pk_loader_step until *progress is 1 or it fails. pk_loader_finish takes any steps that are left, and
 * frees the loader whatever the result; with a null `bake` it only frees it. */
typedef struct pk_loader pk_loader;
PK_API pk_result pk_loader_begin(const pk_load_desc* desc, pk_loader** loader);
PK_API pk_result pk_loader_step(pk_loader* loader, float* progress);
PK_API pk_result pk_loader_finish(pk_loader* loader, pk_bake** bake);

/* Sets *changed to whether the source now holds another bake. It reads only the index, for which it
 * allocates. To reload, load again and call pk_set_replace_bake. */
PK_API pk_result pk_bake_has_changed(const pk_bake* bake, const pk_load_desc* desc, int* changed);

/* Calls `visit` with the name of each file of a bake, given the bytes of its probes.index. `needed` is 1
 * for those that pk_bake_load reads, which with the index are all that a game has to ship. */
PK_API pk_result pk_index_list_files(const void* index, size_t size,
                                     void (*visit)(void* user, const char* name, int needed), void* user);

/* ---- Lighting --------------------------------------------------------------------------------------- */

/* The grids blended over the sky at a point in the air. Only probes on the point's own side of a wall
 * count. */
PK_API pk_sh9 pk_bake_sh9(const pk_bake* bake, pk_vec3 position);

/* The same for a point on a surface. `normal` says which side of it is meant, so give the mesh's own
 * normal rather than one from a normal map. */
PK_API pk_sh9 pk_bake_surface_sh9(const pk_bake* bake, pk_vec3 position, pk_vec3 normal);

/* The diffuse light on a surface at `position` that faces `normal`. */
PK_API pk_rgb pk_bake_irradiance(const pk_bake* bake, pk_vec3 position, pk_vec3 normal);

/* The same with the mesh's own normal apart from the one that is shaded. `face_normal` is zero for a point in
 * the air, such as on a character. Unlike the SH9 functions, these two keep a sun's light sharp. */
PK_API pk_rgb pk_bake_shaded_irradiance(const pk_bake* bake, pk_vec3 position, pk_vec3 face_normal,
                                        pk_vec3 normal);

typedef struct pk_point {
  pk_vec3 position;
  pk_vec3 face_normal;
  pk_vec3 normal;
} pk_point;

/* The same for each of `count` points. */
PK_API void pk_bake_irradiances(const pk_bake* bake, const pk_point* points, size_t count, pk_rgb* light);

/* The light that arrives at `position` from `direction`, prefiltered for a perceptual roughness from 0 to
 * 1: reflection probes, box-projected and blended over the sky. */
PK_API pk_rgb pk_bake_radiance(const pk_bake* bake, pk_vec3 position, pk_vec3 direction, float roughness);

#define PK_SKY UINT32_MAX /* Stands for the sky wherever the index of a reflection probe is taken. */

typedef struct pk_probe_weight {
  uint32_t probe;
  float weight;
} pk_probe_weight;

/* The reflection probes that have weight at a point, highest priority first and the sky last. The weights
 * sum to 1. Writes at most `capacity` and returns how many there are. */
PK_API size_t pk_bake_probe_weights(const pk_bake* bake, pk_vec3 position, pk_probe_weight* weights,
                                    size_t capacity);

/* The direction in which to sample one probe's cube for a ray from `position` along `direction`. */
PK_API pk_vec3 pk_bake_project(const pk_bake* bake, uint32_t probe, pk_vec3 position, pk_vec3 direction);

/* ---- What a bake holds. Pointers stay good until the bake is freed. --------------------------------- */

typedef struct pk_grid pk_grid;
typedef struct pk_cube pk_cube;

enum { PK_SHAPE_BOX = 0, PK_SHAPE_SPHERE = 1 };

/* Where a probe or a grid applies: weight 1 inside the shape, falling to 0 at `margin` beyond it. */
typedef struct pk_volume {
  uint32_t shape;
  int32_t priority;
  pk_vec3 center;
  pk_vec3 half_size; /* A sphere has its radius in all three. */
  pk_quat rotation;
  float margin[6]; /* -X +X -Y +Y -Z +Z. A sphere has its margin in all six. */
} pk_volume;

typedef struct pk_probe_info {
  size_t struct_size;
  const char* name;
  pk_vec3 position;
  pk_volume volume; /* Zero for the sky. */
  int box_projection;
  pk_volume projection_box;
  pk_sh9 sh;           /* Of the cube's sharp level, deringed. */
  const pk_cube* cube; /* Null when the bake has no KTX file. Such a probe takes no weight. */
} pk_probe_info;

PK_API uint32_t pk_bake_probe_count(const pk_bake* bake); /* The sky is not counted. */
PK_API pk_result pk_bake_probe_info(const pk_bake* bake, uint32_t probe, pk_probe_info* info);

PK_API uint32_t pk_bake_grid_count(const pk_bake* bake);
PK_API const pk_grid* pk_bake_grid(const pk_bake* bake, uint32_t grid); /* Null when out of range. */
PK_API const char* pk_bake_grid_name(const pk_bake* bake, uint32_t grid);

/* The light groups that pk_set_tint_group can change. A bake without any has none, not even "default". */
PK_API uint32_t pk_bake_group_count(const pk_bake* bake);
PK_API const char* pk_bake_group_name(const pk_bake* bake, uint32_t group);

/* ---- One grid --------------------------------------------------------------------------------------- */

/* Loads the bytes of one .sh9 file. `allocator` may be null. */
PK_API pk_result pk_grid_load(const void* data, size_t size, const pk_allocator* allocator, pk_grid** grid);
PK_API void pk_grid_free(pk_grid* grid); /* Only for a grid from pk_grid_load. */

/* Probe (i, j, k) stands at origin + volume.rotation * (spacing * (i, j, k)). Its index is
 * i + counts[0] * (j + counts[1] * k). */
typedef struct pk_grid_info {
  size_t struct_size;
  pk_vec3 origin;
  pk_vec3 spacing;
  uint32_t counts[3];
  pk_volume volume;
  uint32_t probe_count; /* Fewer than the cells in a sparse grid. */
} pk_grid_info;

typedef struct pk_grid_probe {
  size_t struct_size;
  pk_vec3 position;
  int valid; /* 1 if its light was traced at or near `position`; 0 if filled in from its neighbours. */
  pk_sh9 sh;
  int present; /* 0 for a cell that a sparse grid leaves out. Then `valid` and `sh` are zero. */
  int moved;   /* 1 if it was traced a little way from `position`, which is in or on a solid. */
} pk_grid_probe;

PK_API pk_result pk_grid_get_info(const pk_grid* grid, pk_grid_info* info);
PK_API pk_result pk_grid_get_probe(const pk_grid* grid, uint32_t index, pk_grid_probe* probe);

/* ---- One cube --------------------------------------------------------------------------------------- */

/* Loads the bytes of one .ktx2 or .ktx file that probekiln wrote. `allocator` may be null. */
PK_API pk_result pk_cube_load(const void* data, size_t size, const pk_allocator* allocator, pk_cube** cube);
PK_API void pk_cube_free(pk_cube* cube); /* Only for one from pk_cube_load or pk_cube_create. */

enum { PK_FLIP_NONE = 0, PK_FLIP_X = 1, PK_FLIP_Z = 2 };
enum { PK_CURVE_QUADRATIC = 0, PK_CURVE_LINEAR = 1 };
enum { PK_TEXELS_RGBA16F = 0, PK_TEXELS_R11G11B10 = 1, PK_TEXELS_RGB9E5 = 2, PK_TEXELS_BC6H = 3 };

typedef struct pk_cube_info {
  size_t struct_size;
  uint32_t resolution;
  uint32_t level_count;
  float scale;    /* Stored texels times this are radiance. */
  uint32_t flip;  /* The axis of a world direction to negate before sampling the stored texels. */
  uint32_t curve; /* Roughness r is at level (level_count - 1) * r * (2 - r), or * r when linear. */
  uint32_t texels;
} pk_cube_info;

PK_API pk_result pk_cube_get_info(const pk_cube* cube, pk_cube_info* info);

/* Radiance from a world direction, filtered across faces and levels as a GPU does. */
PK_API pk_rgb pk_cube_radiance(const pk_cube* cube, pk_vec3 direction, float roughness);

/* Copies prefiltered texels, finite and not negative: the levels from sharp to rough, each laid out
 * as in pk_texture. A `scale` of 0 means 1. BC6H blocks must be of the modes with one region. */
PK_API pk_result pk_cube_create(const pk_cube_info* info, const void* texels, size_t size,
                                const pk_allocator* allocator, pk_cube** cube);

#define PK_MAX_LEVELS 13

/* A level is its faces +X -X +Y -Y +Z -Z, each in rows from the top, with no padding. For BC6H the rows
 * are of blocks, and `gl_format` and `gl_type` are 0. */
typedef struct pk_texture {
  size_t struct_size;
  const void* data;
  uint32_t resolution;
  uint32_t level_count;
  uint32_t vk_format;
  uint32_t dxgi_format;
  uint32_t gl_internal_format;
  uint32_t gl_format;
  uint32_t gl_type;
  size_t level_offsets[PK_MAX_LEVELS]; /* From `data`, in bytes. */
  size_t level_sizes[PK_MAX_LEVELS];   /* Of all six faces. */
} pk_texture;

PK_API pk_result pk_cube_get_texture(const pk_cube* cube, pk_texture* texture);

/* Fills size x size RG16F texels with the split-sum table of GGX: n.v runs across and roughness down, from 0
 * to 1. A surface reflects f0 * R + G of its reflection. A size of 32 is enough. */
PK_API void pk_brdf_table(uint32_t size, uint16_t* texels);

/* ---- Lightmaps -------------------------------------------------------------------------------------- */

#define PK_NO_PAGE UINT32_MAX

enum {
  PK_SURFACE_USE_PROBES = 1, /* The bake file asks that it be lit by probes, though its light is here too. */
  PK_SURFACE_IRRADIANCE = 2, /* RGB is irradiance. Without this it is 0. */
  PK_SURFACE_OCCLUSION = 4,  /* Alpha is ambient occlusion, 1 in the open. Without this it is 1. */
  PK_SURFACE_UNWRAPPED = 8   /* Its UVs are those of pk_bake_unwrap, and uv_set numbers that unwrap. */
};

/* The light on one node of the level. A node that has no entry is lit by probes. */
typedef struct pk_surface_info {
  size_t struct_size;
  const char* name; /* Perhaps empty, and cut to 199 bytes. */
  uint32_t node;    /* Its index in the glTF file. Entries rise by node, and then by copy. */
  uint32_t copy;    /* Of a node that draws many with EXT_mesh_gpu_instancing. */
  uint32_t flags;
  uint32_t page;   /* For the primitives that have no vertex light. PK_NO_PAGE if all have. */
  uint32_t uv_set; /* Sample the page at TEXCOORD_n * scale + offset, bilinearly. */
  float scale[2];
  float offset[2];
} pk_surface_info;

PK_API uint32_t pk_bake_surface_count(const pk_bake* bake);
PK_API pk_result pk_bake_surface_info(const pk_bake* bake, uint32_t surface, pk_surface_info* info);

/* Four floats, as in a texel, for each vertex of one of the mesh's primitives, up to the last that a triangle
 * uses. Null if there are none. */
PK_API const float* pk_bake_vertex_light(const pk_bake* bake, uint32_t surface, uint32_t primitive,
                                         size_t* count);

typedef struct pk_unwrapped_vertex {
  uint32_t source; /* The primitive's own vertex that it is a copy of. */
  float uv[2];
} pk_unwrapped_vertex;

/* A primitive with the lightmap UVs that the bake made for it: new vertices, and its triangles in their
 * order. */
typedef struct pk_unwrap {
  size_t struct_size;
  const pk_unwrapped_vertex* vertices;
  size_t vertex_count;
  const uint32_t* indices; /* Three for each triangle. */
  size_t index_count;
} pk_unwrap;

/* PK_ERROR_NOT_FOUND if the primitive keeps its own vertices. */
PK_API pk_result pk_bake_unwrap(const pk_bake* bake, uint32_t surface, uint32_t primitive, pk_unwrap* unwrap);

/* The irradiance at a lightmap UV, before its scale and offset. `normal` is in the bake's axes, and may come
 * from a normal map. Zero stands for the mesh's own. */
PK_API pk_rgb pk_bake_lightmap(const pk_bake* bake, uint32_t surface, float u, float v, pk_vec3 normal);

/* Pages are squares of one size, with one face and up to two levels. RGB times *scale is irradiance. */
PK_API uint32_t pk_bake_page_count(const pk_bake* bake);
PK_API pk_result pk_bake_page_texture(const pk_bake* bake, uint32_t page, pk_texture* texture, float* scale);

/* For normal maps, and the shaders' pk_lightmap. PK_ERROR_NOT_FOUND if the page has none. */
PK_API pk_result pk_bake_page_slopes(const pk_bake* bake, uint32_t page, pk_texture* texture);

/* One light group's part of a page, or of the vertex light. The parts add up to the whole, and share its
 * slopes. PK_ERROR_NOT_FOUND or null if the bake has no such group. */
PK_API pk_result pk_bake_group_page(const pk_bake* bake, const char* group, uint32_t page,
                                    pk_texture* texture, float* scale);
PK_API const float* pk_bake_group_vertex_light(const pk_bake* bake, const char* group, uint32_t surface,
                                               uint32_t primitive, size_t* count);

/* ---- Doors and the shadowmask ----------------------------------------------------------------------- */

/* The pk_bake functions give the light with every door shut. A set can open them. */
typedef struct pk_door_info {
  size_t struct_size;
  const char* name; /* Cut to 199 bytes. */
  uint32_t node;    /* Its index in the glTF file. */
} pk_door_info;

PK_API uint32_t pk_bake_door_count(const pk_bake* bake);
PK_API pk_result pk_bake_door_info(const pk_bake* bake, uint32_t door, pk_door_info* info);

/* A lamp that the game draws, and whose shadows are in the shadowmask. Multiply its light by that channel
 * inside the box, and by 0 outside it, where the channel may be another lamp's. In the bake's space. */
typedef struct pk_lamp_info {
  size_t struct_size;
  const char* name; /* Perhaps empty, and cut to 199 bytes. */
  uint32_t channel; /* From 0 to 3. */
  pk_vec3 position;
  pk_vec3 direction;
  pk_vec3 low; /* A directional lamp's box is from -1e9 to 1e9. */
  pk_vec3 high;
} pk_lamp_info;

PK_API uint32_t pk_bake_lamp_count(const pk_bake* bake);
PK_API pk_result pk_bake_lamp_info(const pk_bake* bake, uint32_t lamp, pk_lamp_info* info);

/* ---- A set: bakes that come and go ------------------------------------------------------------------ */

/* Changes to bakes and probes show in sampling at once. Tints, doors, moving lights, slots and the GPU's data
 * follow at the next pk_set_update. A call that fails changes nothing. */
typedef struct pk_set pk_set;

typedef uint32_t pk_id; /* Of a bake, a probe or a light in one set. Never 0, and never used again. */

/* Also for pk_slots_create. */
typedef struct pk_set_desc {
  size_t struct_size;
  pk_allocator allocator;
  uint32_t slot_count; /* Cubes that the renderer can hold, besides two skies. 8 by default, 256 at most. */
  float fade_seconds;  /* For a slot to fade in or out. 0.5 by default. */
  float hysteresis;    /* How much more important a newcomer must be to take a slot. 0.25 by default. */
} pk_set_desc;

PK_API pk_result pk_set_create(const pk_set_desc* desc, pk_set** set); /* `desc` may be null. */
PK_API void pk_set_free(pk_set* set);

/* From a bake's space to the world. Throughout, a rotation of all zeros means none. */
typedef struct pk_placement {
  pk_vec3 position;
  pk_quat rotation;
} pk_placement;

/* The set borrows the bake until it is removed or replaced. One bake may be added many times. `placement`
 * and `id` may be null. */
PK_API pk_result pk_set_add_bake(pk_set* set, const pk_bake* bake, const pk_placement* placement, pk_id* id);
PK_API pk_result pk_set_remove_bake(pk_set* set, pk_id bake);
PK_API pk_result pk_set_place_bake(pk_set* set, pk_id bake, const pk_placement* placement);

/* Scales the weight of its grids and probes, from 0 to 1. To crossfade two bakes, give them t and 1 - t. They
 * must give a place the same priority, or what ranks below shows through half way. */
PK_API pk_result pk_set_weigh_bake(pk_set* set, pk_id bake, float weight);

/* Probes whose names remain keep their ids, flags and slots. Other changes to them are dropped. */
PK_API pk_result pk_set_replace_bake(pk_set* set, pk_id bake, const pk_bake* replacement);

/* Each bake brings a probe named "sky". The world's sky is `mix` of the way from `first` to `second`. If
 * either is 0, is gone or has no light yet, the sky of the earliest bake stands in for it. */
PK_API pk_result pk_set_choose_sky(pk_set* set, pk_id first, pk_id second, float mix);

/* ---- A set's reflection probes ---------------------------------------------------------------------- */

enum {
  PK_PROBE_OFF = 1,
  PK_PROBE_BOX_PROJECTION = 2,
  PK_PROBE_DIRTY = 4,        /* The engine should capture it. pk_set_capture clears this. */
  PK_PROBE_ALWAYS_DIRTY = 8, /* Likewise, but it stays. */
  PK_PROBE_SKY = 16          /* It has no place, and is never off. This flag cannot be changed. */
};

/* In the space of the probe's bake, or in the world's if it has none. */
typedef struct pk_probe_desc {
  size_t struct_size;
  uint32_t flags;
  pk_vec3 position;
  pk_volume volume;
  pk_volume projection_box; /* With no size, it is `volume`. */
} pk_probe_desc;

/* The probe takes no weight until it has a capture, and starts dirty. The name is copied. */
PK_API pk_result pk_set_add_probe(pk_set* set, const char* name, const pk_probe_desc* desc, pk_id* id);
PK_API pk_result pk_set_remove_probe(pk_set* set, pk_id probe);
PK_API pk_result pk_set_get_probe_desc(const pk_set* set, pk_id probe, pk_probe_desc* desc);
PK_API pk_result pk_set_change_probe(pk_set* set, pk_id probe, const pk_probe_desc* desc);

/* The first of that name in a bake, or in the whole set if `bake` is 0. Returns 0 if there is none. */
PK_API pk_id pk_set_find_probe(const pk_set* set, pk_id bake, const char* name);

/* Those that have any of `flags`, or all of them for 0. Writes at most `capacity`, and returns the count. */
PK_API size_t pk_set_list_probes(const pk_set* set, uint32_t flags, pk_id* probes, size_t capacity);

/* Its pointers are good until the set next changes. */
typedef struct pk_probe_state {
  size_t struct_size;
  const char* name;
  pk_id bake;       /* 0 for one that the game added. */
  int baked;        /* It has a cube, from its bake or from a capture. */
  pk_vec3 position; /* In the world, as are the next two. */
  pk_volume volume;
  pk_sh9 sh;
  const pk_cube* cube; /* Null if it is not baked, or is only on the GPU. */
} pk_probe_state;

PK_API pk_result pk_set_get_probe_state(const pk_set* set, pk_id probe, pk_probe_state* state);

/* Light that the engine captured, in world axes. What is left zero stays as it was. */
typedef struct pk_capture {
  size_t struct_size;
  const pk_cube* cube; /* Borrowed until it is replaced, or its probe is removed. */
  const pk_sh9* sh;    /* Copied. Without one, reflections of a new probe are not occluded by the grid. */
  uint32_t gpu_levels; /* Instead of `cube`: the levels of one that the engine keeps on the GPU, filtered by
                          pk_prefilter. The CPU then reflects the SH. */
} pk_capture;

/* For a probe or a sky. A null `capture` goes back to what was baked. */
PK_API pk_result pk_set_capture(pk_set* set, pk_id probe, const pk_capture* capture);

/* ---- A set's changing light ------------------------------------------------------------------------- */

/* Multiplies a light group in every bake. Any name is accepted, since its bake may come later. */
PK_API pk_result pk_set_tint_group(pk_set* set, const char* group, pk_rgb tint);

/* From 0 for shut, as every door starts, to 1. A bake that is replaced keeps its openings, by number. */
PK_API pk_result pk_set_open_door(pk_set* set, pk_id bake, uint32_t door, float opening);

/* A light that is added to the grid probes near it. The walls that they know of stop it. Both kinds are
 * multiplied by (1 - (distance / range)^2)^2. */
enum {
  PK_LIGHT_AMBIENT = 0, /* The same radiance from all around. */
  PK_LIGHT_POINT = 1    /* A point light, in candela, blurred enough to be nowhere negative. */
};

typedef struct pk_light_desc {
  size_t struct_size;
  uint32_t kind;
  pk_vec3 position;
  pk_rgb intensity;
  float range;
  float step; /* Probes follow it once it has moved this far. A change of intensity counts at once. */
} pk_light_desc;

PK_API pk_result pk_set_add_light(pk_set* set, const pk_light_desc* desc, pk_id* id);
PK_API pk_result pk_set_change_light(pk_set* set, pk_id light, const pk_light_desc* desc);
PK_API pk_result pk_set_remove_light(pk_set* set, pk_id light);

/* ---- Sampling a set --------------------------------------------------------------------------------- */

/* As for a bake. The CPU blends every probe, with a slot or without. */
PK_API pk_sh9 pk_set_sh9(const pk_set* set, pk_vec3 position);
PK_API pk_sh9 pk_set_surface_sh9(const pk_set* set, pk_vec3 position, pk_vec3 normal);
PK_API pk_rgb pk_set_irradiance(const pk_set* set, pk_vec3 position, pk_vec3 normal);
PK_API pk_rgb pk_set_shaded_irradiance(const pk_set* set, pk_vec3 position, pk_vec3 face_normal,
                                       pk_vec3 normal);
PK_API void pk_set_irradiances(const pk_set* set, const pk_point* points, size_t count, pk_rgb* light);

/* As pk_bake_lightmap, with the set's tints and doors, and a normal in the world. */
PK_API pk_rgb pk_set_lightmap(const pk_set* set, pk_id bake, uint32_t surface, float u, float v,
                              pk_vec3 normal);
PK_API pk_rgb pk_set_radiance(const pk_set* set, pk_vec3 position, pk_vec3 direction, float roughness);
PK_API size_t pk_set_probe_weights(const pk_set* set, pk_vec3 position, pk_probe_weight* weights,
                                   size_t capacity); /* `probe` is an id, or PK_SKY. */

/* What a surface reflects toward the viewer, before its BRDF term. Each cube is darkened as far as the grids
 * have less light from that way than it saw, and all by `ambient_occlusion`, which is 1 in the open. */
PK_API pk_rgb pk_set_reflection(const pk_set* set, pk_vec3 position, pk_vec3 normal, pk_vec3 to_viewer,
                                float roughness, float ambient_occlusion);

/* How much of each channel's lamp reaches a point, from 0 to 1, as the grids have it since the last update.
 * It is 1 where they have no shadowmask. `face_normal` is zero for a point in the air. */
typedef struct pk_shadowmask {
  float channels[4];
} pk_shadowmask;

PK_API pk_shadowmask pk_set_shadowmask(const pk_set* set, pk_vec3 position, pk_vec3 face_normal);

/* For a renderer that lights a whole object at once. The two weights sum to 1, the greater first, and a
 * probe's falls to 0 before another takes its place, except at a point where the best three tie. */
typedef struct pk_object_light {
  size_t struct_size;
  pk_sh9 sh;
  pk_probe_weight cubes[2];
} pk_object_light;

PK_API pk_result pk_set_object_light(const pk_set* set, pk_vec3 position, pk_object_light* light);

/* ---- Slots: a few places, shared out without pops --------------------------------------------------- */

/* A set has its own. Use these for anything else, such as shadow maps. */
typedef struct pk_slots pk_slots;

typedef struct pk_claim {
  uint32_t id;      /* Not 0. */
  float importance; /* With none, it keeps a slot only until another wants it. */
} pk_claim;

typedef struct pk_slot {
  uint32_t id;      /* 0 while it is free. */
  float fade;       /* From 0 to 1. It is 0 whenever the id changes. */
  int needs_upload; /* The last update gave it a new owner or, in a set, its owner a new cube. */
} pk_slot;

/* As a time step, this ends every fade at once: for the first frame, or a cut. */
#define PK_SETTLE (-1.0f)

PK_API pk_result pk_slots_create(const pk_set_desc* desc, pk_slots** slots);
PK_API void pk_slots_free(pk_slots* slots);

/* An owner that is outdone fades out up to four times as fast, the more so the more important the newcomer.
 * No update moves a fade by more than a quarter. An owner that is not among the claims fades out too. */
PK_API pk_result pk_slots_update(pk_slots* slots, const pk_claim* claims, size_t count, float seconds);
PK_API pk_slot pk_slots_get(const pk_slots* slots, uint32_t slot);

/* ---- Each frame ------------------------------------------------------------------------------------- */

typedef struct pk_view {
  pk_vec3 eye;
  pk_vec3 forward;
  float field_of_view;
} pk_view;

typedef struct pk_frame {
  size_t struct_size;
  float seconds; /* Since the last update, or PK_SETTLE. */
  pk_vec3 eye;
  pk_vec3 forward;     /* With none, every direction counts alike. */
  float field_of_view; /* From corner to corner, in radians. A right angle by default. */
  /* Further cameras that share the slots, as in a split screen. A probe counts as in the view that needs it
   * most. */
  const pk_view* other_views;
  size_t other_view_count;
} pk_frame;

/* Applies tints and lights, and gives the slots to the probes that cover most of the view. It allocates only
 * after something was added, removed, moved, switched, or first tinted or opened. Afterwards, upload what the
 * next functions report. */
PK_API pk_result pk_set_update(pk_set* set, const pk_frame* frame);

/* The shaders call a slot's cube by the slot's number. Two more, after the last, hold the skies. An id here
 * may be of a probe that is gone, and fading out. */
PK_API pk_slot pk_set_get_slot(const pk_set* set, uint32_t slot);

/* Everything else that the shaders read is one array of four 32-bit words an element: a std430 buffer of
 * uvec4, or an unsigned integer texture PK_ROW_TEXELS wide. */
#define PK_ROW_TEXELS 1024
#define PK_ROW_BYTES 16384
#define PK_ROW_VK_FORMAT 107             /* VK_FORMAT_R32G32B32A32_UINT */
#define PK_ROW_DXGI_FORMAT 3             /* DXGI_FORMAT_R32G32B32A32_UINT */
#define PK_ROW_GL_INTERNAL_FORMAT 0x8d70 /* GL_RGBA32UI, from GL_RGBA_INTEGER and GL_UNSIGNED_INT */

typedef struct pk_rows {
  uint32_t first;
  uint32_t count;
} pk_rows;

PK_API uint32_t pk_set_row_count(const pk_set* set);

/* The next run of rows, from row `from` on, that the last update changed. Its count is 0 at the end. */
PK_API pk_rows pk_set_changed_rows(const pk_set* set, uint32_t from);

/* How many updates there have been. Keep it with each copy of the rows, as for frames in flight. */
PK_API uint32_t pk_set_update_count(const pk_set* set);

/* As pk_set_changed_rows, for all the updates since the count was `update_count`. 0 gives every row. */
PK_API pk_rows pk_set_changed_rows_since(const pk_set* set, uint32_t update_count, uint32_t from);

/* Writes rows.count * PK_ROW_BYTES bytes. */
PK_API pk_result pk_set_copy_rows(const pk_set* set, pk_rows rows, void* destination);

/* ---- Lightmaps that follow a set -------------------------------------------------------------------- */

enum {
  PK_MIX_LIGHT = 0,     /* RGBA16F. RGB times `scale` is irradiance, and alpha is occlusion. */
  PK_MIX_SHADOWMASK = 1 /* RGBA8, not sRGB: a channel each. */
};

/* Brings your copy of a page's first level up to date with the set's tints and doors, and returns the rows of
 * texels to upload. `update_count` is pk_set_update_count as it was when you last did this, or 0 to write
 * every texel. For `scale`, that of pk_bake_page_texture times your greatest tint leaves room for all the
 * light. The second level is the mean of each four texels. After pk_set_replace_bake every texel is written,
 * so first size your copy for the new page. */
PK_API pk_rows pk_set_mix_page(const pk_set* set, pk_id bake, uint32_t page, uint32_t what, float scale,
                               uint32_t update_count, void* texels);

/* Likewise for pk_bake_vertex_light. Writes four floats for at most `capacity` vertices, and returns how many
 * there are. */
PK_API size_t pk_set_mix_vertices(const pk_set* set, pk_id bake, uint32_t surface, uint32_t primitive,
                                  uint32_t what, float* values, size_t capacity);

/* ---- Phones: what probekiln_mobile.glsl reads ------------------------------------------------------- */

/* Points along the world's axes. */
typedef struct pk_lattice {
  pk_vec3 origin;
  float spacing;
  uint32_t counts[3];
} pk_lattice;

/* One that covers the set's grids, as finely as is of use, and whose texture any OpenGL ES 3.0 device takes.
 * `most_cells` of 0 means 262,144. */
PK_API pk_result pk_set_fit_lattice(const pk_set* set, uint32_t most_cells, pk_lattice* lattice);

/* Fills a 3D texture of counts[0] by 6 * counts[1] by counts[2] RGB9E5 texels, x fastest. Its six blocks
 * along y, times `scale`, are the irradiance at each point for the normals +X -X +Y -Y +Z -Z. */
PK_API pk_result pk_set_ambient_cubes(const pk_set* set, const pk_lattice* lattice, uint32_t* texels,
                                      float* scale);

#ifdef __cplusplus
}

#include <memory>

/* ---- C++ owners ------------------------------------------------------------------------------------- */

namespace pk {

struct Free {
  void operator()(pk_bake* bake) const { pk_bake_free(bake); }
  void operator()(pk_grid* grid) const { pk_grid_free(grid); }
  void operator()(pk_cube* cube) const { pk_cube_free(cube); }
  void operator()(pk_set* set) const { pk_set_free(set); }
  void operator()(pk_slots* slots) const { pk_slots_free(slots); }
};

using Bake = std::unique_ptr<pk_bake, Free>;
using Grid = std::unique_ptr<pk_grid, Free>;
using Cube = std::unique_ptr<pk_cube, Free>;
using Set = std::unique_ptr<pk_set, Free>;
using Slots = std::unique_ptr<pk_slots, Free>;

/* These are null on failure. */
inline Set make_set(const pk_set_desc* desc = nullptr) {
  pk_set* set = nullptr;
  pk_set_create(desc, &set);
  return Set(set);
}

inline Slots make_slots(const pk_set_desc* desc = nullptr) {
  pk_slots* slots = nullptr;
  pk_slots_create(desc, &slots);
  return Slots(slots);
}

/* Each of these leaves its last argument as it was on failure. */
inline pk_result load(const pk_load_desc& desc, Bake& bake) {
  pk_bake* loaded = nullptr;
  const pk_result result = pk_bake_load(&desc, &loaded);
  if (loaded) bake.reset(loaded);
  return result;
}

inline pk_result load(const char* folder, Bake& bake) {
  pk_load_desc desc{};
  desc.struct_size = sizeof desc;
  desc.folder = folder;
  return load(desc, bake);
}

inline pk_result load(const void* data, size_t size, Grid& grid) {
  pk_grid* loaded = nullptr;
  const pk_result result = pk_grid_load(data, size, nullptr, &loaded);
  if (loaded) grid.reset(loaded);
  return result;
}

inline pk_result load(const void* data, size_t size, Cube& cube) {
  pk_cube* loaded = nullptr;
  const pk_result result = pk_cube_load(data, size, nullptr, &loaded);
  if (loaded) cube.reset(loaded);
  return result;
}

}  // namespace pk
#endif
#endif
