/* A Gait game's client, as a C library. This header is C99, and C++ may include it.
 *
 * Results  A function that returns int32_t gives zero or more, or a negative GAIT_ERROR_*.
 *          gait_error then says what was wrong.
 * Threads  Any thread may call any function. Calls on one client take turns. Nothing calls
 *          back, and only gait_drain waits for the network.
 * Memory   The library keeps no pointer that it is given, and gives none to be freed.
 * Sizes    Pass sizeof the struct, or of one item of a list. Structs that take a size may gain
 *          fields at the end: the library zeroes those that it does not know, and refuses to be
 *          given any that are not zero.
 * Lists    return how many items there are. With a capacity of 0 they only count, and with any
 *          other that is too small they fail.
 * Units    are metres, seconds and radians. Y is up and the axes are right-handed. A position
 *          is the feet. Yaw 0 faces +Z, a quarter turn faces +X, and pitch rises upwards.
 *
 * The game's own structs and ids are in gait_game.h, which "gait library" writes.
 * The library holds a Go runtime, so it must never be unloaded.
 */
#ifndef GAIT_H
#define GAIT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It rises when something is added. A library works with any header of its own version or an earlier one. */
#define GAIT_ABI_VERSION 2

typedef int32_t gait_client; /* a handle, above 0, which is never given out twice */
typedef int32_t gait_id;     /* a trait, command, event, refusal or the like, from gait_game.h; 0 is none */
typedef int64_t gait_entity; /* 0 is none */

enum { GAIT_THE_ROOM = 1 };     /* the entity that has the room's own traits */
enum { GAIT_NO_PLATFORM = -1 }; /* platforms count from 0 */

enum {
  GAIT_ERROR_HANDLE = -1,   /* no such client */
  GAIT_ERROR_ARGUMENT = -2, /* a null pointer, a wrong size, a NaN, or a value that does not fit */
  GAIT_ERROR_ID = -3,       /* the game has no such id, or it is of the wrong kind */
  GAIT_ERROR_CAPACITY = -4, /* the buffer is too small, and is untouched */
  GAIT_ERROR_STATE = -5,    /* the client cannot do that now */
  GAIT_ERROR_LIMIT = -6,    /* 256 clients are open, or 256 commands wait for a result */
  GAIT_ERROR_GAME = -7      /* the game's Go code is at fault; if it panicked, the stay has ended */
};

/* These six never grow. */
typedef struct gait_vec3 { double x, y, z; } gait_vec3;
typedef struct gait_quat { double x, y, z, w; } gait_quat;
typedef struct gait_placement { gait_vec3 position; double yaw; } gait_placement;
typedef struct gait_triangle { gait_vec3 a, b, c; } gait_triangle; /* counter-clockwise from the front */
typedef struct gait_aim { double yaw, pitch; } gait_aim;           /* the payload of a weapon */
typedef struct gait_hit {
  gait_entity entity; /* 0 for the level */
  bool head;
  gait_vec3 point;
  double distance;
} gait_hit;

int32_t gait_abi_version(void);
/* Why this thread's last failing call failed. It is valid until its next failure. */
const char *gait_error(void);
/* The name that the game gave an id, or "". It is valid for ever. */
const char *gait_name(gait_id id);

/* ---- Joining and leaving ---- */

enum {
  GAIT_OWN_PHYSICS = 1, /* while the character is GAIT_OWNED, gait_set_pose alone moves it */
  GAIT_THIN = 2,        /* do not predict */
  GAIT_SPECTATOR = 4    /* only watch: the own character is a camera that input flies */
};

/* Only server is required. Text is UTF-8. */
typedef struct gait_options {
  const char *server;    /* such as "http://127.0.0.1:8080" */
  const char *room;      /* "main" by default */
  const char *token;     /* from the game's backend; without one the player is a guest */
  const char *transport; /* forces "udp", "wt" or "ws"; by default the best that works */
  const char *seat;      /* an earlier GAIT_TEXT_SEAT, to take that seat back after a crash */
  double timeout;        /* for joining; 60 by default */
  uint32_t flags;
  double input_delay; /* as for gait_set_input_delay */
  double view_distance; /* how far around the player a large level's chunks are held, from 64 to 4096; 256 by default */
  const char *cache;    /* the folder that keeps those, or "-" for none; by default gait/chunks among the user's caches */
} gait_options;

