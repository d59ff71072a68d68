package vision

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

func canHide(e *authority.Entity) bool { return e.Character != nil && e.Character.Kind != world.Prop }

// crowd is a room's figures, and finds those that are in each other's range.
type crowd struct {
	byID map[int64]*figure
	// subjects are those in the world, by ID.
	subjects    []*figure
	anyAttached bool

	// With a view radius, squares has the subjects by place, but for those that are sent from any distance.
	radius  float64
	squares map[[2]int64][]*figure
	always  []*figure
}

func newCrowd(viewRadius float64) crowd {
	c := crowd{byID: map[int64]*figure{}, squares: map[[2]int64][]*figure{}}
	if viewRadius > 0 {
		c.radius = snapshot.LeaveRadius(viewRadius) + 1 // a view rounds places, so it may keep one a little further
	}
	return c
}

func (c *crowd) update(w *authority.World) {
	for id, f := range c.byID {
		if f.Removed() {
			delete(c.byID, id)
		}
	}
	clear(c.squares)
	c.subjects, c.always, c.anyAttached = c.subjects[:0], c.always[:0], false
	for _, e := range w.Entities.All {
		if !canHide(e) {
			continue
		}
		f := c.byID[e.ID]
		if f == nil {
			f = &figure{Character: e.Character}
			c.byID[e.ID] = f
		}
		if !f.looked {
			f.pairs = f.pairs[:0] // a verdict holds only if it is reviewed in every snapshot
		}
		f.follow()
		if !f.InWorld() {
			continue
		}
		c.subjects, c.anyAttached = append(c.subjects, f), c.anyAttached || f.body.Attached
		if c.radius == 0 || e.Source.Always() || e.Player == nil && e.Source.Owner() != 0 {
			c.always = append(c.always, f)
		} else {
			c.squares[c.squareOf(f)] = append(c.squares[c.squareOf(f)], f)
		}
	}
}

func (c *crowd) squareOf(f *figure) [2]int64 {
	return [2]int64{geom.Int(math.Floor(f.body.Pos.X / c.radius)), geom.Int(math.Floor(f.body.Pos.Z / c.radius))}
}

// near appends the subjects that a viewer could be sent, by ID.
func (c *crowd) near(to []*figure, viewer *figure) []*figure {
	to = append(to, c.always...)
	if c.radius > 0 {
		middle := c.squareOf(viewer)
		for i := range int64(9) {
			for _, f := range c.squares[[2]int64{middle[0] + i/3 - 1, middle[1] + i%3 - 1}] {
				if f.body.Pos.Sub(viewer.body.Pos).Ground().Len() <= c.radius {
					to = append(to, f)
				}
			}
		}
		slices.SortFunc(to, func(a, b *figure) int { return cmp.Compare(a.ID, b.ID) })
	}
	return slices.DeleteFunc(to, func(f *figure) bool { return f == viewer })
}
