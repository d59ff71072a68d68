package capi

/*
#include "gait.h"

// Go has no const. With these, gait.c calls each function here with no cast, so the C compiler checks it.
typedef const char const_char;
typedef const void const_void;
typedef const gait_options const_options;
typedef const gait_input const_input;
typedef const gait_pose const_pose;
typedef const gait_vec3 const_vec3;
*/
import "C"

import (
	"unsafe"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/binding"
)

type constVoid = C.const_void

//export gaitgo_name
func gaitgo_name(id C.gait_id) *C.const_char { return permanent(nameOf(id)) }

//export gaitgo_join
func gaitgo_join(options *C.const_options, size C.int32_t) C.gait_client {
	return call("gait_join", func() (int, error) { return join(options, size) })
}

//export gaitgo_follow
func gaitgo_follow(client C.gait_client) C.int32_t {
	return callOn(client, "gait_follow", func(s *session) (int, error) { return 0, s.follow() })
}

//export gaitgo_leave
func gaitgo_leave(client C.gait_client) C.int32_t {
	return callOn(client, "gait_leave", func(s *session) (int, error) {
		s.leave()
		return 0, nil
	})
}

//export gaitgo_drain
func gaitgo_drain(seconds C.double) C.int32_t {
	return call("gait_drain", func() (int, error) { return drain(float64(seconds)) })
}

//export gaitgo_update
func gaitgo_update(client C.gait_client, status *C.gait_status, size C.int32_t) C.int32_t {
	return callOn(client, "gait_update", func(s *session) (int, error) { return 0, put(status, size, leastStatus, s.update) })
}

//export gaitgo_set_input
func gaitgo_set_input(client C.gait_client, input *C.const_input, size C.int32_t) C.int32_t {
	return callOn(client, "gait_set_input", func(s *session) (int, error) { return 0, s.setInput(input, size) })
}

//export gaitgo_set_input_delay
func gaitgo_set_input_delay(client C.gait_client, seconds C.double) C.int32_t {
	return callOn(client, "gait_set_input_delay", func(s *session) (int, error) { return 0, s.setInputDelay(seconds) })
}

//export gaitgo_own
func gaitgo_own(client C.gait_client, own *C.gait_character, size C.int32_t) C.int32_t {
	return callOn(client, "gait_own", func(s *session) (int, error) {
		return toInt(s.picture.joined), put(own, size, leastCharacter, func() cCharacter { return s.picture.own })
	})
}

//export gaitgo_others
func gaitgo_others(client C.gait_client, others *C.gait_character, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_others", func(s *session) (int, error) {
		return putList(others, capacity, size, leastCharacter, s.picture.others, same)
	})
}

//export gaitgo_hidden
func gaitgo_hidden(client C.gait_client, entities *C.gait_entity, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_hidden", func(s *session) (int, error) { return s.hidden(entities, capacity) })
}

//export gaitgo_set_pose
func gaitgo_set_pose(client C.gait_client, pose *C.const_pose, size C.int32_t) C.int32_t {
	return callOn(client, "gait_set_pose", func(s *session) (int, error) { return 0, s.setPose(pose, size) })
}

//export gaitgo_flights
func gaitgo_flights(client C.gait_client, flights *C.gait_flight, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_flights", func(s *session) (int, error) {
		return putList(flights, capacity, size, leastFlight, s.things(binding.Projectile), s.flight)
	})
}

//export gaitgo_path
func gaitgo_path(client C.gait_client, points *C.gait_vec3, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_path", func(s *session) (int, error) { return putFixed(points, capacity, s.picture.path, toVec3) })
}

//export gaitgo_ray
func gaitgo_ray(client C.gait_client, from, direction *C.const_vec3, reach C.double, hit *C.gait_hit) C.int32_t {
	return callOn(client, "gait_ray", func(s *session) (int, error) { return s.ray(from, direction, float64(reach), hit, new(i32)) })
}

//export gaitgo_ray_part
func gaitgo_ray_part(client C.gait_client, from, direction *C.const_vec3, reach C.double, hit *C.gait_hit, part *C.gait_id) C.int32_t {
	return callOn(client, "gait_ray_part", func(s *session) (int, error) { return s.ray(from, direction, float64(reach), hit, part) })
}

//export gaitgo_bodies
func gaitgo_bodies(client C.gait_client, bodies *C.gait_body, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_bodies", func(s *session) (int, error) {
		return putList(bodies, capacity, size, leastBody, s.bodies().All, s.body)
	})
}

//export gaitgo_riders
func gaitgo_riders(client C.gait_client, key C.int64_t, riders *C.gait_entity, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_riders", func(s *session) (int, error) { return s.riders(int64(key), riders, capacity) })
}

//export gaitgo_parts
func gaitgo_parts(client C.gait_client, model C.int32_t, parts *C.gait_part, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_parts", func(s *session) (int, error) { return s.parts(model, parts, capacity, size) })
}

//export gaitgo_hull
func gaitgo_hull(client C.gait_client, model, part C.int32_t, triangles *C.gait_triangle, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_hull", func(s *session) (int, error) { return s.hull(model, part, triangles, capacity) })
}

//export gaitgo_entities
func gaitgo_entities(client C.gait_client, trait C.gait_id, entities *C.gait_entity, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_entities", func(s *session) (int, error) { return s.entities(trait, entities, capacity) })
}

//export gaitgo_get
func gaitgo_get(client C.gait_client, trait C.gait_id, entity C.gait_entity, value unsafe.Pointer, size C.int32_t) C.int32_t {
	return callOn(client, "gait_get", func(s *session) (int, error) { return s.get(trait, int64(entity), value, size) })
}