/* Starts to join, and returns a client at once. gait_update tells how it goes. */
gait_client gait_join(const gait_options *options, int32_t size);
/* After GAIT_REASON_TRANSFERRED, starts to join the next room. The old room's entities despawn. */
int32_t gait_follow(gait_client client);
/* Frees a client in any state. Its goodbye, which frees the seat, goes out in the background. */
int32_t gait_leave(gait_client client);
/* Waits for those goodbyes, as before a process exits. Returns 1 if all are out, or 0 when time is up. */
int32_t gait_drain(double seconds);

/* ---- Each frame ---- */

enum {
  GAIT_JOINING = 0,
  GAIT_PLAYING = 1,
  GAIT_LOADING = 2,      /* the room has changed level, and there is nothing to draw yet */
  GAIT_RECONNECTING = 3, /* play goes on, while the client resumes its seat by itself */
  GAIT_ENDED = 4
};

enum {
  GAIT_REASON_CLOSED = 1,
  GAIT_REASON_PROTOCOL_DIFFERS = 2,
  GAIT_REASON_GAME_DIFFERS = 3,
  GAIT_REASON_LEVEL_DIFFERS = 4,
  GAIT_REASON_ROOM_FULL = 5,
  GAIT_REASON_PROTOCOL_BROKEN = 6,
  GAIT_REASON_KICKED = 7,
  GAIT_REASON_SEAT_LOST = 8,
  GAIT_REASON_REPLACED = 9,
  GAIT_REASON_TOO_SLOW = 10,
  GAIT_REASON_CRASHED = 12, /* the game's code panicked, in the room or here */
  GAIT_REASON_UNAUTHORIZED = 13,
  GAIT_REASON_BUSY = 14,
  GAIT_REASON_FLOODING = 15,
  GAIT_REASON_NO_ROOM = 16,
  GAIT_REASON_LOST = 17, /* also a server that could not be reached */
  GAIT_REASON_TRANSFERRED = 18
};

typedef struct gait_status {
  int32_t state;
  int32_t reason; /* once GAIT_ENDED; GAIT_TEXT_ENDING has it in words */
  int32_t level;  /* rises with the first frame on each level, from 0 */
  int32_t tick_hz;
  int64_t tick; /* the newest predicted one */
  gait_entity self;
  gait_vec3 eye; /* where the player's shots start */
  double rtt, jitter;
  double loss;  /* from 0 to 1 */
  double delay; /* how far in the past others are drawn */
  double radius, height, crouch_height, walk_speed, run_speed, jump_speed, gravity;
  int32_t waiting; /* 1 while a chunk right beside the player has yet to come, and the player is held */
} gait_status;

/* Steps, sends and receives. Call it once a frame: all that the client shows is as of the last call. */
int32_t gait_update(gait_client client, gait_status *status, int32_t size);

enum { GAIT_RUN = 1, GAIT_JUMP = 2, GAIT_CROUCH = 4 }; /* the other 13 bits are the game's */

typedef struct gait_input {
  double move_x, move_z; /* in the world's axes; a length over 1 counts as 1 */
  double yaw, pitch;
  uint32_t buttons;
} gait_input;

/* What the player holds from now on. Until the client has joined, it is ignored. */
int32_t gait_set_input(gait_client client, const gait_input *input, int32_t size);
/* How long input waits to take effect, from 0 to 0.1 s. Others are then predicted less far ahead, with smaller errors. */
int32_t gait_set_input_delay(gait_client client, double seconds);

/* ---- Characters ---- */

