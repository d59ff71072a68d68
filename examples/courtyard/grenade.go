package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// Blast is where a grenade went off.
type Blast struct {
	At geom.Vec3 `gait:"step=0.01"`
}

const (
	fuse        = 2 * time.Second
	blastRadius = 4
)

// Grenade is a body that a predicted step makes, so it leaves the hand at once. Only the room sets it off.
type Grenade struct {
	Kind  *physics.Kind
	Throw *gait.PredictedCommand[gait.None, gait.None]
	Blast *gait.Event[Blast]
}

func (gr *Grenade) add(g *gait.Game) {
	gr.Kind = physics.NewKind(g, "grenade", physics.Sphere(0.12), physics.Mass(0.4), physics.Bounce(0.4), physics.Damping(0.3, 8))
	gr.Blast = gait.NewEvent[Blast](g, "blast", gait.Lossy(500*time.Millisecond))
	gr.Throw = gait.NewPredictedCommand[gait.None, gait.None](g, "lob", gait.Cooldown(time.Second))
	gr.Throw.Handle(func(s *gait.Step, _ gait.None) error {
		gr.Kind.Throw(s, physics.State{Pos: s.Eye(), Velocity: lob(s).Scale(8)})
		return nil
	})
	g.EachTick(gait.AfterSteps, "fuses", func(r *gait.Room) {
		for b := range gr.Kind.All(r) {
			if _, thrown := b.Thrown(); r.Now()-thrown >= r.Ticks(fuse) {
				at := b.State().Pos
				r.Despawn(b.Entity())
				gr.blast(r, at)
			}
		}
	})
}

// blast throws the bodies and the characters that are near, unless something solid shields them.
func (gr *Grenade) blast(r *gait.Room, at geom.Vec3) {
	gr.Blast.Send(r, gait.Everyone, Blast{at})
	for e := range r.Entities() {
		pose, placed := r.Pose(e)
		middle := pose.Pos.Add(geom.Vec3{Y: 0.5})
		way := middle.Sub(at)
		if !placed || way.Len() > blastRadius {
			continue
		}
		if first, blocked := r.Ray(at, middle); blocked && first.Entity != e {
			continue
		}
		way = way.Ground().Scale(0.7 / max(way.Len(), 0.1)).AtHeight(0.7)
		if b, isBody := physics.Find(r, e); isBody {
			shove(b, way, 12)
		} else {
			r.Launch(e, way.Scale(7))
		}
	}
}
