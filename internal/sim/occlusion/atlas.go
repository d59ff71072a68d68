package occlusion

import (
	"runtime"
	"sync"
	"weak"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Atlas is the cells of a level that are made ahead, as rooms would take too long over them. It never changes, so rooms share it.
type Atlas struct {
	level  *level.Level
	blocks map[key]*block
	// joins has the openings from each block to each of its neighbours.
	joins map[[2]*block][]opening

	once sync.Once
}

// An atlas of a larger level is empty, and leaves out the cells that only larger triangles reach.
const mostTriangles, mostBlocks, largestTriangle = 120_000, 1 << 14, 256 // the last in cells

// atlases holds each level's for as long as a room does.
var atlases struct {
	sync.Mutex
	of map[*level.Level]weak.Pointer[Atlas]
}

// AtlasOf returns the atlas of a level. Making one can take seconds.
func AtlasOf(l *level.Level) *Atlas {
	a := findAtlas(l)
	a.once.Do(a.fill)
	return a
}

func findAtlas(l *level.Level) *Atlas {
	atlases.Lock()
	defer atlases.Unlock()
	if a := atlases.of[l].Value(); a != nil {
		return a
	}
	if atlases.of == nil {
		atlases.of = map[*level.Level]weak.Pointer[Atlas]{}
	}
	a := &Atlas{level: l}
	atlases.of[l] = weak.Make(a)
	runtime.AddCleanup(a, func(l *level.Level) {
		atlases.Lock()
		defer atlases.Unlock()
		if atlases.of[l].Value() == nil {
			delete(atlases.of, l)
		}
	}, l)
	return a
}

func (a *Atlas) fill() {
	if a.level.TriangleCount() > mostTriangles || !a.level.Whole() {
		return
	}
	a.blocks, a.joins = map[key]*block{}, map[[2]*block][]opening{}
	var contents Contents
	var scratch []level.Triangle
	for t := range a.level.AllTriangles() {
		box := geom.BoxAt(t[0]).Include(t[1]).Include(t[2])
		if countIn(box) > largestTriangle {
			continue
		}
		for k := range keysIn(box) {
			if a.blocks[k] == nil && len(a.blocks) < mostBlocks {
				contents.Walls = contents.Walls[:0]
				scratch = a.add(&contents, k, scratch)
				a.blocks[k] = newBlock(k, &contents)
			}
		}
	}
	for k, b := range a.blocks {
		for side := range 6 {
			if n := a.blocks[k.beside(side)]; n != nil {
				a.joins[[2]*block{b, n}] = join(b, n, side)
			}
		}
	}
}

// add adds the level's triangles in a cell to some contents. It returns the scratch space that it was given.
func (a *Atlas) add(to *Contents, k key, scratch []level.Triangle) []level.Triangle {
	scratch = a.level.AppendTriangles(scratch[:0], k.box())
	for _, t := range scratch {
		to.Walls = append(to.Walls, Wall{Triangle: t})
	}
	return scratch
}
