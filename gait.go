// Package gait is movement netcode: a game describes its state and rules once,
// an authoritative room runs them, and clients predict them with the same code.
//
// A [Game] is made of plugins, which declare three kinds of thing:
//
//   - traits, which are state: [Trait], [PredictedTrait] and [OwnerTrait];
//   - commands, which a client asks for: [Command] and [PredictedCommand];
//   - events, which clients are told: [Event] and [Effect].
//
// Movement is extended with a [Mode], a [Motion], a [Trigger], [Controls] and [Game.Speeds].
// Package physics adds balls, crates and vehicles.
//
// Game code is handed one of three contexts, and can do only what that one
// allows. A [Step] is one character's predicted step, a [Room] is the
// authority, and a [View] is what one client knows.
//
// The two ends are packages room and client. Packages server and dial put them
// on a network, local runs them without one, and lab runs them in virtual time.
//
// Units are metres, seconds and radians. Y is up and the axes are
// right-handed, as in glTF. A position is the feet. Yaw 0 faces +Z, and a
// quarter turn faces +X.
package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Tick counts a room's fixed steps. It never wraps, and no value is special.
type Tick int64

// Entity names something in a room; 0 is nothing. A room never gives the same
// one out twice. A player is named by its character's, for its whole stay.
type Entity int64

// TheRoom is the entity that holds the traits of the room itself.
const TheRoom Entity = world.TheRoom

// None is the payload or reply of something that needs none.
type None struct{}

// Input is what a player does during one tick.
type Input = move.Input

// Pose is how a character looks.
type Pose struct {
	Pos        geom.Vec3
	Yaw, Pitch float64
	Locomotion move.Locomotion
	Crouched   bool
	// Cut changes with each move that must not be smoothed, such as a
	// teleport. It wraps, so compare it only for equality.
	Cut  uint8
	Kind Kind
	// Mode and Motion name the [Mode] that it is in and the [Motion] that it is playing, if any.
	Mode, Motion string
	// Platform is the one that it rides, counting the level's from 1; 0 for none.
	// On a client, another character's stays set until the picture has blended out of the ride.
	Platform int
	// Dead is set from [Room.Kill] until a respawn.
	Dead bool
	// Size is a character's or a prop's capsule. A client has another's to the nearest 2 mm.
	Size move.Size
	// Velocity is in metres a second. For a character that rides a platform, it is relative to that. A client
	// works out another character's from its snapshots. One that is held by [Room.SetPose] has none in the room.
	Velocity geom.Vec3
}

// Placement returns the pose's place and yaw, in which +Z is ahead.
func (p Pose) Placement() geom.Placement { return geom.Placement{Pos: p.Pos, Yaw: p.Yaw} }

// Kind says what an entity with a pose is.
type Kind = world.Kind

// The kinds.
const (
	Player = world.Player
	NPC    = world.NPC   // a character that the room steers
	Prop   = world.Prop  // any other entity with a pose; a [Sight] does not see it
	Body   = world.Rigid // a body of package physics, whose Pos is the origin of its shape
)
