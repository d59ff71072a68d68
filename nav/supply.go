package nav

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/bake"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// partKey names a part of a map.
type partKey struct {
	size Key
	at   bake.Place
	// lift is a platform's number. leaper is set for links that are found, as they depend on all a character's parameters.
	lift   int
	leaper any
}

// sighting is the sum of the changes that bore on a part, at some version of a map.
type sighting struct{ changes, version uint64 }

// mostSeen bounds a map's sightings. Losing one costs only time.
const mostSeen = 1 << 13

// supplier gets the parts of a map for one finder, within its limits.
type supplier struct {
	from *Map
	// asked are the parameters of the last request, and the rest follows from them.
	asked  move.Params
	grid   bake.Grid
	size   Key
	leaper any

	// limited is set by [Finder.Limit]. Each call then starts with bakes at mostBakes.
	limited                bool
	mostBakes, bakes, cuts int
	since                  uint64
	// missing says that a part was not to be had, and stale that an old one was used.
	missing, stale bool
}

// mostCuts bounds the tiles that a limited call cuts from the whole mesh, which takes about 0.1 ms each.
const mostCuts = 12

// Limit makes the finder of a [Map] bake at most so many tiles in a call, and give the status [Waiting] if that is
// too few. In place of a tile that it lacks, it uses an older one that has all changes up to a [Map.Version].
func (f *Finder) Limit(bakes int, version uint64) {
	if p := f.patches; p != nil {
		p.limited, p.mostBakes, p.since = true, bakes, version
	}
}

// Stale reports whether the last search or query used such an older tile.
func (f *Finder) Stale() bool { return f.patches != nil && f.patches.stale }

// Baked returns how many tiles the last call baked.
func (f *Finder) Baked() int {
	if f.patches == nil {
		return 0
	}
	return f.patches.mostBakes - f.patches.bakes
}

// suit readies it for a character, and reports whether the parameters are valid.
func (s *supplier) suit(own *move.Params) bool {
	if own == nil {
		own = &s.from.params
	}
	if *own == s.asked && s.leaper != nil {
		return true
	}
	p, err := s.from.rounded(own)
	if err != nil {
		return false
	}
	s.asked, s.grid, s.size, s.leaper = *own, bake.NewGrid(s.from.level, p), KeyOf(s.from.level, p), p
	return true
}

func (s *supplier) allow() { s.bakes, s.cuts = s.mostBakes, mostCuts }

// whole reports whether the mesh has the polygons of this size's unchanged tiles.
func (s *supplier) whole() bool { return s.size == s.from.mesh.key && !s.from.mesh.OnDemand() }

// nothing stands in for a part that is missing.
var nothing = new(part)

// get returns a part, which depends on the changes in a box.
func (s *supplier) get(key partKey, box geom.Box, makePart func([]*Change) *part) *part {
	m := s.from
	now, last, seen := m.sight(key, box)
	p := m.mesh.tiles.peek(cacheKey{key, now.changes})
	if p == nil && s.limited && seen && last.version >= s.since {
		if p = m.mesh.tiles.peek(cacheKey{key, last.changes}); p != nil {
			s.stale = true
			return p
		}
	}
	if p == nil {
		if s.limited && s.bakes == 0 {
			return s.cut(key, now)
		} else if !s.cuttable(key, now) {
			s.bakes--
		}
		var changes []*Change
		changes, now = m.gather(box)
		p = m.mesh.tiles.get(cacheKey{key, now.changes}, func() *part { return makePart(changes) })
	}
	if !seen || now != last {
		m.note(key, now)
	}
	return p
}

func (s *supplier) cuttable(key partKey, now sighting) bool {
	return key.leaper == nil && now.changes == 0 && s.whole()
}

// cut is get for a call that may bake no more. It never waits for another goroutine.
func (s *supplier) cut(key partKey, now sighting) *part {
	if s.cuttable(key, now) && s.cuts > 0 {
		s.cuts--
		if shapes, ok := s.from.mesh.cut(&s.grid, key.at); ok {
			p := newTile(&s.grid, key.at, shapes)
			s.from.mesh.tiles.put(cacheKey{key, 0}, p)
			s.from.note(key, now)
			return p
		}
	}
	s.missing = true
	return nothing
}

