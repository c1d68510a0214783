/* Loads a bake with the runtime library and prints the light at one point. */
#include <probekiln.h>
#include <stdio.h>
#include <stdlib.h>

static int read_number(const char* text, float* number) {
  char* end = NULL;
  *number = strtof(text, &end);
  return end != text && *end == '\0';
}

static void print_light(const pk_bake* bake, pk_vec3 point) {
  static const char* const names[6] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
  static const pk_vec3 axes[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  printf("Light at (%g, %g, %g)\n", point.x, point.y, point.z);
  printf("  facing  %-30s%s\n", "irradiance (R G B)", "reflection at roughness 0.3");
  for (int i = 0; i < 6; ++i) {
    const pk_rgb diffuse = pk_bake_irradiance(bake, point, axes[i]);
    const pk_rgb glossy = pk_bake_radiance(bake, point, axes[i], 0.3F);
    printf("  %-8s%-9.4g %-9.4g %-9.4g %-9.4g %-9.4g %.4g\n", names[i], diffuse.r, diffuse.g, diffuse.b,
           glossy.r, glossy.g, glossy.b);
  }

  pk_probe_weight weights[8];
  const size_t count = pk_bake_probe_weights(bake, point, weights, 8);
  for (size_t i = 0; i < count && i < 8; ++i) {
    pk_probe_info info = {.struct_size = sizeof info};
    if (pk_bake_probe_info(bake, weights[i].probe, &info) == PK_OK) {
      printf("  %.0f%% of the reflection is from \"%s\"\n", 100 * weights[i].weight, info.name);
    }
  }
}

int main(int argc, char** argv) {
  pk_vec3 point;
  if (argc != 5 || !read_number(argv[2], &point.x) || !read_number(argv[3], &point.y) ||
      !read_number(argv[4], &point.z)) {
    fputs("usage: print_light FOLDER X Y Z\n", stderr);
    return 2;
  }

  char failed_file[256];
  const pk_load_desc desc = {.struct_size = sizeof desc,
                             .folder = argv[1],
                             .failed_file = failed_file,
                             .failed_file_capacity = sizeof failed_file};
  pk_bake* bake = NULL;
  const pk_result result = pk_bake_load(&desc, &bake);
  if (result != PK_OK) {
    fprintf(stderr, "%s/%s: %s\n", argv[1], failed_file, pk_result_text(result));
    return 1;
  }
  print_light(bake, point);
  pk_bake_free(bake);
  return 0;
}
