package rewind

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
)

// poseQuestion asks how a sender had drawn an entity. That depends on what it was sent, so a recording holds the answer.
type poseQuestion struct {
	shot   *shot
	entity int64
	pose   world.Pose
	drawn  bool
}

// Pose implements world.Poses.
func (s *shot) Pose(entity int64) (world.Pose, bool) {
	q := &poseQuestion{shot: s, entity: entity}
	s.w.Consult(q)
	return q.pose, q.drawn
}

func (q *poseQuestion) Code(c *authority.Coder) {
	q.drawn = c.Bool(q.drawn)
	if p := &q.pose; q.drawn {
		c.Values(codec.Fields{
			&p.Pos, &p.Yaw, &p.Pitch, &p.Locomotion, &p.Crouched, &p.Cut, &p.Kind, &p.Mode, &p.Motion, &p.Platform, &p.Dead,
			&p.Size.Radius, &p.Size.Height, &p.Size.CrouchHeight, &p.Velocity,
		})
	}
}

func (q *poseQuestion) Ask() {
	s := q.shot
	now, posed := (*world.Open(&s.w.Game)).Pose(q.entity)
	if !posed {
		return
	}
	f, drawn := s.place(q.entity, 0)
	if now.Kind == world.Rigid {
		f, drawn = s.locate(s.w.Entities.Find(q.entity))
		f.yaw = world.Heading(f.rot)
	}
	if drawn {
		q.pose, q.drawn = s.poseOf(&f, now), true
	}
}

// poseOf fills a figure out into a pose. What neither a sample nor a trail has is as it is now.
func (s *shot) poseOf(f *figure, pose world.Pose) world.Pose {
	hz := float64(s.w.Stage.Hz)
	switch {
	case f.sample != nil:
		pose = s.sight.PoseOf(&f.sample.Pose, f.sample.Tick, s.sight.Platforms)
		if from, to := f.span[0], f.span[1]; from != nil && to.Tick > from.Tick {
			a, b := s.sight.PoseOf(&from.Pose, from.Tick, s.sight.Platforms), s.sight.PoseOf(&to.Pose, to.Tick, s.sight.Platforms)
			pose.Pitch = geom.LerpAngle(a.Pitch, b.Pitch, min(f.fraction, 1))
			pose.Velocity = b.Pos.Sub(a.Pos).Scale(hz / float64(to.Tick-from.Tick))
		}
	case f.guessed != nil && f.at != timeline.Moment{}:
		then, _ := f.guessed.at(f.at)
		before, _ := f.guessed.at(timeline.MomentOf(f.at.Tick-1, f.at.Fraction))
		pose.Pitch, pose.Cut = then.pitch, then.cuts
		if before.cuts == then.cuts && before.tick < then.tick {
			pose.Velocity = then.pos.Sub(before.pos).Scale(hz)
		}
	}
	pose.Pos, pose.Yaw, pose.Crouched = f.pos, f.yaw, f.crouched
	return pose
}
