package nav

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/bake"
)

// Map is a mesh as one world has it now: with its doors, its added solids, its areas and its links, and for a
// character of any size. Any number of maps may share a mesh, and any number of goroutines a map.
//
// A change costs almost nothing by itself. The tiles that it touches are baked when a search next needs them.
type Map struct {
	mesh   *Mesh
	level  *level.Level
	params move.Params

	mu      sync.Mutex
	changes index
	version uint64
	// shaping counts the changes that alter tiles, and costs the areas with each cost under 1.
	shaping int
	costs   map[float64]int
	// doors has the driven platforms, by their number.
	doors map[int]*Change
	// seen is what each part of the map was made from, when it was last used.
	seen map[partKey]sighting
}

// NewMap returns the map of a level as it starts, with the areas and links that its markers describe. The mesh
// must be for that level and those parameters. If the error is only about markers, the map is good without those.
func NewMap(mesh *Mesh, l *level.Level, p move.Params) (*Map, error) {
	switch err := checkInput(l, &p); {
	case mesh == nil:
		return nil, errors.New("nav: a map needs a mesh")
	case err != nil:
		return nil, err
	case mesh.key != Key{} && mesh.key != KeyOf(l, p):
		return nil, errors.New("nav: the mesh was baked for another level, or for a character of another size")
	}
	m := &Map{mesh: mesh, level: l, params: p, costs: map[float64]int{}, doors: map[int]*Change{}, seen: map[partKey]sighting{}}
	for i, platform := range l.Platforms() {
		marker, _ := l.Marker(platform.Name)
		switch ignored, _ := marker.Bool("nav_ignore"); {
		case ignored:
		case platform.Driven:
			m.doors[i+1] = m.add(doorAt(&platform, 0))
		case len(bake.Stops(platform.Path)) > 1:
			m.add(&Change{box: platform.Reach, lift: i + 1})
		}
	}
	return m, m.addMarkers()
}

// Plain reports whether a request needs nothing but the mesh itself, so that [NewFinder]'s finder can answer it.
func (m *Map) Plain(r Request) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.shaping == 0 && r.Links == 0 && !m.mesh.OnDemand() && (r.Params == nil || sizeOf(r.Params) == sizeOf(&m.params))
}

// Version rises with each change.
func (m *Map) Version() uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.version
}

// SetDoor puts a driven platform at a share of its path. It returns the boxes that the
// door was in and is in, or nothing if it has not moved or paths ignore it. Calls must not overlap.
func (m *Map) SetDoor(platform int, share float64) []geom.Box {
	was := m.doors[platform]
	if was == nil || !geom.Finite(share) {
		return nil
	}
	now := doorAt(&m.level.Platforms()[platform-1], share)
	if now.hash == was.hash {
		return nil
	}
	m.Replace(was, now)
	m.doors[platform] = now
	return []geom.Box{was.box, now.box}
}

func doorAt(p *level.BakedPlatform, share float64) *Change {
	return Solid{Shape: p.Shape, Frame: p.Path.FrameAt(float64(share * p.Path.Duration())), OneWay: p.Surface.OneWay}.Change()
}

func (m *Map) add(c *Change) *Change {
	m.Replace(nil, c)
	return c
}

// Replace takes one change out of the map and puts another in, with no search seeing the map between. Either may be nil.
func (m *Map) Replace(old, c *Change) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.version++
	if old != nil && m.changes.remove(old) {
		m.count(old, -1)
	}
	if c != nil && m.changes.add(c) {
		m.count(c, 1)
	}
}

func (m *Map) count(c *Change, by int) {
	if c.hash != 0 {
		m.shaping += by
	}
	if a := c.area; a != nil && a.PerMetre > 0 && a.PerMetre < 1 {
		m.costs[a.PerMetre] += by
		if m.costs[a.PerMetre] == 0 {
			delete(m.costs, a.PerMetre)
		}
	}
}

// leastCost returns a cost that no metre is under.
func (m *Map) leastCost(own *Costs) float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	least := 1.0
	for cost := range m.costs {
		least = min(least, cost)
	}
	for _, c := range own {
		if c.Area != "" && c.PerMetre > 0 {
			least = min(least, max(c.PerMetre, minCost))
		}
	}
	return least
}

// within appends the changes that meet a box on the map, in an order that does not depend on when they were made.
func (m *Map) within(to []*Change, box geom.Box, keep func(*Change) bool) []*Change {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.changes.sorted(to, box, keep)
}

// size is the parameters that shape a mesh.
type size struct {
	radius, height, step, slope, snap float64
	bounds                            geom.Box
}

func sizeOf(p *move.Params) size {
	return size{p.Radius, p.Height, p.StepHeight, p.MaxSlope, p.SnapDistance, p.Bounds}
}

// rounded returns the parameters that a character's tiles are baked for. Those that differ from the map's
// are rounded to the safe side, so that characters of nearly one size share tiles.
func (m *Map) rounded(own *move.Params) (move.Params, error) {
	if own == nil {
		return m.params, nil
	}
	p, base := *own, &m.params
	if err := p.Validate(); err != nil {
		return p, fmt.Errorf("nav: %w", err)
	}
	round := func(v *float64, base, perUnit, side float64) {
		const slack = 0.02 // of a step, as parameters are rounded for the wire
		if *v != base {
			*v = float64(side * math.Ceil(float64(side**v*perUnit)-slack) / perUnit)
		}
		if math.Abs(*v-base) < slack/perUnit {
			*v = base
		}
	}
	round(&p.Radius, base.Radius, 20, 1)
	round(&p.Height, base.Height, 10, 1)
	round(&p.StepHeight, base.StepHeight, 20, -1)
	round(&p.SnapDistance, base.SnapDistance, 20, -1)
	round(&p.MaxSlope, base.MaxSlope, 180/math.Pi, -1)
	p.Height = max(p.Height, 2*p.Radius)
	p.StepHeight, p.SnapDistance, p.MaxSlope = p.StepHeight+0, p.SnapDistance+0, p.MaxSlope+0 // never -0
	p.CrouchHeight, p.WalkSpeed, p.CrouchSpeed = p.Height, base.WalkSpeed, base.CrouchSpeed
	return p, p.Validate()
}

// sceneOf returns the level with some changes.
func (m *Map) sceneOf(changes []*Change) *bake.Scene {
	scene := &bake.Scene{Level: m.level}
	for _, c := range changes {
		if c.solid != nil {
			scene.Added = append(scene.Added, c.solid()...)
		} else if c.part > 0 {
			scene.Gone = append(scene.Gone, c.part-1)
		}
	}
	return scene
}