enum { GAIT_PLAYER = 0, GAIT_NPC = 1, GAIT_PROP = 2, GAIT_BODY = 3 };
enum { GAIT_IDLE = 0, GAIT_WALKING = 1, GAIT_RUNNING = 2, GAIT_CROUCHING = 3, GAIT_AIRBORNE = 4 };
enum {
  GAIT_CROUCHED = 1,
  GAIT_DEAD = 2,
  GAIT_EXTRAPOLATED = 4, /* the pose is a guess, past the newest snapshot */
  GAIT_OWNED = 8,        /* the room lets this client move it */
  GAIT_PREDICTED = 16    /* it is drawn ahead of where interpolation has it */
};

typedef struct gait_character {
  gait_entity entity;
  gait_vec3 position, velocity;
  double yaw, pitch;
  double turned; /* how far the world turned the own character in this update: add it to the camera */
  int32_t kind, locomotion;
  uint32_t flags;
  int32_t cut; /* changes with each move that must not be smoothed, such as a teleport */
  gait_id mode, motion;
  int32_t platform; /* the one that it rides */
  double radius, height, crouch_height; /* its own size, which may change in play */
  gait_id rig, clip; /* what it is playing, or 0 */
  double clip_time;  /* how far into the clip to draw it, with the rate and any looping applied */
} gait_character;

/* The player's character. Returns 1, or 0 while there is none. */
int32_t gait_own(gait_client client, gait_character *own, int32_t size);
/* Other players, NPCs and props, in order of entity. */
int32_t gait_others(gait_client client, gait_character *others, int32_t capacity, int32_t size);
/* The characters that the room is hiding behind walls, in order. They are not among the others, but their traits can be read. */
int32_t gait_hidden(gait_client client, gait_entity *entities, int32_t capacity);

typedef struct gait_pose {
  gait_vec3 position;
  double yaw, pitch;
  int32_t locomotion;
  uint32_t flags; /* GAIT_CROUCHED or 0 */
  int32_t cut;    /* a pose is ignored unless this is the own character's */
} gait_pose;

/* Moves a GAIT_OWNED character. When its cut changes, the room has moved it: start again from there. */
int32_t gait_set_pose(gait_client client, const gait_pose *pose, int32_t size);

/* A projectile in the air. It is not among the others. */
typedef struct gait_flight {
  gait_entity by; /* by, launched and weapon name it for all its flight */
  int64_t launched;
  gait_vec3 position, velocity;
  gait_id weapon;
} gait_flight;

int32_t gait_flights(gait_client client, gait_flight *flights, int32_t capacity, int32_t size);
/* The points yet to be walked to, after the command move_to. */
int32_t gait_path(gait_client client, gait_vec3 *points, int32_t capacity);
/* Finds the first character, body or wall, as drawn. Returns 1, or 0 with the end of the ray as the point. */
int32_t gait_ray(gait_client client, const gait_vec3 *from, const gait_vec3 *direction, double reach, gait_hit *hit);
/* The same, and the part of a rig that it met, or 0. */
int32_t gait_ray_part(gait_client client, const gait_vec3 *from, const gait_vec3 *direction, double reach, gait_hit *hit, gait_id *part);

/* ---- Rigid bodies, in a game that has physics ---- */

enum { GAIT_ASLEEP = 32, GAIT_SENSOR = 64 }; /* a body's flags, with GAIT_PREDICTED */

typedef struct gait_body {
  int64_t key;        /* names it for all its life, so keep the engine's objects by this */
  gait_entity entity; /* one that the player has thrown has 0 until the room's arrives */
  gait_vec3 position; /* the origin of its shape */
  gait_quat rotation;
  gait_vec3 velocity;
  gait_entity holder, thrown_by;
  int64_t thrown_at; /* a tick */
  gait_id kind;
  int32_t model; /* the same for bodies that look alike, and never given out twice, so keep meshes by this */
  uint32_t flags;
  int32_t cut; /* changes with each teleport */
} gait_body;

/* Sensors too, in order of entity and then the player's newest throws. They are not among the others. */
int32_t gait_bodies(gait_client client, gait_body *bodies, int32_t capacity, int32_t size);
/* The character in each of a body's seats, or 0. There are 8 at most, and the first is the driver's. */
int32_t gait_riders(gait_client client, int64_t key, gait_entity *riders, int32_t capacity);

enum { GAIT_SPHERE = 0, GAIT_CAPSULE = 1, GAIT_BOX = 2, GAIT_HULL = 3 };

