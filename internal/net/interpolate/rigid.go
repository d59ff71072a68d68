package interpolate

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/world"
)

// rigidTrack is the part of a track that only a rigid body needs.
type rigidTrack struct {
	// shown is the rotation at the track's Point, and found that of the last call of at.
	shown, found geom.Quat
	smoother     TurnSmoother
}

// show makes the rotation that was last found the track's.
func (b *rigidTrack) show(cut bool) {
	b.shown = b.found
	if cut {
		b.smoother = TurnSmoother{}
	}
}

// at sets p to the body at a tick, which is between two samples, or after from if to is nil.
func (b *rigidTrack) at(p *Point, f *Frame, _ *snapshot.History, from, to *snapshot.Sample, tick float64) {
	since := tick - f.Since(from.Tick)
	pos, rot := from.Pose.Pos(), from.Pose.Rotation()
	*p = Point{Tick: tick, From: from.Snapshot, To: from.Snapshot}
	if to != nil && to.Pose.Cut == from.Pose.Cut && to.Pose.Kind == world.Rigid {
		span := float64(to.Tick - from.Tick)
		p.To, p.Fraction, p.Velocity = to.Snapshot, since/span, to.Pose.Pos().Sub(pos).Scale(1/span)
		pos, rot = pos.Lerp(to.Pose.Pos(), p.Fraction), rot.Lerp(to.Pose.Rotation(), p.Fraction)
	} else {
		p.Fraction, p.Extrapolated, p.Velocity = 1, since > 0, from.Velocity().Scale(1/f.Hz)
		by := p.Velocity.Scale(since)
		if hit, blocked := f.Stage.Solids.Fixed().Ray(pos, pos.Add(by)); blocked {
			by = by.Scale(hit.Fraction)
		}
		pos, rot = pos.Add(by), snapshot.Turned(rot, from.Spin().Scale(since/f.Hz))
	}
	p.Pose, b.found = world.Pose{Pos: pos, Yaw: world.Heading(rot), Cut: from.Pose.Cut, Kind: world.Rigid}, rot
}
