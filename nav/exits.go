package nav

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/bake"
)

// exit is a link, and where on the mesh it starts.
type exit struct {
	Link
	from place
}

// reachOf returns how far a link's ends may be moved to the mesh. A leap that was tested must start and end where it did.
func (p *patchwork) reachOf(l *Link) float64 {
	if l.Name == "" && l.Kind&(Jump|Drop) != 0 {
		return float64(p.mesh.scale.height / 6)
	}
	return p.mesh.reach(0)
}

// eachLink calls visit with each link that the request may take, in each of its directions, if it could start or end in a tile.
func (p *patchwork) eachLink(at bake.Place, leaps bool, visit func(Link)) {
	if leaps && p.kinds&(Jump|Drop) != 0 {
		for _, l := range p.leaps(at) {
			if l.Kind&p.kinds != 0 {
				visit(l)
			}
		}
	}
	p.changes = p.from.within(p.changes[:0], p.grid.Box(at, 2*p.mesh.reach(0)), func(c *Change) bool {
		return c.lift > 0 && p.kinds&Lift != 0 || c.link != nil && c.link.Kind&p.kinds != 0
	})
	for _, c := range p.changes {
		if c.lift > 0 {
			for _, l := range p.rides(c.lift) {
				visit(l)
			}
			continue
		}
		l := *c.link
		visit(l)
		if l.BothWays {
			l.From, l.To, l.Board, l.Alight = l.To, l.From, l.Alight, l.Board
			visit(l)
		}
	}
}

// near reports whether a link's end could be moved into a tile.
func (p *patchwork) near(at bake.Place, end geom.Vec3) bool {
	return p.grid.Box(at, p.mesh.reach(0)).Contains(end)
}

// findExits finds those of a patch, unless it has them.
func (p *patchwork) findExits(number int32) {
	if p.patches[number].firstExit != unlinked {
		return
	}
	first, at := len(p.exits), p.patches[number].at
	if p.kinds != 0 {
		p.eachLink(at, true, func(l Link) {
			if !p.near(at, l.From) {
				return
			}
			if from, ok := p.nearest(l.From, nearestQuery{reach: p.reachOf(&l)}); ok && p.mesh.polygons[from.polygon].patch == number {
				p.exits = append(p.exits, exit{l, from})
			}
		})
	}
	p.patches[number].firstExit, p.patches[number].endExit = int32(first), int32(len(p.exits))
}

// landing returns where on the mesh a link ends.
func (p *patchwork) landing(l *Link) (place, bool) {
	return p.nearest(l.To, nearestQuery{reach: p.reachOf(l)})
}

// eachEntrance calls visit with the polygons at the two ends of each link that ends in a patch.
func (p *patchwork) eachEntrance(number int32, visit func(from, to int32)) {
	at := p.patches[number].at
	enter := func(l Link) {
		if !p.near(at, l.To) {
			return
		}
		to, lands := p.landing(&l)
		if !lands || p.mesh.polygons[to.polygon].patch != number {
			return
		}
		if from, ok := p.nearest(l.From, nearestQuery{reach: p.reachOf(&l)}); ok {
			visit(from.polygon, to.polygon)
		}
	}
	p.eachLink(at, false, enter)
	for i := int32(0); i < 9 && p.kinds&(Jump|Drop) != 0; i++ {
		for _, l := range p.leaps(bake.Place{X: at.X + i%3 - 1, Z: at.Z + i/3 - 1}) {
			if l.Kind&p.kinds != 0 {
				enter(l)
			}
		}
	}
}
