package rigid

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// skin is a gap that counts as none. It is wider than what rounding does to a resting body.
const skin = 5e-4

// approach follows two pieces along their paths to where they first touch.
type approach struct {
	convex.Separation
	convex.Clipper
	// time is the share of the step that has gone, and a and b are the pieces as they then are.
	time float64
	a, b *convex.Convex
	// hit is set if they touch, and do not merely come near.
	hit bool
	// reach is the most by which the gap could close in the step, with a margin.
	reach float64

	placed [2]convex.Convex
	points [2][]vec
}

// find reports whether two pieces touch in the step, or come near enough that they may. The plane
// at a near miss is one that the paths do not cross, so it cannot deflect them.
func (p *approach) find(a, b *convex.Convex, pathA, pathB *path, near float64) bool {
	const maxRounds = 24
	move := pathA.linear.Sub(pathB.linear)
	travel := move.Len() + pathA.whirl() + pathB.whirl()
	p.time, p.a, p.b, p.reach = 0, a, b, near+travel
	p.Find(a, b, p.reach)
	p.hit = p.Gap <= skin
	if p.hit || p.Gap > p.reach {
		return p.hit
	}
	first := p.Separation
	for range maxRounds {
		closing := float64(pathA.angular.Cross(p.Normal).Len()*pathA.swing) + float64(pathB.angular.Cross(p.Normal).Len()*pathB.swing) - move.Dot(p.Normal)
		if p.Gap >= closing*(1-p.time) {
			if first.Gap < near && first.Gap+move.Dot(first.Normal) >= 0 {
				p.Separation, p.time, p.a, p.b = first, 0, a, b
				return true
			}
			closing = -move.Dot(p.Normal)
			return closing > 0 && p.Gap-float64(closing*(1-p.time)) < near
		}
		p.moveTo(p.time+p.Gap/closing, a, b, pathA, pathB)
		if p.Gap < skin/2 {
			break
		}
	}
	p.hit = true
	return true
}

// moveTo separates the pieces as they are at a time.
func (p *approach) moveTo(time float64, a, b *convex.Convex, pathA, pathB *path) {
	p.time = time
	p.a, p.b = p.place(0, a, pathA), p.place(1, b, pathB)
	p.Find(p.a, p.b, math.MaxFloat64)
}

func (p *approach) place(side int, piece *convex.Convex, along *path) *convex.Convex {
	if along.linear == (vec{}) && along.angular == (vec{}) {
		return piece
	}
	turn := convex.Matrix{X: vec{X: 1}, Y: vec{Y: 1}, Z: vec{Z: 1}}
	if along.swing > 0 {
		turn.SetRotation(turned(geom.Quat{W: 1}, along.angular.Scale(p.time)))
	}
	p.points[side] = p.placed[side].Place(piece, &turn, p.centre(along).Sub(turn.Apply(along.centre)), p.points[side][:0])
	return &p.placed[side]
}

// centre returns how far along a path its centre has come.
func (p *approach) centre(along *path) vec { return along.centre.Add(along.linear.Scale(p.time)) }

// opening returns how much the gap at a point grows over a whole step, at the rate that it has now.
func (p *approach) opening(at vec, pathA, pathB *path) float64 {
	return pathA.at(at.Sub(p.centre(pathA))).Sub(pathB.at(at.Sub(p.centre(pathB)))).Dot(p.Normal)
}

// patch returns the points of contact. Each is an arm from a's centre, with a gap that is traced back to the start of the step.
func (p *approach) patch(pathA, pathB *path) []convex.Point {
	points := p.Touch(p.a, p.b, &p.Separation, p.reach)
	if len(points) == 0 && p.hit && p.time > 0 { // corner to corner, where neither face covers the other
		points = append(points, convex.Point{At: p.Nearest(p.a, p.b, &p.Separation), Gap: p.Gap})
	}
	centre := p.centre(pathA)
	for i := range points {
		point := &points[i]
		if p.time > 0 {
			point.Gap = convex.Max(point.Gap-float64(p.time*p.opening(point.At, pathA, pathB)), 0)
		}
		point.At = point.At.Sub(centre)
	}
	return points
}

// apart reports whether two pieces surely stay further apart than a margin.
func apart(a, b *convex.Convex, pathA, pathB *path, margin float64) bool {
	d := a.Centre.Sub(b.Centre)
	return d.Len() > a.Outer+b.Outer+margin+pathA.linear.Sub(pathB.linear).Len()+pathA.whirl()+pathB.whirl()
}
