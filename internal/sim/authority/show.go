package authority

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// blendTime is how long the picture of a character takes to settle on a platform, or off it.
const blendTime = 400 * time.Millisecond

// platformBlend is the platform that a character is shown relative to, as of a tick and a count of cuts.
type platformBlend struct {
	world.PlatformBlend
	tick int64
	cuts uint8
}

// Captured is an entity and its state in the snapshot in hand.
type Captured struct {
	*Entity
	State *snapshot.State
}

// Capture gives the scene each entity as it is now, for a snapshot.
func (w *World) Capture() {
	w.On.Capturing.run(w)
	for _, e := range w.Entities.All {
		state := snapshot.State{Tick: w.Tick, Stepped: w.Tick, Traits: e.Traits, Row: maskedRow(w, e)}
		if c := e.Character; c != nil {
			body, tick := c.Body(), c.Driver.ShownTick()
			if look := c.ShownLook; look != nil {
				body.Yaw, body.Pitch = look.Yaw, look.Pitch
			}
			c.blend.follow(w, &body, tick)
			// One that is sent beyond the view may be on a solid of which its watchers have not heard.
			if w.Stage.LevelsPlatform(c.blend.Platform) == 0 && (e.Source.Always() || e.Player == nil && e.Source.Owner() != 0) {
				c.blend.PlatformBlend = world.PlatformBlend{}
			}
			state.Tick, state.Stepped, state.At = tick, c.Tick, body.Pos.Ground()
			state.Pose, state.Exact = w.Stage.NetPose(&body, c.Kind, tick, c.blend.PlatformBlend)
		}
		if e.Body != nil {
			w.captured = state // a local would escape through the interface, for every entity
			e.Body.Capture(&w.captured)
			state = w.captured
		}
		if e.Hidden() {
			state.Traits = 0
		}
		w.Entities.scene.Capture(e.Source, &state)
		if len(w.On.Captured) > 0 {
			w.captured = state
			w.On.Captured.run(Captured{e, &w.captured})
		}
	}
}

func (b *platformBlend) follow(w *World, body *world.Body, tick int64) {
	on, change := body.Platform, float64(tick-b.tick)/float64(w.Ticks(blendTime))
	if on == 0 && !body.Grounded && b.Platform != 0 && isAbove(&w.Stage, b.Platform, body, tick) {
		on = b.Platform // a jump does not leave it
	}
	switch {
	case body.Cuts() != b.cuts:
		b.PlatformBlend = world.PlatformBlend{Platform: on, Weight: float64(min(on, 1))}
	case on != 0 && on == b.Platform:
		b.Weight = min(b.Weight+change, 1)
	case b.Weight > change:
		b.Weight -= change
	default:
		b.PlatformBlend = world.PlatformBlend{Platform: on}
	}
	b.tick, b.cuts = tick, body.Cuts()
}

// isAbove reports whether a character is over a platform, or nearly.
func isAbove(stage *world.Stage, platform uint16, body *world.Body, tick int64) bool {
	solid, ok := stage.Solids.Find(collide.ID(platform), timeline.Moment{Tick: tick})
	if !ok {
		return false
	}
	size := stage.SizeOf(body)
	box, margin := solid.Shape.Bounds(), size.Radius
	box.Max.Y += float64(4 * size.Height)
	return box.Grow(geom.Vec3{X: margin, Y: margin, Z: margin}).Contains(solid.Local(body.Pos))
}