/* A convex shape, and its place in a body's frame. */
typedef struct gait_part {
  gait_vec3 position;
  gait_quat rotation;
  gait_vec3 size;        /* a box's whole sides */
  double radius, height; /* the height is a capsule's whole length, along Y */
  int32_t form;
} gait_part;

/* The shape of a model that one of this frame's bodies has: one part, or a compound's 32 at most. It never changes. */
int32_t gait_parts(gait_client client, int32_t model, gait_part *parts, int32_t capacity, int32_t size);
/* The surface of a part that is a GAIT_HULL, in the part's frame. Any other has none. */
int32_t gait_hull(gait_client client, int32_t model, int32_t part, gait_triangle *triangles, int32_t capacity);

/* ---- Traits, commands and events ----
 * A value is a struct of gait_game.h, and its size must be exact. One with no fields is NULL and 0. */

/* The entities in view that have a trait, or with 0 all of them, in order. */
int32_t gait_entities(gait_client client, gait_id trait, gait_entity *entities, int32_t capacity);
/* Reads a trait. Returns 1, or 0 with the value zeroed if the player sees none on that entity. */
int32_t gait_get(gait_client client, gait_id trait, gait_entity entity, void *value, int32_t size);
/* Sets the game's controls, or a trait that the owner writes. */
int32_t gait_set(gait_client client, gait_id id, const void *value, int32_t size);
/* Sends a command, to a target if it takes one. Returns a ticket above 0, which gets one notice of the result. */
int32_t gait_send(gait_client client, gait_id command, gait_entity target, const void *payload, int32_t size);

/* Ignore kinds that you do not know. */
enum {
  GAIT_SPAWNED = 1,   /* entity */
  GAIT_DESPAWNED = 2, /* entity */
  GAIT_CHANGED = 3,   /* id of a trait, entity, and a value; also for its first */
  GAIT_REMOVED = 4,   /* id of a trait, entity */
  GAIT_EVENT = 5,     /* id, a value, and for an effect the entity that it is on */
  GAIT_ACCEPTED = 6,  /* id of a command, ticket, and the reply as a value */
  GAIT_REFUSED = 7,   /* id of a command, ticket, refusal; one that "timed out" may have run */
  GAIT_CORRECTED = 8  /* error, and GAIT_TEXT_CORRECTION; it comes a round trip after it is applied */
};

typedef struct gait_notice {
  int32_t kind;
  gait_id id;
  gait_entity entity;
  int32_t ticket;
  gait_id refusal;
  double error; /* of a correction: how far off the prediction was */
  /* Where an event came from, if it is placed. A cell above 0 says that the source is hidden
   * behind a wall, and that the position is only the middle of a cube with that side. */
  gait_vec3 position;
  double cell;
  bool placed;
} gait_notice;

/* What happened in the last update, in order. The next update replaces them. */
int32_t gait_notices(gait_client client, gait_notice *notices, int32_t capacity, int32_t size);
int32_t gait_notice_value(gait_client client, int32_t index, void *value, int32_t size);

/* ---- The level ---- */

typedef struct gait_marker {
  gait_placement placement;
  gait_vec3 min, max; /* its box, relative to that */
} gait_marker;

/* A platform's triangles in its own frame, or with GAIT_NO_PLATFORM the rest of the level's, unless that is in chunks. */
int32_t gait_triangles(gait_client client, int32_t platform, gait_triangle *triangles, int32_t capacity);
/* Where to draw each platform in this frame. */
int32_t gait_platforms(gait_client client, gait_placement *placements, int32_t capacity);
/* The whole rotation of each. Unlike the yaw, it includes any tilt. */
int32_t gait_platform_rotations(gait_client client, gait_quat *rotations, int32_t capacity);
int32_t gait_markers(gait_client client, gait_marker *markers, int32_t capacity, int32_t size);

/* A part, which stands in the level until the room removes it, or a prefab, which the room may place copies of. */
typedef struct gait_piece {
  gait_vec3 conveyor; /* the velocity at which it carries what stands on it */
  double slippery;    /* from 0 to 1 */
  bool prefab, one_way;
} gait_piece;

