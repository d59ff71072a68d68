/* Plays through the dojo, and checks each thing that it sees. Usage: dojo SERVER [TOKEN] */
#define _POSIX_C_SOURCE 199309L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gait_game.h"

#define LENGTH(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

static gait_client client;
static gait_status status;
static gait_character own;

/* What the notices have told so far. */
static dojo_speech last_said;
static gait_notice last_result;
static dojo_item loot;
static dojo_shot verdict;
static int whooshes, bag_changes, stones_ended, bounces;
static char correction[1024];

static int32_t must(int32_t result) {
  if (result < 0) {
    fprintf(stderr, "%s\n", gait_error());
    exit(1);
  }
  return result;
}

static void check(bool holds, const char *what, int line) {
  if (!holds) {
    char why[1024] = "";
    gait_text(client, GAIT_TEXT_ENDING, 0, why, sizeof why);
    fprintf(stderr, "line %d: expected %s. %s\n", line, what, why);
    exit(1);
  }
}

static void hear(int32_t index, const gait_notice *notice) {
  switch (notice->kind) {
  case GAIT_EVENT:
    if (notice->id == DOJO_EVENT_SAID) must(gait_notice_value(client, index, &last_said, sizeof last_said));
    whooshes += notice->id == DOJO_EVENT_WHOOSH && notice->entity == status.self;
    stones_ended += notice->id == DOJO_EVENT_STONE;
    if (notice->id == DOJO_EVENT_BALL_IMPACT) {
      dojo_impact impact;
      must(gait_notice_value(client, index, &impact, sizeof impact));
      bounces += impact.other == 0 && impact.speed > 1;
    }
    break;
  case GAIT_CHANGED:
    bag_changes += notice->id == DOJO_TRAIT_BAG && notice->entity == status.self;
    break;
  case GAIT_ACCEPTED:
    if (notice->id == DOJO_COMMAND_TAKE) must(gait_notice_value(client, index, &loot, sizeof loot));
    if (notice->id == DOJO_COMMAND_BOW) must(gait_notice_value(client, index, &verdict, sizeof verdict));
    last_result = *notice;
    break;
  case GAIT_REFUSED:
    last_result = *notice;
    break;
  case GAIT_CORRECTED:
    must(gait_text(client, GAIT_TEXT_CORRECTION, index, correction, sizeof correction));
    break;
  }
}

static void frame(void) {
  gait_notice notices[256];
  must(gait_update(client, &status, sizeof status));
  must(gait_own(client, &own, sizeof own));
  int32_t count = must(gait_notices(client, notices, LENGTH(notices), sizeof notices[0]));
  for (int32_t i = 0; i < count; i++) hear(i, &notices[i]);
  /* An engine would draw here. */
  nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
}

#define EXPECT(condition) check(condition, #condition, __LINE__)

