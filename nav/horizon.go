package nav

import (
	"math"
	"slices"
)

// A whole mesh knows its islands, so a search of it never looks for a goal that it cannot reach. A map
// does not, and its tiles may be costly. This file keeps a search of one from spreading over all of it.

const (
	// horizon is how much nearer to its goal a search gets before it stops, if it bakes on demand, in tiles.
	horizon = 8
	// A search gives up at mostPatches tiles, or at mostBaked if none are cut from a whole mesh.
	mostPatches, mostBaked = 4096, 512
	// fewPatches is the tiles that a search may have however large they are.
	fewPatches = 32
	// mostSealed is the tiles within which a goal's surroundings are looked at, to see if they have a way in.
	mostSealed = 16
	// mostGoals is how many goals one search may give up for a nearer one.
	mostGoals = 8
)

// bounds is the state of those limits in one search.
type bounds struct {
	// doubtAt is the count of tiles at which to check that the goal has a way in, and goals how many have had none.
	doubtAt, goals int
	// startGap is the distance from the start to the goal on the map, in cells.
	startGap float64
}

func (f *Finder) setBounds() {
	const spare, wide = 12, 3
	f.startGap = groundDistance(f.start.pos, f.goal.pos)
	f.doubtAt = spare + int(wide*f.startGap/tileCells)
}

// gained returns how many tiles nearer to the goal a crossing is than the start.
func (f *Finder) gained(at int32) float64 {
	if at == none {
		return 0
	}
	return (f.startGap - groundDistance(f.crossings[at].pos, f.goal.pos)) / tileCells
}

// full reports whether a search has all the tiles that it may. They must fit in the
// cache together, or one that is begun again after each few bakes would never end.
func (p *patchwork) full() bool {
	most := mostBaked
	if p.whole() {
		most = mostPatches
	}
	return len(p.patches) >= most || len(p.patches) >= fewPatches && p.bytes > p.from.mesh.tiles.capacity()/4*3
}

// withinBounds applies the limits before a step of the search, and may give it another goal. If they end it, it sets the path.
func (f *Finder) withinBounds(path *Path) bool {
	p := f.patches
	full := p.full() && p.label != cutOff
	switch {
	case p.missing:
		f.paused, path.Status = false, Waiting
		return false
	case (full || p.from.mesh.OnDemand()) && f.startGap > (horizon+2)*tileCells && f.gained(f.nearest) >= horizon:
		f.paused, path.More = false, true
		f.endShort(path)
		return false
	case len(f.open) == 0 && p.label == cutOff:
		f.paused, path.Status = false, Unreachable
		return false
	case len(f.open) == 0 || full:
		f.keepToReached()
		return f.aim(path) && f.withinBounds(path)
	case len(p.patches) >= f.doubtAt && f.goals < mostGoals && p.label != cutOff:
		f.doubtAt = math.MaxInt
		if f.seal() {
			f.goals++
			return f.aim(path) && f.withinBounds(path)
		}
		return f.withinBounds(path)
	}
	return true
}

// keepToReached cuts off all polygons but those that the search has reached.
func (f *Finder) keepToReached() {
	polygons := f.mesh.polygons
	f.patches.label = cutOff
	for i := range polygons {
		polygons[i].island = cutOff
	}
	reach := func(polygon int32) {
		if !polygons[polygon].banned {
			polygons[polygon].island = mayBeReached
		}
	}
	reach(f.start.polygon)
	for i := arrival + 1; i < len(f.crossings); i++ {
		if c := &f.crossings[i]; c.search == f.search {
			reach(f.mesh.links[c.link].to)
		}
	}
}

// seal spreads backwards from the goal. If that soon ends without finding the start, it cuts off all that it found.
func (f *Finder) seal() bool {
	p := f.patches
	type entrance struct{ from, to int32 }
	var entrances []entrance
	var entered []int32
	f.look++
	f.see(f.goal.polygon)
	found := []int32{f.goal.polygon}
	for i := 0; i < len(found); i++ {
		at := found[i]
		if number := f.mesh.polygons[at].patch; !slices.Contains(entered, number) {
			entered = append(entered, number)
			if len(entered) > mostSealed {
				return false
			} else if p.kinds != 0 {
				p.eachEntrance(number, func(from, to int32) { entrances = append(entrances, entrance{from, to}) })
			}
		}
		if at == f.start.polygon || f.mesh.polygons[f.start.polygon].banned {
			return false
		}
		for j, end := f.linksOf(at); j < end; j++ {
			if l := &f.mesh.links[j]; l.leg == 0 && f.see(l.to) {
				found = append(found, l.to)
			}
		}
		for _, e := range entrances {
			if e.to == at && f.see(e.from) {
				found = append(found, e.from)
			}
		}
	}
	for _, polygon := range found {
		f.mesh.polygons[polygon].island = cutOff
	}
	return true
}
