package gait

import (
	"errors"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/mechanics/vision"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Vision says how players see, in a room whose settings have HideBehindWalls.
// The zero value is a first-person eye, and every player on a team of its own.
type Vision struct {
	// CameraReach is how far a third-person camera may be from its character's eye, in metres, up to 100.
	// The camera must not pass through walls.
	CameraReach float64
	// SeeThrough names the level's parts and doors, and the prefabs and kinds of solid, that hide nothing.
	// Names match as in [level.Marker.Is], so "glass" fits "glass.001".
	SeeThrough []string
	// Shares says whether a player or a spectator is shown another player or an NPC, and all that that one sees.
	// It is asked of each pair for each snapshot, so keep it quick. A spectator who shares nobody's sight sees everything.
	Shares func(w World, viewer, other Entity) bool
	// Dash and Leap are metres, over the ground and upwards, by which predicted code may suddenly move a character, up to 100.
	// The room finds that out for itself, but of a system such as a double jump only once a player has used it.
	Dash, Leap float64
	// LateDashes drops the allowance for dashes, blinks and all else that predicted code can do in any place.
	// Far more is then hidden, and a player who dashes round a corner sees those there up to a round trip late.
	LateDashes bool
}

// Vision declares how players see. It has no effect on what clients run, or on which may join.
func (g *Game) Vision(v Vision) {
	const most = 100
	r := g.rules()
	if !(min(v.CameraReach, v.Dash, v.Leap) >= 0 && max(v.CameraReach, v.Dash, v.Leap) <= most) {
		r.Fault("Vision", errors.New("CameraReach, Dash and Leap must each be from 0 to 100 m"))
	}
	if world.Use[vision.Declared](r).Given {
		r.Fault("Vision", errors.New("a game may declare it only once"))
	}
	if slices.Contains(v.SeeThrough, "") {
		r.Fault("Vision", errors.New("a name in SeeThrough is empty"))
	}
	r.Declare("Vision", func() {
		d := world.Use[vision.Declared](r)
		*d = vision.Declared{Given: true, CameraReach: v.CameraReach, Dash: v.Dash, Leap: v.Leap, LateDashes: v.LateDashes, SeeThrough: slices.Clone(v.SeeThrough)}
		if v.Shares != nil {
			d.Shares = func(room *world.Room, viewer, other int64) bool {
				return v.Shares((*Room)(room), Entity(viewer), Entity(other))
			}
		}
	})
}

// Reveal shows a character to an audience for a time, even behind walls, as for a radar ping.
// It replaces any earlier reveal of the character to them, so a time of zero ends one.
func (r *Room) Reveal(e Entity, to Audience, d time.Duration) {
	if to != nil {
		authority.Query[vision.Revealer](r.context()).Reveal(int64(e), func(player int64) bool { return to(Entity(player)) }, int64(r.Ticks(d)))
	}
}
