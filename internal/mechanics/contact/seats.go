package contact

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// A rider is drawn in its vehicle's frame, so that the errors of the two are hidden alike and it never slides off.

// seatLook is where another character was last drawn, and if it is seated, where that is in its vehicle.
type seatLook struct {
	seated       bool
	local, drawn geom.Vec3
}

// vehicleOf returns a rider's vehicle as it is drawn, and as it is at a moment with no smoothing.
func (pt *painter) vehicleOf(rider *Member, now timeline.Moment) (shown *world.Figure, plain world.Figure) {
	for i := 0; rider.Character.Seated && i < len(pt.set.all); i++ {
		if p := pt.set.all[i]; p.Body != nil && p.Body.Seats(rider.ID) && pt.find(p.ID) != nil {
			return &pt.find(p.ID).shown, pt.figure(p, now, now)
		}
	}
	return nil, plain
}

func localTo(f *world.Figure, point geom.Vec3) geom.Vec3 {
	return geom.Quat{X: -f.Rot.X, Y: -f.Rot.Y, Z: -f.Rot.Z, W: f.Rot.W}.Rotate(point.Sub(f.Pos))
}

func (pt *painter) seatOwn(now timeline.Moment) {
	if shown, plain := pt.vehicleOf(pt.own, now); shown != nil {
		own, _ := pt.seat.Character.PoseAt(now)
		drawn, _ := pt.seat.Picture.Drawn(pt.own.ID)
		drawn.Pos = shown.Pos.Add(shown.Rot.Rotate(localTo(&plain, own.Pos)))
	}
}

// seatOther also eases one in and out, as word of that comes late.
func (pt *painter) seatOther(p *predicted, l *look, f *interpolate.Frame, how interpolate.Smoothing) {
	const speed = 10 // metres a second: faster than it climbs, so as to catch up
	shown, plain := pt.vehicleOf(&p.Member, f.Platforms)
	if shown == nil {
		if from := l.shown.Pose; l.seat.seated {
			from.Pos = l.seat.drawn.Add(l.plain.Velocity.Scale(f.Length.Seconds()))
			l.smoother.Absorb(how, from, l.shown.Pose)
			l.shown = l.plain
			l.smoother.Apply(&l.shown.Pose)
		}
		l.seat = seatLook{drawn: l.shown.Pos}
		return
	}
	if !l.seat.seated {
		l.seat = seatLook{seated: true, local: localTo(shown, l.seat.drawn)}
	}
	way := localTo(&plain, pt.figure(p, f.Platforms, f.Platforms).Pos).Sub(l.seat.local)
	if far := way.Len(); far > MaxReach {
		l.seat.local = l.seat.local.Add(way) // it is new to the picture, or was put there with a cut
	} else {
		l.seat.local = l.seat.local.Add(way.Unit().Scale(min(far, float64(speed*f.Length.Seconds()))))
	}
	l.seat.drawn = shown.Pos.Add(shown.Rot.Rotate(l.seat.local))
	l.shown.Pos = l.seat.drawn
}
