/* probekiln runtime: loads a bake, and samples and blends its light.
 *
 * Space    Right-handed, +Y up, in the level's units. Colours are linear Rec. 709.
 * Units    A uniform radiance of 1 gives an irradiance of pi. A matte surface shows
 *          albedo / pi * irradiance.
 * Threads  A loaded object never changes. Every function that takes a const pointer may be called from
 *          many threads at once, and allocates nothing.
 * Structs  One that starts with `struct_size` may grow in a later version. Zero it, then set
 *          `struct_size` to its sizeof. A zero field means the default.
 * Errors   Functions that can fail return a pk_result. Nothing prints, throws or aborts. Directions need
 *          not be of unit length, and a NaN position counts as outside every volume.
 */
#ifndef PROBEKILN_H
#define PROBEKILN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are permanent. */
typedef enum pk_result {
  PK_OK = 0,
  PK_ERROR_ARGUMENT = 1,     /* A null pointer, an index out of range or a struct_size too small. */
  PK_ERROR_MEMORY = 2,       /* The allocator returned null. */
  PK_ERROR_NOT_FOUND = 3,    /* A file is missing. */
  PK_ERROR_READ = 4,         /* A file is there but could not be read. */
  PK_ERROR_DAMAGED = 5,      /* A file is truncated, altered, or from another bake. */
  PK_ERROR_NEWER_FORMAT = 6, /* A later version of probekiln wrote the file. */
  PK_RESULT_FORCE_32_BITS = 0x7fffffff
} pk_result;

/* A short English description. Never null. */
const char* pk_result_text(pk_result result);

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
pk_rgb pk_sh9_irradiance(const pk_sh9* sh, pk_vec3 normal);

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

/* Give exactly one source: `folder`, `files` or `read`. Nothing here is used after the load returns. */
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
} pk_load_desc;

/* Reads probes.index and the files that it names, and checks every byte. On failure *bake is null. */
pk_result pk_bake_load(const pk_load_desc* desc, pk_bake** bake);
void pk_bake_free(pk_bake* bake);

/* Calls `visit` with the name of each file of a bake, given the bytes of its probes.index. `needed` is 1
 * for those that pk_bake_load reads, which with the index are all that a game has to ship. */
pk_result pk_index_list_files(const void* index, size_t size,
                              void (*visit)(void* user, const char* name, int needed), void* user);

/* ---- Lighting --------------------------------------------------------------------------------------- */

/* The grids blended over the sky at a point in the air. Only probes on the point's own side of a wall
 * count. */
pk_sh9 pk_bake_sh9(const pk_bake* bake, pk_vec3 position);

/* The same for a point on a surface. `normal` says which side of it is meant, so give the mesh's own
 * normal rather than one from a normal map. */
pk_sh9 pk_bake_surface_sh9(const pk_bake* bake, pk_vec3 position, pk_vec3 normal);

/* The diffuse light on a surface at `position` that faces `normal`. */
pk_rgb pk_bake_irradiance(const pk_bake* bake, pk_vec3 position, pk_vec3 normal);

/* The light that arrives at `position` from `direction`, prefiltered for a perceptual roughness from 0 to
 * 1: reflection probes, box-projected and blended over the sky. */
pk_rgb pk_bake_radiance(const pk_bake* bake, pk_vec3 position, pk_vec3 direction, float roughness);

#define PK_SKY UINT32_MAX /* Stands for the sky wherever the index of a reflection probe is taken. */

typedef struct pk_probe_weight {
  uint32_t probe;
  float weight;
} pk_probe_weight;

/* The reflection probes that have weight at a point, highest priority first and the sky last. The weights
 * sum to 1. Writes at most `capacity` and returns how many there are. */
size_t pk_bake_probe_weights(const pk_bake* bake, pk_vec3 position, pk_probe_weight* weights,
                             size_t capacity);

/* The direction in which to sample one probe's cube for a ray from `position` along `direction`. */
pk_vec3 pk_bake_project(const pk_bake* bake, uint32_t probe, pk_vec3 position, pk_vec3 direction);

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

uint32_t pk_bake_probe_count(const pk_bake* bake); /* The sky is not counted. */
pk_result pk_bake_probe_info(const pk_bake* bake, uint32_t probe, pk_probe_info* info);

uint32_t pk_bake_grid_count(const pk_bake* bake);
const pk_grid* pk_bake_grid(const pk_bake* bake, uint32_t grid); /* Null when out of range. */
const char* pk_bake_grid_name(const pk_bake* bake, uint32_t grid);

/* ---- One grid --------------------------------------------------------------------------------------- */

/* Loads the bytes of one .sh9 file. `allocator` may be null. */
pk_result pk_grid_load(const void* data, size_t size, const pk_allocator* allocator, pk_grid** grid);
void pk_grid_free(pk_grid* grid); /* Only for a grid from pk_grid_load. */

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
} pk_grid_probe;

pk_result pk_grid_get_info(const pk_grid* grid, pk_grid_info* info);
pk_result pk_grid_get_probe(const pk_grid* grid, uint32_t index, pk_grid_probe* probe);

/* ---- One cube --------------------------------------------------------------------------------------- */

/* Loads the bytes of one .ktx2 or .ktx file that probekiln wrote. `allocator` may be null. */
pk_result pk_cube_load(const void* data, size_t size, const pk_allocator* allocator, pk_cube** cube);
void pk_cube_free(pk_cube* cube); /* Only for a cube from pk_cube_load. */

enum { PK_FLIP_NONE = 0, PK_FLIP_X = 1, PK_FLIP_Z = 2 };
enum { PK_CURVE_QUADRATIC = 0, PK_CURVE_LINEAR = 1 };

typedef struct pk_cube_info {
  size_t struct_size;
  uint32_t resolution;
  uint32_t level_count;
  float scale;    /* Stored texels times this are radiance. */
  uint32_t flip;  /* The axis of a world direction to negate before sampling the stored texels. */
  uint32_t curve; /* Roughness r is at level (level_count - 1) * r * (2 - r), or * r when linear. */
} pk_cube_info;

pk_result pk_cube_get_info(const pk_cube* cube, pk_cube_info* info);

/* Radiance from a world direction, filtered across faces and levels as a GPU does. */
pk_rgb pk_cube_radiance(const pk_cube* cube, pk_vec3 direction, float roughness);

#ifdef __cplusplus
}

#include <memory>

/* ---- C++ owners ------------------------------------------------------------------------------------- */

namespace pk {

struct Free {
  void operator()(pk_bake* bake) const { pk_bake_free(bake); }
  void operator()(pk_grid* grid) const { pk_grid_free(grid); }
  void operator()(pk_cube* cube) const { pk_cube_free(cube); }
};

using Bake = std::unique_ptr<pk_bake, Free>;
using Grid = std::unique_ptr<pk_grid, Free>;
using Cube = std::unique_ptr<pk_cube, Free>;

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
