/* Carries a lantern through a set for a few frames, and prints the light under it.
 *   light_frames BAKE_FOLDER */
#include <probekiln.h>
#include <stdio.h>

enum { FRAMES_IN_FLIGHT = 2, MOST_ROWS = 256 };

typedef struct Frame {
  uint32_t update_count;
  unsigned char rows[MOST_ROWS][PK_ROW_BYTES]; /* Stands for a mapped buffer. */
} Frame;

static void draw_frame(pk_set* set, Frame* frame, float seconds, pk_vec3 eye) {
  const pk_frame now = {.struct_size = sizeof now, .seconds = seconds, .eye = eye};
  if (pk_set_update(set, &now) != PK_OK || pk_set_row_count(set) > MOST_ROWS) return;
  for (pk_rows rows = pk_set_changed_rows_since(set, frame->update_count, 0); rows.count > 0;
       rows = pk_set_changed_rows_since(set, frame->update_count, rows.first + rows.count))
    pk_set_copy_rows(set, rows, frame->rows[rows.first]);
  frame->update_count = pk_set_update_count(set);
}

static pk_result walk(pk_set* set, const pk_bake* bake) {
  static Frame frames[FRAMES_IN_FLIGHT];
  pk_light_desc lantern = {
      .struct_size = sizeof lantern, .kind = PK_LIGHT_POINT, .intensity = {9, 5, 1}, .range = 4};
  pk_id id = 0;
  pk_result result = pk_set_add_bake(set, bake, NULL, NULL);
  if (result == PK_OK) result = pk_set_add_light(set, &lantern, &id);
  for (int i = 0; i < 4 && result == PK_OK; ++i) {
    lantern.position = (pk_vec3){0.1f * (float)i, 1.5f, 0};
    result = pk_set_change_light(set, id, &lantern);
    draw_frame(set, &frames[i % FRAMES_IN_FLIGHT], i == 0 ? PK_SETTLE : 0.016f, lantern.position);
    const pk_rgb light = pk_set_irradiance(set, (pk_vec3){0, 0, 0}, (pk_vec3){0, 1, 0});
    printf("%g %g %g\n", light.r, light.g, light.b);
  }
  return result;
}

int main(int argc, char** argv) {
  const pk_load_desc source = {.struct_size = sizeof source, .folder = argc == 2 ? argv[1] : NULL};
  pk_bake* bake = NULL;
  pk_set* set = NULL;
  pk_result result = pk_bake_load(&source, &bake);
  if (result == PK_OK) result = pk_set_create(NULL, &set);
  if (result == PK_OK) result = walk(set, bake);
  if (result != PK_OK) fprintf(stderr, "light_frames BAKE_FOLDER: %s\n", pk_result_text(result));
  pk_set_free(set);
  pk_bake_free(bake);
  return result == PK_OK ? 0 : 1;
}
