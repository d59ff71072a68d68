// Package occlusion proves that nothing in one part of a world can be seen from another.
//
// It cuts space into cells, and each cell into regions along the triangles in it. Portals join regions that have no
// triangle between them. Whatever moves or is seen must pass from region to region by portals, so a search that finds no way
// is a proof. That holds for any triangles: they need not be closed, joined or facing any way, and they hide together what none hides alone.
package occlusion

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

const (
	// mostCells bounds a space's memory. Past it, the space starts afresh.
	mostCells = 1 << 14
	// mostRegions is how many one search may visit before it gives up.
	mostRegions = 1 << 16

	// Work is counted in the portals that a search could try in the same time.
	cellWork, wallWork, faceWork = 200, 1000, 40
)

// Contents is what stands in a cell.
type Contents struct {
	Walls []Wall
	// Others are triangles that hide nothing, but can be stood on.
	Others []level.Triangle
}

// Space is one room's world. It makes cells as searches reach them, and serves one goroutine at a time.
type Space struct {
	// Work is how much more the space may do. Once that is spent, it proves nothing until its user gives it more.
	Work int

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

// portal leads out of a region, through some part of a box.
type portal struct {
	to           *region
	builder      int64
	narrow       bool
	centre, half geom.Vec3
}

// NewSpace returns the space of a level, and of whatever extra adds to that. Call Changed whenever that changes.
func NewSpace(l *level.Level, extra func(to *Contents, box geom.Box)) *Space {
	return &Space{level: l, atlas: atlasOf(l), extra: extra, cells: map[key]*cell{}}
}

// Changed says that the extra contents of a box are not as they were. Any Reach must then be filled again.
func (s *Space) Changed(box geom.Box) {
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
	if c := s.cells[k]; c != nil || s.Work <= 0 {
		return c
	}
	s.contents.Walls, s.contents.Others = s.contents.Walls[:0], s.contents.Others[:0]
	s.extra(&s.contents, k.box())
	b := s.atlas.blocks[k]
	if b == nil || len(s.contents.Walls)+len(s.contents.Others) > 0 {
		s.triangles = s.contents.addLevel(s.level, k, s.triangles)
		b = newBlock(k, &s.contents)
		s.Work -= cellWork + wallWork*min(len(s.contents.Walls), mostWalls)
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
		if neighbours[side] = s.cell(c.key.beside(side)); neighbours[side] == nil {
			return false
		}
	}
	for i := range c.regions {
		c.regions[i].portals = nil
	}
	for _, o := range c.openings {
		c.regions[o.from].open(o, &c.regions[o.to])
		c.regions[o.to].open(o, &c.regions[o.from])
	}
	for side, n := range neighbours {
		openings, known := s.atlas.joins[[2]*block{c.block, n.block}]
		if !known {
			openings = join(c.block, n.block, side)
			s.Work -= faceWork * len(c.faces[side])
		}
		for _, o := range openings {
			c.regions[o.from].open(o, &n.regions[o.to])
		}
	}
	c.linked = true
	return true
}

func (r *region) open(o opening, to *region) {
	r.portals = append(r.portals, portal{to, o.builder, o.narrow, o.box.Center(), o.box.Size().Scale(0.5)})
}

// enter readies a region for a search to go on from, and reports whether there is time.
func (s *Space) enter(r *region) bool {
	if !r.cell.linked && !s.link(r.cell) {
		return false
	}
	s.Work -= len(r.portals)
	return s.Work > 0
}

// regionAt returns the region that holds a point, or nil if there is no time.
func (s *Space) regionAt(p geom.Vec3) *region {
	c := s.cell(keyAt(p))
	if c == nil {
		return nil
	}
	return &c.regions[c.regionOf[c.leafAt(p)]]
}