int32_t gait_pieces(gait_client client, gait_piece *pieces, int32_t capacity, int32_t size);
/* These are not among the level's triangles. A prefab's are in its own frame. */
int32_t gait_piece_triangles(gait_client client, int32_t piece, gait_triangle *triangles, int32_t capacity);

enum { GAIT_NO_CHUNK = -1 }; /* a level that is not in chunks */

/* A square of a heightfield. A cell is two triangles that meet from its least corner to its greatest. */
typedef struct gait_tile {
  gait_vec3 origin;
  double cell;           /* between samples */
  int32_t columns, rows; /* of samples, along +X and +Z */
} gait_tile;

/* The chunks of a large level that are near the player, rising. On one level, a number always means the same geometry. */
int32_t gait_chunks(gait_client client, int32_t *chunks, int32_t capacity);
int32_t gait_chunk_triangles(gait_client client, int32_t chunk, gait_triangle *triangles, int32_t capacity);
/* The terrain of one of those, or of GAIT_NO_CHUNK. It is not among the triangles. */
int32_t gait_terrain(gait_client client, int32_t chunk, gait_tile *tiles, int32_t capacity, int32_t size);
/* Row by row: each sample's height above its tile's origin, and whether each cell is left out. With no holes, that list is empty. */
int32_t gait_heights(gait_client client, int32_t chunk, int32_t tile, double *heights, int32_t capacity);
int32_t gait_holes(gait_client client, int32_t chunk, int32_t tile, bool *holes, int32_t capacity);
/* Also holds the chunks around a place, such as a camera that has left the player. NULL stops that. */
int32_t gait_set_viewpoint(gait_client client, const gait_vec3 *at);

/* ---- Solids that come and go ---- */

typedef struct gait_solid {
  int64_t id;               /* names it for all its life, so keep the engine's objects by this */
  gait_entity builder;      /* or 0 */
  gait_placement placement; /* the middle of a box or a ramp, or a prefab's origin */
  gait_vec3 size;           /* the whole sides of a box or a ramp */
  uint32_t data;            /* the game's, such as a colour */
  bool ramp, gone;          /* a ramp rises towards its own +Z */
} gait_solid;

/* Those that appeared, moved, changed or went in the last update, in order. The next update replaces them. */
int32_t gait_solid_changes(gait_client client, gait_solid *solids, int32_t capacity, int32_t size);
/* The triangles of one of those, by its index there, in its own frame. One that has gone has none. */
int32_t gait_solid_triangles(gait_client client, int32_t index, gait_triangle *triangles, int32_t capacity);
/* The pieces that the room has removed from the level. */
int32_t gait_removed_parts(gait_client client, int32_t *pieces, int32_t capacity);

/* ---- Text ---- */

enum {
  GAIT_TEXT_ENDING = 1, /* why the stay ended, for people */
  GAIT_TEXT_ROOM = 2,
  GAIT_TEXT_TRANSPORT = 3,
  GAIT_TEXT_SEAT = 4, /* keep it as a password */
  GAIT_TEXT_LEVEL_HASH = 5,
  /* Only these take an index. */
  GAIT_TEXT_PLATFORM_NAME = 6,
  GAIT_TEXT_MARKER_NAME = 7,
  GAIT_TEXT_MARKER_EXTRAS = 8, /* a JSON object, or empty */
  GAIT_TEXT_CORRECTION = 9,    /* of a notice: its cause, and the fields that differed */
  GAIT_TEXT_MODEL_NAME = 10,   /* of a model: its body's name in the level, or empty */
  GAIT_TEXT_PIECE_NAME = 11,
  GAIT_TEXT_SOLID_KIND = 12,  /* of a changed solid: the game's word for it */
  GAIT_TEXT_SOLID_PREFAB = 13 /* of a changed solid: its prefab's name, or empty */
};

/* A list of UTF-8 bytes, of which the last is the NUL. It is empty text while there is nothing to tell. */
int32_t gait_text(gait_client client, int32_t what, int32_t index, char *text, int32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