func (s *supplier) tile(at bake.Place) *part {
	return s.get(partKey{size: s.size, at: at}, s.grid.Box(at, 0), func(changes []*Change) *part { return s.makeTile(at, changes) })
}

func (s *supplier) makeTile(at bake.Place, changes []*Change) *part {
	key := partKey{size: s.size, at: at}
	if len(changes) == 0 {
		return s.bare(key)
	}
	known := s.from.mesh.tiles.get(cacheKey{key, 0}, func() *part { return s.bare(key) })
	shapes, numbers, areas := s.from.bakeTile(&s.grid, at, changes, known.mesh.shapes())
	t := newTile(&s.grid, at, shapes)
	t.areas = areas
	for i := range t.mesh.polygons {
		t.mesh.polygons[i].area = numbers[i]
	}
	return t
}

// bare makes a tile as it is with no changes.
func (s *supplier) bare(key partKey) *part {
	mesh := s.from.mesh
	if s.whole() {
		if shapes, ok := mesh.cut(&s.grid, key.at); ok {
			return newTile(&s.grid, key.at, shapes)
		}
	}
	return newTile(&s.grid, key.at, mesh.stored(key, scaleOf(&s.grid.Params), func() []lattice.Polygon {
		shapes, _, _ := s.from.bakeTile(&s.grid, key.at, nil, nil)
		return shapes
	}))
}

// leaps returns the jumps and drops from a tile.
func (s *supplier) leaps(at bake.Place) []Link {
	box := s.grid.Box(at, bake.LeapReach(&s.grid.Params))
	return s.get(partKey{size: s.size, at: at, leaper: s.leaper}, box, func(changes []*Change) *part {
		// The tile must be of these very changes, as the result is kept under their sum.
		own, sum := changesIn(changes, s.grid.Box(at, 0))
		tile := s.from.mesh.tiles.get(cacheKey{partKey{size: s.size, at: at}, sum}, func() *part { return s.makeTile(at, own) })
		return &part{found: findLeaps(&tile.mesh, s.from.sceneOf(changes), s.grid.Params)}
	}).found
}

// rides returns the links of a lift.
func (s *supplier) rides(number int) []Link {
	lift, margin := &s.from.level.Platforms()[number-1], float64(4*s.grid.Params.Radius)+s.grid.Params.Height
	box := lift.Reach.Grow(geom.Vec3{X: margin, Y: margin, Z: margin})
	return s.get(partKey{size: s.size, lift: number, leaper: s.leaper}, box, func(changes []*Change) *part {
		return &part{found: findRides(number, lift, s.from.sceneOf(changes), s.grid.Params)}
	}).found
}

func changesIn(changes []*Change, box geom.Box) (within []*Change, sum uint64) {
	for _, c := range changes {
		if c.box.Overlaps(box) {
			within, sum = append(within, c), sum+c.hash
		}
	}
	return within, sum
}

// sight returns the sum of the changes in a part's box now, and as it was when the part was last used.
func (m *Map) sight(key partKey, box geom.Box) (now, last sighting, seen bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if last, seen = m.seen[key]; seen && last.version == m.version {
		return last, last, true
	}
	now.version = m.version
	m.changes.each(box, func(c *Change) { now.changes += c.hash })
	return now, last, seen
}

// gather returns the changes that shape what is in a box.
func (m *Map) gather(box geom.Box) ([]*Change, sighting) {
	m.mu.Lock()
	defer m.mu.Unlock()
	changes, sum := changesIn(m.changes.sorted(nil, box, func(c *Change) bool { return c.hash != 0 }), box)
	return changes, sighting{sum, m.version}
}

func (m *Map) note(key partKey, s sighting) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.seen) >= mostSeen {
		clear(m.seen)
	}
	if s.version >= m.seen[key].version {
		m.seen[key] = s
	}
}
