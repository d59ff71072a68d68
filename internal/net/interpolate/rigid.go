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
	// arc lasts for several frames. ends is the snapshots at its ends.
	arc  Arc
	ends [2]int64
}

// show makes the rotation that was last found the track's.
func (b *rigidTrack) show(cut bool) {
	b.shown = b.found
	if cut {
		b.smoother = TurnSmoother{}
	}
}

// at sets p to the body at a tick, which is between two samples, or after from if to is nil.
func (b *rigidTrack) at(p *Point, f *Frame, h *snapshot.History, from, to *snapshot.Sample, tick float64) {
	var pos geom.Vec3
	since := tick - f.Since(from.Tick)
	*p = Point{Tick: tick, From: from.Snapshot, To: from.Snapshot}
	if joined(from, to) {
		if ends := [2]int64{from.Snapshot, to.Snapshot}; ends != b.ends {
			b.arc, b.ends = NewArc(h, from, to, f.Hz), ends
		}
		span := float64(to.Tick - from.Tick)
		p.To, p.Fraction = to.Snapshot, since/span
		p.Velocity = b.arc.velocity(p.Fraction).Scale(1 / span)
		pos, b.found = b.arc.At(p.Fraction)
	} else {
		flight, seconds := flightAt(from, h.Before(from), snapshot.Flight{}, f.Hz), since/f.Hz
		p.Fraction, p.Extrapolated, p.Velocity = 1, since > 0, flight.After(seconds).Vel.Scale(1/f.Hz)
		pos, b.found = f.extrapolateBody(from.Pose.Pos(), flight.Moved(seconds)), world.Turned(from.Pose.Rotation(), flight.Spin.Scale(seconds))
	}
	p.Pose = world.Pose{Pos: pos, Yaw: world.Heading(b.found), Cut: from.Pose.Cut, Kind: world.Rigid}
}

// extrapolateBody moves a body on by a guess. Its origin never passes through the level, but slides along it.
func (f *Frame) extrapolateBody(pos, by geom.Vec3) geom.Vec3 {
	// This keeps it on its own side of a triangle.
	const margin = 0.01
	for range 2 {
		if by == (geom.Vec3{}) {
			break
		}
		reach := by.Add(by.Unit().Scale(margin))
		hit, blocked := f.Stage.Solids.Still(f.Platforms).Ray(pos, pos.Add(reach))
		if !blocked {
			return pos.Add(by)
		}
		gone := by.Unit().Scale(max(float64(reach.Len()*hit.Fraction)-margin, 0))
		pos, by = pos.Add(gone), by.Sub(gone)
		by = by.Sub(hit.Normal.Scale(by.Dot(hit.Normal)))
	}
	return pos
}
