// Package occlusion proves that nothing in one part of a world can be seen from another.
//
// It cuts space into cells, and each cell into regions along the triangles in it. Portals join regions that have no
// triangle between them. Whatever moves or is seen must pass from region to region by portals, so a search that finds no way
// is a proof. That holds for any triangles: they need not be closed, joined or facing any way, and they hide together what none hides alone.
package occlusion

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

const (
	// mostCells bounds a space's memory. Past it, the space starts afresh.
	mostCells = 1 << 14
	// mostRegions is how many one search may visit before it gives up.
	mostRegions = 1 << 16

	// Work is counted in the portals that a search could try in the same time.
	leafWork, triangleWork, faceWork = 300, 50, 20
	// firstWork is what a space may spend on cells at the start, when it needs many at once.
	firstWork = 5_000_000
)

// Contents is what stands in a cell.
type Contents struct {
	Walls []Wall
	// Others are triangles that hide nothing, but can be stood on.
	Others []level.Triangle

	// ground, unless nil, has only solid earth behind it.
	ground *plane
}

func (c *Contents) clear() { c.Walls, c.Others, c.ground = c.Walls[:0], c.Others[:0], nil }

// Space is one room's world. It makes cells as searches reach them, and serves one goroutine at a time.
type Space struct {
	// searching and making are how much more work it may do on searches, and on new cells. They
	// are apart so that a search into unknown country cannot hold up those among cells that it has.
	searching, making int

	level *level.Level
	atlas *atlas
	// extra adds what is in a box besides the level's fixed triangles.
	extra func(to *Contents, box geom.Box)
	cells map[key]*cell
	// search counts searches, so that each can tell which regions it has marked.
	search uint64

	// Scratch space.
	contents  Contents
	triangles []level.Triangle
	queue     []*region
}

// cell is a block as part of one space.
type cell struct {
	*block
	key     key
	regions []region
	// linked says that the regions have their portals.
	linked bool
}

type region struct {
	// search is the last that reached it, along some lines. It is queued if it has yet to pass those on.
	search uint64
	lines  lines
	queued bool
	// goal is the last search that was to end in it.
	goal    uint64
	portals []portal
	cell    *cell
	box     *geom.Box
}

// NewSpace returns the space of a level, and of whatever extra adds to that. Call Changed whenever that changes.
func NewSpace(l *level.Level, extra func(to *Contents, box geom.Box)) *Space {
	return &Space{making: firstWork, level: l, atlas: atlasOf(l), extra: extra, cells: map[key]*cell{}}
}

// Allow says how much work the space may do until the next call. Once that is spent, it proves nothing.
func (s *Space) Allow(work int) {
	s.searching, s.making = work/2, max(s.making, min(s.making, 0)+work/2)
}

// Spend counts some work, and reports whether there was time for it.
func (s *Space) Spend(work int) bool {
	s.searching -= work
	return s.searching > 0
}

// Changed says that the extra contents of a box are not as they were. Any Reach must then be filled again.
func (s *Space) Changed(box geom.Box) {
	box.Min.Y-- // its walls may have been carried down
	if countIn(box) < float64(len(s.cells)) {
		for k := range keysIn(box) {
			s.drop(k)
		}
		return
	}
	for k := range s.cells {
		if k.box().Overlaps(box) {
			s.drop(k)
		}
	}
}

// Trim keeps the space's memory within its bound. Any Reach must then be filled again.
func (s *Space) Trim() {
	if len(s.cells) > mostCells {
		clear(s.cells)
	}
}

func (s *Space) drop(k key) {
	delete(s.cells, k)
	for side := range 6 {
		if c := s.cells[k.beside(side)]; c != nil {
			c.linked = false
		}
	}
}

// cell returns a cell, or nil if it is yet to be made and there is no time.
func (s *Space) cell(k key) *cell {
	if c := s.cells[k]; c != nil || s.making <= 0 {
		return c
	}
	s.contents.clear()
	s.extra(&s.contents, withAbove(k.box()))
	b := s.atlas.blocks[k]
	if b == nil || len(s.contents.Walls)+len(s.contents.Others) > 0 {
		s.triangles = s.contents.addLevel(s.level, k, s.triangles)
		b = newBlock(k, &s.contents, mostWallsInATick)
		s.making -= len(b.regionOf)*(leafWork+triangleWork*min(len(s.contents.Walls), mostWallsInATick)) + triangleWork*len(s.triangles)
	}
	c := &cell{block: b, key: k, regions: make([]region, len(b.regions))}
	for i := range c.regions {
		c.regions[i] = region{cell: c, box: &b.regions[i]}
	}
	s.cells[k] = c
	return c
}

// link gives a cell's regions their portals, and reports whether there was time.
func (s *Space) link(c *cell) bool {
	var neighbours [6]*cell
	for side := range neighbours {
		neighbours[side] = s.cell(c.key.beside(side))
		if neighbours[side] == nil {
			return false
		}
	}
	ways := make([][]portal, len(c.regions))
	for _, o := range c.openings {
		ways[o.from], ways[o.to] = append(ways[o.from], newPortal(&o, &c.regions[o.to])), append(ways[o.to], newPortal(&o, &c.regions[o.from]))
	}
	for side, n := range neighbours {
		openings, known := s.atlas.joins[[2]*block{c.block, n.block}]
		if !known {
			openings = join(c.block, n.block, side)
			s.making -= faceWork * len(c.faces[side])
		}
		for _, o := range openings {
			ways[o.from] = append(ways[o.from], newPortal(&o, &n.regions[o.to]))
		}
	}
	all := slices.Concat(ways...) // side by side in memory
	for i := range c.regions {
		c.regions[i].portals, all = all[:len(ways[i])], all[len(ways[i]):]
	}
	c.linked = true
	return true
}

// enter readies a region for a search to go on from, and reports whether there is time.
func (s *Space) enter(r *region) bool {
	if !r.cell.linked && !s.link(r.cell) {
		return false
	}
	return s.Spend(len(r.portals))
}

// regionAt returns the region that holds a point, or nil if there is no time.
func (s *Space) regionAt(p geom.Vec3) *region {
	c := s.cell(keyAt(p))
	if c == nil {
		return nil
	}
	return &c.regions[c.regionOf[c.leafAt(p)]]
}
