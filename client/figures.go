package client

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// body returns a body where its playhead is.
func (p *picture) body(e *entity) world.DrawnBody {
	drawn := world.DrawnBody{Entity: int64(e.id), Figure: figureOf(&p.frame, e, &e.Point, e.Rotation())}
	e.Smoother.Apply(&drawn.Pose)
	if newest := e.Newest(); p.display.NoInterpolation {
		drawn.Pose, drawn.Rot, drawn.At = *e.NewestPose(&p.frame, newest), newest.Pose.Rotation(), timeline.Moment{Tick: newest.Tick}
	}
	return drawn
}

func figureOf(f *interpolate.Frame, e *entity, at *interpolate.Point, rot geom.Quat) world.Figure {
	to := e.History.At(at.To)
	asleep := at.Pose.Kind == world.Rigid && to != nil && to.Pose.Asleep() && at.Velocity == geom.Vec3{}
	pose := at.Pose
	pose.Velocity = at.Velocity.Scale(f.Hz)
	return world.Figure{Pose: pose, Rot: rot, Asleep: asleep, At: timeline.MomentOf(f.Origin, at.Tick)}
}

func (p *picture) Bodies() []world.DrawnBody { return p.bodies }

// bodyPlace returns where an entity is among the bodies, or belongs. Those with no entity come last.
func (p *picture) bodyPlace(id int64) (int, bool) {
	if id == 0 {
		return len(p.bodies), false
	}
	return slices.BinarySearchFunc(p.bodies, id, func(b world.DrawnBody, id int64) int { return cmp.Compare(uint64(b.Entity-1), uint64(id-1)) })
}

func (p *picture) Playhead(id int64) (timeline.Moment, bool) {
	if e := p.entities.find(id); e != nil && e.Playing {
		return timeline.MomentOf(p.frame.Origin, e.Point.Tick), true
	}
	return timeline.Moment{}, false
}

func (p *picture) Sampled(id int64, at timeline.Moment) (world.Figure, bool) {
	if e := p.entities.find(id); e != nil {
		if point, rot, ok := e.At(&p.frame, at.Since(p.frame.Origin)); ok {
			return figureOf(&p.frame, e, &point, rot), true
		}
	}
	return world.Figure{}, false
}

func (p *picture) Show(id int64, as *world.Figure) *world.DrawnBody {
	if as.Kind != world.Rigid {
		if c := p.character(id); c != nil {
			c.Pose, c.Velocity, c.Tick, c.Fraction = gait.Pose(as.Pose), as.Velocity, gait.Tick(as.At.Tick), as.At.Fraction
			c.Predicted, c.Extrapolated = as.Predicted, c.Extrapolated && !as.Predicted
		}
		return nil
	}
	if e := p.entities.find(id); e != nil {
		e.predicted = as.Predicted
	}
	i, found := p.bodyPlace(id)
	if !found {
		p.bodies = slices.Insert(p.bodies, i, world.DrawnBody{Entity: id})
	}
	p.bodies[i].Figure = *as
	return &p.bodies[i]
}

func (p *picture) Shown(id int64) world.Figure {
	if c := p.character(id); c != nil {
		at := timeline.Moment{Tick: int64(c.Tick), Fraction: c.Fraction}
		return world.Figure{Pose: world.Pose(c.Pose), At: at, Predicted: c.Predicted}
	}
	if i, found := p.bodyPlace(id); found {
		return p.bodies[i].Figure
	}
	return world.Figure{}
}
