package capi

/*
#cgo e2e CFLAGS: -Wall -Wextra -Wno-unused-parameter -Werror
// Otherwise the DLL would need those of MinGW beside it.
#cgo windows LDFLAGS: -static
#include <stdlib.h>
#include "gait.h"

void gaitgo_set_error(_GoString_ text);
*/
import "C"

import (
	"sync"
	"unsafe"

	"github.com/gaitnet/gait/geom"
)

// The header's types and constants, so that other files need not import "C".
type (
	i32    = C.int32_t
	i64    = C.int64_t
	u32    = C.uint32_t
	double = C.double
	char   = C.char

	cBody      = C.gait_body
	cPart      = C.gait_part
	cQuat      = C.gait_quat
	cCharacter = C.gait_character
	cSolid     = C.gait_solid
	cPiece     = C.gait_piece
	cPlacement = C.gait_placement
	cHit       = C.gait_hit
	cInput     = C.gait_input
	cMarker    = C.gait_marker
	cNotice    = C.gait_notice
	cOptions   = C.gait_options
	cPose      = C.gait_pose
	cFlight    = C.gait_flight
	cStatus    = C.gait_status
	cTile      = C.gait_tile
	cBool      = C.bool
	cTriangle  = C.gait_triangle
	cVec3      = C.gait_vec3
)

const (
	errHandle   = C.GAIT_ERROR_HANDLE
	errArgument = C.GAIT_ERROR_ARGUMENT
	errID       = C.GAIT_ERROR_ID
	errCapacity = C.GAIT_ERROR_CAPACITY
	errState    = C.GAIT_ERROR_STATE
	errLimit    = C.GAIT_ERROR_LIMIT
	errGame     = C.GAIT_ERROR_GAME

	optionOwnPhysics = C.GAIT_OWN_PHYSICS
	optionThin       = C.GAIT_THIN
	optionSpectator  = C.GAIT_SPECTATOR

	stateJoining      = C.GAIT_JOINING
	statePlaying      = C.GAIT_PLAYING
	stateLoading      = C.GAIT_LOADING
	stateReconnecting = C.GAIT_RECONNECTING
	stateEnded        = C.GAIT_ENDED

	flagCrouched     = C.GAIT_CROUCHED
	flagDead         = C.GAIT_DEAD
	flagExtrapolated = C.GAIT_EXTRAPOLATED
	flagOwned        = C.GAIT_OWNED
	flagPredicted    = C.GAIT_PREDICTED
	flagAsleep       = C.GAIT_ASLEEP
	flagSensor       = C.GAIT_SENSOR

	noPlatform = C.GAIT_NO_PLATFORM
	noChunk    = C.GAIT_NO_CHUNK

	noticeAccepted  = C.GAIT_ACCEPTED
	noticeRefused   = C.GAIT_REFUSED
	noticeCorrected = C.GAIT_CORRECTED

	textEnding       = C.GAIT_TEXT_ENDING
	textRoom         = C.GAIT_TEXT_ROOM
	textTransport    = C.GAIT_TEXT_TRANSPORT
	textSeat         = C.GAIT_TEXT_SEAT
	textLevelHash    = C.GAIT_TEXT_LEVEL_HASH
	textPlatformName = C.GAIT_TEXT_PLATFORM_NAME
	textMarkerName   = C.GAIT_TEXT_MARKER_NAME
	textMarkerExtras = C.GAIT_TEXT_MARKER_EXTRAS
	textCorrection   = C.GAIT_TEXT_CORRECTION
	textSolidKind    = C.GAIT_TEXT_SOLID_KIND
	textSolidPrefab  = C.GAIT_TEXT_SOLID_PREFAB
	textPieceName    = C.GAIT_TEXT_PIECE_NAME
	textModelName    = C.GAIT_TEXT_MODEL_NAME
)

// Where each struct ended in its first version, which is the least that a caller may pass. These never change.
const (
	leastBody      = unsafe.Offsetof(cBody{}.cut) + 4
	leastPart      = unsafe.Offsetof(cPart{}.form) + 4
	leastCharacter = unsafe.Offsetof(cCharacter{}.platform) + 4
	leastInput     = unsafe.Offsetof(cInput{}.buttons) + 4
	leastMarker    = unsafe.Offsetof(cMarker{}.max) + 24
	leastNotice    = unsafe.Offsetof(cNotice{}.error) + 8
	leastOptions   = unsafe.Offsetof(cOptions{}.flags) + 4
	leastSolid     = unsafe.Offsetof(cSolid{}.gone) + 1
	leastPiece     = unsafe.Offsetof(cPiece{}.one_way) + 1
	leastPose      = unsafe.Offsetof(cPose{}.cut) + 4
	leastFlight    = unsafe.Offsetof(cFlight{}.weapon) + 4
	leastTile      = unsafe.Offsetof(cTile{}.rows) + 4
	leastStatus    = unsafe.Offsetof(cStatus{}.gravity) + 8
)

// A call from C stays on its thread, so these two reach the caller's own message.
func setError(message string) { C.gaitgo_set_error(message) }
func lastError() string       { return C.GoString(C.gait_error()) }

func goString(text *char) string { return C.GoString(text) }

// cStrings holds the names that gait_name has given out. They are never freed, and a game has only so many.
var cStrings sync.Map

func permanent(text string) *char {
	if kept, ok := cStrings.Load(text); ok {
		return kept.(*char)
	}
	made := C.CString(text)
	kept, lost := cStrings.LoadOrStore(text, made)
	if lost {
		C.free(unsafe.Pointer(made))
	}
	return kept.(*char)
}

func toVec3(v geom.Vec3) cVec3                { return cVec3{double(v.X), double(v.Y), double(v.Z)} }
func fromVec3(v cVec3) geom.Vec3              { return geom.Vec3{X: float64(v.x), Y: float64(v.y), Z: float64(v.z)} }
func toQuat(q geom.Quat) cQuat                { return cQuat{double(q.X), double(q.Y), double(q.Z), double(q.W)} }
func toPlacement(f geom.Placement) cPlacement { return cPlacement{toVec3(f.Pos), double(f.Yaw)} }
func toBool(b bool) C.bool                    { return C.bool(b) }