/* Runs frames until a condition holds, for half a minute at most. */
#define UNTIL(condition) \
  for (int frames = 0; !(condition); frame()) check(frames++ < 1800 && status.state != GAIT_ENDED, #condition, __LINE__)

static void hold(double x, double z) {
  gait_input input = {.move_x = x, .move_z = z};
  must(gait_set_input(client, &input, sizeof input));
}

/* Sends a command, and returns its refusal or 0. A predicted one is refused as late if this process has stalled. */
static gait_id ask(gait_id command, gait_entity target, const void *payload, int32_t size) {
  do {
    int32_t ticket = must(gait_send(client, command, target, payload, size));
    UNTIL(last_result.ticket == ticket);
  } while (last_result.refusal == DOJO_REFUSAL_LATE);
  return last_result.refusal;
}

static bool has_text(int32_t what, int32_t index, const char *wanted) {
  char text[128];
  must(gait_text(client, what, index, text, sizeof text));
  return strcmp(text, wanted) == 0;
}

static void look_around(void) {
  gait_triangle triangles[12];
  gait_marker gong;
  gait_placement before, lift;
  EXPECT(must(gait_triangles(client, GAIT_NO_PLATFORM, triangles, 12)) == 12 && fabs(triangles[11].c.x) == 200);
  EXPECT(must(gait_triangles(client, 0, triangles, 12)) == 12 && fabs(triangles[11].c.x) == 1);
  EXPECT(must(gait_markers(client, &gong, 1, sizeof gong)) == 1 && gong.placement.position.z == -4 && gong.max.y == 2);
  EXPECT(has_text(GAIT_TEXT_MARKER_NAME, 0, "gong") && has_text(GAIT_TEXT_PLATFORM_NAME, 0, "lift"));
  EXPECT(must(gait_platforms(client, &before, 1)) == 1 && before.position.x == -9);
  UNTIL(must(gait_platforms(client, &lift, 1)) == 1 && fabs(lift.position.y - before.position.y) > 0.1);
}

static gait_body body_of(gait_id kind) {
  gait_body bodies[16];
  int32_t count = must(gait_bodies(client, bodies, LENGTH(bodies), sizeof bodies[0]));
  for (int32_t i = 0; i < count; i++)
    if (bodies[i].kind == kind) return bodies[i];
  return (gait_body){0};
}

static void kick_the_ball(void) {
  UNTIL(body_of(DOJO_BODY_BALL).flags == (GAIT_PREDICTED | GAIT_ASLEEP) && body_of(DOJO_BODY_SLED).entity != 0);
  gait_body ball = body_of(DOJO_BODY_BALL), sled = body_of(DOJO_BODY_SLED);

  /* An engine would make a mesh for each model that it has not seen. */
  gait_part parts[32];
  gait_triangle nose[4];
  gait_entity riders[8];
  EXPECT(must(gait_parts(client, ball.model, parts, LENGTH(parts), sizeof parts[0])) == 1);
  EXPECT(parts[0].form == GAIT_SPHERE && parts[0].radius == 0.3 && has_text(GAIT_TEXT_MODEL_NAME, ball.model, ""));
  EXPECT(must(gait_parts(client, sled.model, parts, LENGTH(parts), sizeof parts[0])) == 2);
  EXPECT(parts[0].form == GAIT_BOX && parts[0].size.z == 2 && parts[1].form == GAIT_HULL && parts[1].position.z == 1);
  EXPECT(must(gait_hull(client, sled.model, 1, nose, LENGTH(nose))) == 4);
  EXPECT(must(gait_riders(client, sled.key, riders, LENGTH(riders))) == 1 && riders[0] == 0);

  dojo_scuffs scuffs;
  EXPECT(ask(DOJO_COMMAND_KICK, 0, NULL, 0) == 0 && (own.flags & GAIT_PREDICTED));
  UNTIL(body_of(DOJO_BODY_BALL).position.z < -3 && bounces > 0 && body_of(DOJO_BODY_BALL).rotation.w < 0.9);
  UNTIL(must(gait_get(client, DOJO_TRAIT_SCUFFS, ball.entity, &scuffs, sizeof scuffs)) == 1 && scuffs.count > 1);
  EXPECT(body_of(DOJO_BODY_BALL).key == ball.key && ask(DOJO_COMMAND_KICK, 0, NULL, 0) == DOJO_REFUSAL_NO_BALL);
}

static dojo_stamina stamina(void) {
  dojo_stamina value;
  EXPECT(must(gait_get(client, DOJO_TRAIT_STAMINA, status.self, &value, sizeof value)) == 1);
  return value;
}

static void walk_and_dash(void) {
  hold(0, 1);
  UNTIL(own.position.z > 1 && own.locomotion == GAIT_WALKING);
  dojo_sprint sprint = {.held = true};
  must(gait_set(client, DOJO_CONTROLS_SPRINT, &sprint, sizeof sprint));
  UNTIL(stamina().sprinting && own.velocity.z > 1.9 * status.walk_speed);
  hold(0, 0);
  UNTIL(own.velocity.z == 0);

  double from = own.position.z;
  EXPECT(stamina().dashes == 1 && ask(DOJO_COMMAND_DASH, 0, NULL, 0) == 0);
  EXPECT(stamina().dashes == 0 && whooshes > 0);
  UNTIL(own.position.z > from + 2.9 && own.velocity.z == 0);
  EXPECT(ask(DOJO_COMMAND_DASH, 0, NULL, 0) == DOJO_REFUSAL_TIRED);
  printf("a second dash: %s\n", gait_name(last_result.refusal));
}

static void train(void) {
  gait_character dummy;
  UNTIL(must(gait_others(client, &dummy, 1, sizeof dummy)) == 1);
  EXPECT(dummy.kind == GAIT_NPC && dummy.position.x == 6);

  gait_vec3 way = {dummy.position.x - status.eye.x, dummy.position.y + 1 - status.eye.y, dummy.position.z - status.eye.z};
  gait_hit hit;
  EXPECT(must(gait_ray(client, &status.eye, &way, 100, &hit)) == 1 && hit.entity == dummy.entity);
  gait_aim aim = {.yaw = atan2(way.x, way.z), .pitch = atan2(way.y, hypot(way.x, way.z))};
  EXPECT(ask(DOJO_COMMAND_BOW, 0, &aim, sizeof aim) == 0 && verdict.hit.entity == dummy.entity && !verdict.hit.head);

  gait_flight stone;
  EXPECT(ask(DOJO_COMMAND_STONE, 0, &aim, sizeof aim) == 0);
  UNTIL(must(gait_flights(client, &stone, 1, sizeof stone)) == 1);
  EXPECT(stone.weapon == DOJO_PROJECTILE_STONE && stone.by == status.self && stone.velocity.x > 0);
  UNTIL(stones_ended == 1);

  dojo_bag bag;
  gait_entity carriers[2];
  EXPECT(ask(DOJO_COMMAND_TAKE, dummy.entity, NULL, 0) == 0 && strcmp(loot.name, "café") == 0 && loot.count == 7);
  EXPECT(ask(DOJO_COMMAND_TAKE, dummy.entity, NULL, 0) == DOJO_REFUSAL_EMPTY);
  UNTIL(must(gait_get(client, DOJO_TRAIT_BAG, status.self, &bag, sizeof bag)) == 1 && bag.items[1].count == 7);
  EXPECT(bag.hits == 1 && strcmp(bag.items[1].name, "café") == 0 && bag_changes >= 3);
  EXPECT(must(gait_entities(client, DOJO_TRAIT_BAG, carriers, LENGTH(carriers))) == 2);
}

static void talk(void) {
  dojo_badge badge = {.motto = "Fall seven times", .paint = {3, {255, 0, 128}}};
  must(gait_set(client, DOJO_TRAIT_BADGE, &badge, sizeof badge));
  dojo_speech speech = {.text = "Ossu! 押忍"};
  EXPECT(ask(DOJO_COMMAND_SAY, 0, &speech, sizeof speech) == 0);
  UNTIL(strcmp(last_said.text, speech.text) == 0);
}

/* The engine's own physics would move the body. Here it slides along -X. */
static void move_by_poses(void) {
  EXPECT(ask(DOJO_COMMAND_LET_GO, 0, NULL, 0) == 0);
  UNTIL(own.flags & GAIT_OWNED);
  gait_pose body = {.position = own.position, .locomotion = GAIT_WALKING, .cut = own.cut};
  while (body.position.x > -2) {
    body.position.x = fmax(body.position.x - 0.04, -2);
    must(gait_set_pose(client, &body, sizeof body));
    frame();
    if (own.cut != body.cut) body = (gait_pose){.position = own.position, .cut = own.cut}; /* the room has moved it */
  }
  for (int64_t rested = status.tick + status.tick_hz / 2; status.tick < rested && status.state != GAIT_ENDED;) frame();
  EXPECT(own.cut == body.cut && fabs(own.position.x + 2) < 0.01);

  body.position.x = -100; /* further than anyone could go */
  must(gait_set_pose(client, &body, sizeof body));
  UNTIL(own.cut != body.cut && strstr(correction, "refused pose"));
  EXPECT(fabs(own.position.x + 2) < 0.02);
}

int main(int argc, char **argv) {
  if (argc < 2) return fputs("usage: dojo SERVER [TOKEN]\n", stderr), 2;
  EXPECT(gait_abi_version() >= GAIT_ABI_VERSION);
  gait_options options = {.server = argv[1], .token = argv[2], .flags = GAIT_OWN_PHYSICS};
  client = must(gait_join(&options, sizeof options));
  UNTIL(status.state == GAIT_PLAYING && last_said.text[0]);
  char transport[8];
  must(gait_text(client, GAIT_TEXT_TRANSPORT, 0, transport, sizeof transport));
  printf("%s, over %s\n", last_said.text, transport);

  look_around();
  kick_the_ball();
  walk_and_dash();
  train();
  talk();
  move_by_poses();

  EXPECT(ask(DOJO_COMMAND_DESCEND, 0, NULL, 0) == 0);
  UNTIL(status.level == 2);
  EXPECT(must(gait_platforms(client, NULL, 0)) == 0 && must(gait_markers(client, NULL, 0, 0)) == 0);

  must(gait_send(client, DOJO_COMMAND_BOW_OUT, 0, NULL, 0));
  UNTIL(status.state == GAIT_ENDED);
  EXPECT(status.reason == GAIT_REASON_KICKED && has_text(GAIT_TEXT_ENDING, 0, "kicked: sayonara"));
  must(gait_leave(client));
  must(gait_drain(2));
  puts("done");
  return 0;
}
