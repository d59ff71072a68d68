// Package plaza is a social world for 500. Run it with "gait play --game plaza".
//
// All of its state is in traits and solids. So it has no code for saving: a server with a store keeps what players place.
package plaza

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// Plaza is the game, with its declarations. It holds no state, so it can serve many rooms.
type Plaza struct {
	*gait.Game

	Profiles  *gait.Trait[Profile]
	Introduce *gait.Command[Profile, gait.None]

	Say     *gait.Command[Words, gait.None]
	Said    *gait.Event[Speech]
	Emote   *gait.Command[Emote, gait.None]
	Emoting *gait.Trait[Emoting]

	Benches *gait.Trait[gait.None]
	Sit     *gait.Command[gait.None, gait.None]
	Sitting *gait.Attachment

	Things                   *gait.Trait[Thing]
	Make                     *gait.Command[Order, gait.None]
	PickUp, PutDown, PutAway *gait.Command[gait.None, gait.None]
	Carried                  *gait.Attachment

	Blocks *gait.Solids
	Build  *gait.PredictedCommand[Dye, gait.None]
	Knock  *gait.PredictedCommand[gait.None, gait.None]

	Keys  *gait.OwnerTrait[Key]
	deeds *gait.Trait[deed]
}

// New returns the game, which the server and the browser both run.
func New() *Plaza {
	p := withoutBlocks("2")
	p.addBlocks(p.Game)
	return p
}

// Earlier returns the game as Gait 1.0.0 had it, without which the recordings made then could not be played.
func Earlier() []*gait.Game { return []*gait.Game{withoutBlocks("1").Game} }

func withoutBlocks(version string) *Plaza {
	p := new(Plaza)
	p.Game = gait.NewGame("plaza", version,
		p.addProfiles, p.addChat, p.addEmotes, p.addBenches, p.addThings, p.addCarrying, p.addDeeds,
		p.addPortals, p.addLocals, (*gait.Game).Separate)
	return p
}

// Room returns the settings of a room that plays the game, except for its level.
func (p *Plaza) Room() room.Config {
	// Nobody aims here, so it can tick at half the usual rate.
	return room.Config{Game: p.Game, Seats: 500, TickHz: 30, SnapshotHz: 15, ViewRadius: 40, Paths: room.PathRules{AllowMoveTo: true}}
}

// Reach is how near, in metres, a player must be to use a bench or a thing.
const Reach = 2.5

// TooFar refuses a command whose target is out of reach.
const TooFar gait.Refusal = "too far"

// inReach uses the room's positions, which a client cannot forge.
func inReach(r *gait.Room, c gait.Call[gait.None]) bool { return r.Near(c.Target, Reach)(c.From) }

// spawnProp makes an entity that has a place and one trait.
func spawnProp[T any](r *gait.Room, at geom.Placement, trait *gait.Trait[T], value T) (gait.Entity, error) {
	e, err := r.Spawn()
	if err != nil {
		return 0, err
	}
	r.SetPose(e, gait.Pose{Pos: at.Pos, Yaw: at.Yaw})
	if err := trait.Set(r, e, value); err != nil {
		r.Despawn(e)
		return 0, err
	}
	return e, nil
}

// somewhere returns a random goal near a marker named "haunt" or, if the level has none, near the given point.
func somewhere(l *level.Level, near geom.Vec3, random func() float64) gait.Goal {
	const spread = 10
	if haunts := l.MarkersNamed("haunt"); len(haunts) > 0 {
		near = haunts[int(random()*float64(len(haunts)))].Pos
	}
	offset := geom.Vec3{X: random() - 0.5, Z: random() - 0.5}.Scale(spread)
	return gait.Goal{To: near.Add(offset), Closest: true}
}
