/* Prints the light on the floor of a bake. */
#include <probekiln.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const pk_load_desc desc = {.struct_size = sizeof desc, .folder = argv[argc - 1]};
  const pk_vec3 floor = {0, 0, 0}, up = {0, 1, 0};
  pk_bake* bake = NULL;
  if (pk_bake_load(&desc, &bake) != PK_OK) return 1;
  const pk_rgb light = pk_bake_irradiance(bake, floor, up);
  printf("%g %g %g\n", light.r, light.g, light.b);
  pk_bake_free(bake);
  return 0;
}
