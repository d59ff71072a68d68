package bake

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/move"
)

// Leaper finds jumps and drops, and tests each with the character's real step.
type Leaper struct {
	params move.Params
	steer  func(p *move.Params, s *move.State, to geom.Vec3) move.Input
	view   *collide.View
	// trials are a slow room and a fast one. A leap must work in both.
	trials [2]trial
	// rise is the height of a jump, and minGroundY as in baker.
	rise, minGroundY float64
}

type trial struct {
	*motor.Controller
	hz int
}

// Leap is a jump, or else a drop.
type Leap struct {
	From, To geom.Vec3
	Jump     bool
}

// LeapReach is how far a leap may go on the map, in metres.
func LeapReach(p *move.Params) float64 { return float64(15 * p.Radius) }

// longestDrop is how far down a leap may go, in metres.
func longestDrop(p *move.Params) float64 { return float64(2.5 * p.Height) }

// NewLeaper returns a leaper for a character that is steered in some way.
func NewLeaper(scene *Scene, p move.Params, steer func(*move.Params, *move.State, geom.Vec3) move.Input) (*Leaper, error) {
	l := &Leaper{params: p, steer: steer, view: scene.world(1).Fixed()}
	_, l.minGroundY = geom.SinCos(p.MaxSlope)
	if p.Gravity > 0 {
		l.rise = min(p.JumpSpeed*p.JumpSpeed/(2*p.Gravity), longestDrop(&p))
	}
	// The slow room's character is a little weaker, as a real one is never quite where the link starts.
	weak := p
	weak.JumpSpeed, weak.RunSpeed = p.JumpSpeed*0.98, p.RunSpeed*0.95
	slow, err := scene.controller(weak, 20)
	if err != nil {
		return nil, err
	}
	fast, err := scene.controller(p, 60)
	l.trials = [...]trial{{slow, 20}, {fast, 60}}
	return l, err
}

// floor returns the first walkable ground on the way down through a point of the map.
func (l *Leaper) floor(at geom.Vec2, high, low float64) (y float64, ok bool) {
	hit, ok := l.view.Ray(at.AtHeight(high), at.AtHeight(low))
	return hit.Point.Y, ok && hit.Normal.Y >= l.minGroundY
}

// stand returns where the character rests, if it can, on a floor of about some height.
func (l *Leaper) stand(floor geom.Vec3) (geom.Vec3, bool) {
	slack := float64(l.params.Height / 6)
	feet, ok := lowered(l.view, &l.params, floor.Add(geom.Vec3{Y: slack}), 2*slack)
	placed := l.trials[1].Place(feet, 0)
	return placed.Pos, ok && placed.Grounded && !placed.Crouched && placed.Pos.Sub(feet).Len() < l.params.Radius/8
}

// clear returns how far a level ray goes, up to a limit.
func (l *Leaper) clear(from geom.Vec3, way geom.Vec2, limit float64) float64 {
	if hit, ok := l.view.Ray(from, from.Add(way.Scale(limit).AtHeight(0))); ok {
		return float64(limit * hit.Fraction)
	}
	return limit
}

// Append appends the leaps that go straight out from a point on the mesh's edge: one to each of the nearest floors.
func (l *Leaper) Append(leaps []Leap, edge geom.Vec3, out geom.Vec2) []Leap {
	const mostFloors = 3
	p := &l.params
	from, ok := l.stand(edge)
	if !ok {
		return leaps
	}
	high, low := from.Y+l.rise+p.StepHeight, from.Y-longestDrop(p)
	reach := l.clear(from.Ground().AtHeight(high), out, LeapReach(p)) - p.Radius
	kerb := l.clear(from.Add(geom.Vec3{Y: p.StepHeight + p.Radius}), out, reach)
	stride := float64(p.Radius * 0.75)
	// run counts the strides that the floor in hand has lasted. It is negative once that floor is dealt with.
	last, run, floors, left := from.Y, math.MinInt32, 0, false
	for d := stride; d <= reach && floors < mostFloors; d += stride {
		at := from.Ground().Add(out.Scale(d))
		y, ok := l.floor(at, high, low)
		run++
		if !ok || math.Abs(y-last) > p.StepHeight || d-stride < kerb && kerb <= d && kerb < reach {
			run, left = 0, true
		}
		last = y
		if !ok {
			last = math.Inf(-1)
		}
		if !left && d > 2.5*p.Radius {
			break // the floor simply carries on
		}
		// Two strides in, the character is clear of the edge or the wall where the floor began.
		if run < 2 {
			continue
		}
		if to, ok := l.stand(at.AtHeight(y)); ok {
			run, floors = math.MinInt32, floors+1
			if drop := (Leap{from, to, false}); to.Y < from.Y-p.StepHeight && l.works(drop) {
				leaps = append(leaps, drop)
			} else if jump := (Leap{from, to, true}); l.rise > 0 && l.works(jump) {
				leaps = append(leaps, jump)
			}
		}
	}
	return leaps
}

func (l *Leaper) works(leap Leap) bool {
	return l.lands(l.trials[0], leap) && l.lands(l.trials[1], leap)
}

// lands reports whether the character first comes down on the leap's floor, and then gets to its end.
func (l *Leaper) lands(t trial, leap Leap) bool {
	const seconds = 3
	p, s := &l.params, t.Place(leap.From, 0)
	flown, landed := false, false
	for range seconds * t.hz {
		in, before := l.steer(p, &s, leap.To), s.Pos
		if leap.Jump && (!flown || !landed && s.Vel.Y > 0) {
			in.Buttons |= move.Jump
		}
		t.Step(&s, in)
		miss := s.Pos.Sub(leap.To)
		flown = flown || !s.Grounded
		landed = landed || flown && s.Grounded
		switch {
		case landed && (!s.Grounded || math.Abs(miss.Y) > p.StepHeight || miss.Ground().Len() > 2.5*p.Radius):
			return false
		case landed && miss.Ground().Len() < p.Radius/4:
			return true
		case s.Pos == before && s.Grounded, miss.Y < -p.Height && s.Vel.Y < 0:
			return false
		}
	}
	return false
}
