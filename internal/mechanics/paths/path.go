// Package paths walks characters to goals: NPCs, and players who click to move.
//
// The room plans a path over its navmesh and sends it to the player. The walk starts on the tick
// whose input first names the path, so it is predicted exactly, however late the path arrived.
// Going round others is part of the input too, so it causes no correction either.
package paths

import (
	"errors"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/nav"
)

// MaxPoints bounds a path. A longer one is cut short, and the rest is planned later.
const MaxPoints = 512

// Path is a walk that the room has planned for a character.
type Path struct {
	Offer
	Points []geom.Vec3
	// Legs are its links, in order. A client is sent only what it needs to cross them.
	Legs []nav.Leg

	// left is the distance from each point to the end, once that has been needed.
	left []float64
}

// Offer is all of a path but its points.
type Offer struct {
	// ID rises with each of a character's paths, from 1.
	ID uint32
	// Cut is the character's count of cuts when it was planned. After another, the path is void.
	Cut uint8
	Run bool
	// Asked says that the player asked for it, and not game code.
	Asked bool
	// Again says that it carries on the walk before it. If it has no points, it ends that walk.
	Again, NoAvoidance bool
	Arrival            float64 `gait:"0..1000,step=1/4096"`
}

type point struct {
	At geom.Vec3 `gait:"-1e7..1e7,step=1/4096"`
}

type leg struct {
	At                   int          `gait:"0..511"`
	Kind                 nav.LinkKind `gait:"1..16"`
	Platform             int          `gait:"0..1023"`
	Stand, Board, Alight geom.Vec3    `gait:"-1e7..1e7,step=1/4096"`
}

var (
	legs   = schema.Must[leg]()
	offers = schema.Must[Offer]()
	points = schema.Must[point]()

	errLongPath = errors.New("a path has too many points")
	errBadLeg   = errors.New("a path has a link that is not between two of its points")
)

// Write makes w the path's message, and rounds the path to match.
func (p *Path) Write(w *bits.Writer) {
	wire.WriteStruct(w, wire.PathMessage, offers, &p.Offer)
	last, row := slices.Clone(points.Zero), slices.Clone(points.Zero)
	for i := range p.Points {
		at := point{p.Points[i]}
		points.Pack(&at, row)
		points.Unpack(row, &at)
		w.Bool(true)
		points.WriteDelta(w, last, row)
		p.Points[i], last, row = at.At, row, last
	}
	w.Bool(false)
	row = slices.Clone(legs.Zero)
	for i := range p.Legs {
		l := &p.Legs[i]
		sent := leg{l.At, l.Kind, l.Platform, l.Stand, l.Board, l.Alight}
		legs.Pack(&sent, row)
		legs.Unpack(row, &sent)
		w.Bool(true)
		legs.WriteDelta(w, legs.Zero, row)
		l.Stand, l.Board, l.Alight = sent.Stand, sent.Board, sent.Alight
	}
	w.Bool(false)
}

// Read reads a path's message.
func Read(message []byte) (*Path, error) {
	r := bits.NewReader(message[1:])
	p, row := &Path{Offer: wire.ReadStruct(&r, offers)}, slices.Clone(points.Zero)
	for r.Bool() {
		if len(p.Points) == MaxPoints {
			return nil, errLongPath
		}
		var at point
		points.ReadDelta(&r, row, row)
		points.Unpack(row, &at)
		p.Points = append(p.Points, at.At)
	}
	row = slices.Clone(legs.Zero)
	for r.Bool() {
		var l leg
		legs.ReadDelta(&r, legs.Zero, row)
		legs.Unpack(row, &l)
		p.Legs = append(p.Legs, nav.Leg{At: l.At, Link: nav.Link{Kind: l.Kind, Platform: l.Platform, Stand: l.Stand, Board: l.Board, Alight: l.Alight}})
		if !p.fits(len(p.Legs) - 1) {
			return nil, errBadLeg
		}
	}
	return p, r.Finish()
}

// fits reports whether a leg joins two of the points, after those of the leg before it.
func (p *Path) fits(leg int) bool {
	at := p.Legs[leg].At
	return at >= 0 && at < len(p.Points)-1 && (leg == 0 || at > p.Legs[leg-1].At)
}

// legFrom returns the first link that starts at a point or after it, or nil.
func (p *Path) legFrom(point uint32) *nav.Leg {
	for i := range p.Legs {
		if int64(p.Legs[i].At) >= int64(point) {
			return &p.Legs[i]
		}
	}
	return nil
}

// onFoot returns the points up to the first link from one on, or to the end.
func (p *Path) onFoot(from uint32) []geom.Vec3 {
	if l := p.legFrom(from); l != nil {
		return p.Points[:l.At+1]
	}
	return p.Points
}

// leftFrom returns how far a character has to go, if it is heading for a point.
func (p *Path) leftFrom(pos geom.Vec3, next uint32) float64 {
	if int64(next) >= int64(len(p.Points)) {
		return 0
	}
	if p.left == nil {
		p.left = make([]float64, len(p.Points))
		for i := len(p.Points) - 2; i >= 0; i-- {
			p.left[i] = p.left[i+1] + p.Points[i+1].Sub(p.Points[i]).Len()
		}
	}
	return p.left[next] + p.Points[next].Sub(pos).Len()
}