//export gaitgo_set
func gaitgo_set(client C.gait_client, id C.gait_id, value *C.const_void, size C.int32_t) C.int32_t {
	return callOn(client, "gait_set", func(s *session) (int, error) { return 0, s.set(id, value, size) })
}

//export gaitgo_send
func gaitgo_send(client C.gait_client, command C.gait_id, target C.gait_entity, payload *C.const_void, size C.int32_t) C.int32_t {
	return callOn(client, "gait_send", func(s *session) (int, error) {
		return s.send(command, int64(target), payload, size)
	})
}

//export gaitgo_notices
func gaitgo_notices(client C.gait_client, notices *C.gait_notice, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_notices", func(s *session) (int, error) {
		return putList(notices, capacity, size, leastNotice, s.notices, func(n notice) cNotice { return n.public })
	})
}

//export gaitgo_notice_value
func gaitgo_notice_value(client C.gait_client, index C.int32_t, value unsafe.Pointer, size C.int32_t) C.int32_t {
	return callOn(client, "gait_notice_value", func(s *session) (int, error) { return 0, s.noticeValue(index, value, size) })
}

//export gaitgo_triangles
func gaitgo_triangles(client C.gait_client, platform C.int32_t, triangles *C.gait_triangle, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_triangles", func(s *session) (int, error) { return s.triangles(platform, triangles, capacity) })
}

//export gaitgo_platforms
func gaitgo_platforms(client C.gait_client, placements *C.gait_placement, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_platforms", func(s *session) (int, error) {
		return putFixed(placements, capacity, s.picture.platforms, func(f geom.Frame) cPlacement { return toPlacement(f.Placement) })
	})
}

//export gaitgo_platform_rotations
func gaitgo_platform_rotations(client C.gait_client, rotations *C.gait_quat, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_platform_rotations", func(s *session) (int, error) {
		return putFixed(rotations, capacity, s.picture.platforms, func(f geom.Frame) cQuat { return toQuat(f.Quat()) })
	})
}

//export gaitgo_solid_changes
func gaitgo_solid_changes(client C.gait_client, solids *C.gait_solid, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_solid_changes", func(s *session) (int, error) {
		return putList(solids, capacity, size, leastSolid, s.built.changes, toSolid)
	})
}

//export gaitgo_solid_triangles
func gaitgo_solid_triangles(client C.gait_client, index C.int32_t, triangles *C.gait_triangle, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_solid_triangles", func(s *session) (int, error) { return s.solidTriangles(index, triangles, capacity) })
}

//export gaitgo_removed_parts
func gaitgo_removed_parts(client C.gait_client, pieces *C.int32_t, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_removed_parts", func(s *session) (int, error) {
		return putFixed(pieces, capacity, s.removedParts(), func(piece int) i32 { return i32(piece) })
	})
}

//export gaitgo_pieces
func gaitgo_pieces(client C.gait_client, pieces *C.gait_piece, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_pieces", func(s *session) (int, error) { return putList(pieces, capacity, size, leastPiece, s.pieces(), toPiece) })
}

//export gaitgo_piece_triangles
func gaitgo_piece_triangles(client C.gait_client, piece C.int32_t, triangles *C.gait_triangle, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_piece_triangles", func(s *session) (int, error) { return s.pieceTriangles(piece, triangles, capacity) })
}

//export gaitgo_chunks
func gaitgo_chunks(client C.gait_client, chunks *C.int32_t, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_chunks", func(s *session) (int, error) {
		return putFixed(chunks, capacity, s.picture.chunks, func(i int) i32 { return i32(i) })
	})
}

//export gaitgo_chunk_triangles
func gaitgo_chunk_triangles(client C.gait_client, chunk C.int32_t, triangles *C.gait_triangle, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_chunk_triangles", func(s *session) (int, error) { return s.chunkTriangles(chunk, triangles, capacity) })
}

//export gaitgo_terrain
func gaitgo_terrain(client C.gait_client, chunk C.int32_t, tiles *C.gait_tile, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_terrain", func(s *session) (int, error) { return s.terrain(chunk, tiles, capacity, size) })
}

//export gaitgo_heights
func gaitgo_heights(client C.gait_client, chunk, tile C.int32_t, heights *C.double, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_heights", func(s *session) (int, error) { return s.heights(chunk, tile, heights, capacity) })
}

//export gaitgo_holes
func gaitgo_holes(client C.gait_client, chunk, tile C.int32_t, holes *C.bool, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_holes", func(s *session) (int, error) { return s.holes(chunk, tile, holes, capacity) })
}

//export gaitgo_set_viewpoint
func gaitgo_set_viewpoint(client C.gait_client, at *C.const_vec3) C.int32_t {
	return callOn(client, "gait_set_viewpoint", func(s *session) (int, error) { return 0, s.setViewpoint(at) })
}

//export gaitgo_markers
func gaitgo_markers(client C.gait_client, markers *C.gait_marker, capacity, size C.int32_t) C.int32_t {
	return callOn(client, "gait_markers", func(s *session) (int, error) {
		return putList(markers, capacity, size, leastMarker, s.markers(), toMarker)
	})
}

//export gaitgo_text
func gaitgo_text(client C.gait_client, what, index C.int32_t, text *C.char, capacity C.int32_t) C.int32_t {
	return callOn(client, "gait_text", func(s *session) (int, error) {
		found, err := s.text(what, index)
		if err != nil {
			return 0, err
		}
		return putFixed(text, capacity, append([]byte(found), 0), func(b byte) char { return char(b) })
	})
}
