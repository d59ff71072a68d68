/* The library's entry points. Each hands over to its twin in exports.go. */
#include "gait.h"

#include <string.h>

#include "_cgo_export.h"
#include "signals.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

static __thread char message[1024];

void gaitgo_set_error(_GoString_ text) {
  size_t length = (size_t)text.n < sizeof message ? (size_t)text.n : sizeof message - 1;
  memcpy(message, text.p, length);
  message[length] = 0;
}

EXPORTED const char *gait_error(void) { return message; }
EXPORTED int32_t gait_abi_version(void) { return GAIT_ABI_VERSION; }

#define ENTRY(type, name, parameters, arguments) \
  EXPORTED type gait_##name parameters {         \
    held_signals held;                           \
    hold_signals(&held);                         \
    type result = gaitgo_##name arguments;       \
    release_signals(&held);                      \
    return result;                               \
  }

ENTRY(const char *, name, (gait_id id), (id))
ENTRY(gait_client, join, (const gait_options *options, int32_t size), (options, size))
ENTRY(int32_t, follow, (gait_client client), (client))
ENTRY(int32_t, leave, (gait_client client), (client))
ENTRY(int32_t, drain, (double seconds), (seconds))
ENTRY(int32_t, update, (gait_client client, gait_status *status, int32_t size), (client, status, size))
ENTRY(int32_t, set_input, (gait_client client, const gait_input *input, int32_t size), (client, input, size))
ENTRY(int32_t, set_input_delay, (gait_client client, double seconds), (client, seconds))
ENTRY(int32_t, own, (gait_client client, gait_character *own, int32_t size), (client, own, size))
ENTRY(int32_t, others, (gait_client client, gait_character *others, int32_t capacity, int32_t size), (client, others, capacity, size))
ENTRY(int32_t, hidden, (gait_client client, gait_entity *entities, int32_t capacity), (client, entities, capacity))
ENTRY(int32_t, set_pose, (gait_client client, const gait_pose *pose, int32_t size), (client, pose, size))
ENTRY(int32_t, flights, (gait_client client, gait_flight *flights, int32_t capacity, int32_t size), (client, flights, capacity, size))
ENTRY(int32_t, path, (gait_client client, gait_vec3 *points, int32_t capacity), (client, points, capacity))
ENTRY(int32_t, ray, (gait_client client, const gait_vec3 *from, const gait_vec3 *direction, double reach, gait_hit *hit),
      (client, from, direction, reach, hit))
ENTRY(int32_t, ray_part,
      (gait_client client, const gait_vec3 *from, const gait_vec3 *direction, double reach, gait_hit *hit, gait_id *part),
      (client, from, direction, reach, hit, part))
ENTRY(int32_t, bodies, (gait_client client, gait_body *bodies, int32_t capacity, int32_t size), (client, bodies, capacity, size))
ENTRY(int32_t, riders, (gait_client client, int64_t key, gait_entity *riders, int32_t capacity), (client, key, riders, capacity))
ENTRY(int32_t, parts, (gait_client client, int32_t model, gait_part *parts, int32_t capacity, int32_t size),
      (client, model, parts, capacity, size))
ENTRY(int32_t, hull, (gait_client client, int32_t model, int32_t part, gait_triangle *triangles, int32_t capacity),
      (client, model, part, triangles, capacity))
ENTRY(int32_t, entities, (gait_client client, gait_id trait, gait_entity *entities, int32_t capacity), (client, trait, entities, capacity))
ENTRY(int32_t, get, (gait_client client, gait_id trait, gait_entity entity, void *value, int32_t size),
      (client, trait, entity, value, size))
ENTRY(int32_t, set, (gait_client client, gait_id id, const void *value, int32_t size), (client, id, value, size))
ENTRY(int32_t, send, (gait_client client, gait_id command, gait_entity target, const void *payload, int32_t size),
      (client, command, target, payload, size))
ENTRY(int32_t, notices, (gait_client client, gait_notice *notices, int32_t capacity, int32_t size), (client, notices, capacity, size))
ENTRY(int32_t, notice_value, (gait_client client, int32_t index, void *value, int32_t size), (client, index, value, size))
ENTRY(int32_t, triangles, (gait_client client, int32_t platform, gait_triangle *triangles, int32_t capacity),
      (client, platform, triangles, capacity))
ENTRY(int32_t, platforms, (gait_client client, gait_placement *placements, int32_t capacity), (client, placements, capacity))
ENTRY(int32_t, chunks, (gait_client client, int32_t *chunks, int32_t capacity),
      (client, chunks, capacity))
ENTRY(int32_t, chunk_triangles, (gait_client client, int32_t chunk, gait_triangle *triangles, int32_t capacity),
      (client, chunk, triangles, capacity))
ENTRY(int32_t, terrain, (gait_client client, int32_t chunk, gait_tile *tiles, int32_t capacity, int32_t size),
      (client, chunk, tiles, capacity, size))
ENTRY(int32_t, heights, (gait_client client, int32_t chunk, int32_t tile, double *heights, int32_t capacity),
      (client, chunk, tile, heights, capacity))
ENTRY(int32_t, holes, (gait_client client, int32_t chunk, int32_t tile, bool *holes, int32_t capacity),
      (client, chunk, tile, holes, capacity))
ENTRY(int32_t, set_viewpoint, (gait_client client, const gait_vec3 *at),
      (client, at))
ENTRY(int32_t, platform_rotations, (gait_client client, gait_quat *rotations, int32_t capacity), (client, rotations, capacity))
ENTRY(int32_t, solid_changes, (gait_client client, gait_solid *solids, int32_t capacity, int32_t size), (client, solids, capacity, size))
ENTRY(int32_t, solid_triangles, (gait_client client, int32_t index, gait_triangle *triangles, int32_t capacity), (client, index, triangles, capacity))
ENTRY(int32_t, removed_parts, (gait_client client, int32_t *pieces, int32_t capacity), (client, pieces, capacity))
ENTRY(int32_t, pieces, (gait_client client, gait_piece *pieces, int32_t capacity, int32_t size), (client, pieces, capacity, size))
ENTRY(int32_t, piece_triangles, (gait_client client, int32_t piece, gait_triangle *triangles, int32_t capacity), (client, piece, triangles, capacity))
ENTRY(int32_t, markers, (gait_client client, gait_marker *markers, int32_t capacity, int32_t size), (client, markers, capacity, size))
ENTRY(int32_t, text, (gait_client client, int32_t what, int32_t index, char *text, int32_t capacity), (client, what, index, text, capacity))
