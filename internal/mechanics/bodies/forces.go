package bodies

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// maxLift is the most upward acceleration that is spread over a step. The rest stays an impulse.
const maxLift = 1000

// Forces is one body just before a step, as its kind's predicted code sees it. What that adds does not wake the body.
type Forces struct {
	Body  *Body
	scene *contact.Scene
	near  []*contact.Member
	// These are for a stage that is watched. Keeping is the copy of the scene that the determinism check has asked for.
	step    *world.Opaque[world.Step]
	keeping *keptScene
}

func (f *Forces) apply(b *Body) {
	if b.Kind == nil || len(b.Kind.Forces) == 0 && b.Kind.Wheels == nil || b.Fixed {
		return
	}
	f.Body = b
	if in, driven := f.Driver(); driven && (f.scene.Stage.Manual(&in) || b.Asleep() && in.Buttons != 0) {
		b.Wake()
	}
	climb := b.Vel.Y
	switch {
	case b.Asleep() || len(b.Kind.Forces) == 0:
	case f.scene.Stage.Watcher != nil:
		f.runWatched()
	default:
		f.run()
	}
	climb = b.Vel.Y - climb
	b.GravityScale, b.Lift = b.Spec.GravityScale, 0
	if b.Kind.Wheels != nil && b.Kind.Wheels.Roll(f) {
		b.GravityScale = 0
	} else if climb > 0 {
		// As one impulse, a force that equals the body's weight would make it rise.
		hz := float64(f.scene.Stage.Hz)
		b.Lift = min(float64(climb*hz), maxLift)
		b.Vel.Y -= b.Lift / hz
	}
}

func (f *Forces) run() {
	for _, run := range f.Body.Kind.Forces {
		run(f)
	}
}

// Scene returns the scene, for its stage and its tick.
func (f *Forces) Scene() *contact.Scene { return f.scene }

// Driver returns the input of the one in the first seat, whose Yaw is the way that it looks.
// It has only the buttons that other players' clients are sent.
func (f *Forces) Driver() (in move.Input, ok bool) {
	tie := f.Body.Ties.Riders[0]
	if tie.Entity == 0 || tie.Leaving {
		return in, false
	}
	driver := f.scene.Find(tie.Entity)
	if !tie.holds(driver) {
		return in, false
	}
	in = driver.Character.Input
	in.Yaw, in.Buttons = geom.WrapAngle(in.Yaw+driver.Character.Turn), in.Buttons&contact.MovementButtons
	return in, true
}

// Ground is where a ray has met something, and how that is moving there.
type Ground struct {
	level.Hit
	Velocity geom.Vec3
	// Slippery is as in a [level.Surface].
	Slippery float64
	// Body is nil for the level and its platforms.
	Body *Body
}

// Ray returns the first of the level, its platforms and the other solid bodies between two points, as the step finds them.
func (f *Forces) Ray(from, to geom.Vec3) (first Ground, found bool) {
	solids, before := f.scene.Stage.Solids, timeline.Moment{Tick: f.scene.Tick - 1}
	hit, found := solids.At(before).Ray(from, to)
	first.Hit = hit.Hit
	if found && hit.Solid != collide.Level {
		platform, _ := solids.Find(hit.Solid, before)
		first.Velocity = solids.FrameAt(&platform, f.scene.Tick).World(platform.Local(hit.Point)).Sub(hit.Point).Scale(float64(f.scene.Stage.Hz))
		first.Velocity, first.Slippery = first.Velocity.Add(platform.Rotate(platform.Surface.Conveyor)), platform.Surface.Slippery
	}
	f.near = f.scene.Near(f.near[:0], geom.BoxAt(from).Include(to))
	for _, m := range f.near {
		if f.keeping != nil {
			f.keeping.add(m)
		}
		b := bodyOf(m)
		if b == nil || b == f.Body || !f.Body.Meets(b) {
			continue
		}
		if hit, ok := b.Ray(from, to); ok && (!found || hit.Fraction < first.Fraction) {
			first, found = Ground{Hit: hit, Velocity: b.VelocityAt(hit.Point), Body: b}, true
		}
	}
	return first, found
}
