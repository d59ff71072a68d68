package occlusion

import (
	"runtime"
	"sync"
	"weak"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// atlas is the cells of a level that are made ahead, as rooms would take too long over them. It never changes, so rooms share it.
type atlas struct {
	blocks map[key]*block
	// joins has the openings from each block to each of its neighbours.
	joins map[[2]*block][]opening

	once sync.Once
}

// An atlas of a larger level is empty, and leaves out the cells that only larger triangles reach.
const mostTriangles, mostBlocks, largestTriangle = 120_000, 1 << 14, 256 // the last in cells

// atlases has each level's, by a weak pointer, for as long as the level lasts.
var atlases sync.Map

// Prepare does the work that all spaces of a level share, unless that has been done. It can take seconds.
func Prepare(l *level.Level) { atlasOf(l) }

func atlasOf(l *level.Level) *atlas {
	found, known := atlases.LoadOrStore(weak.Make(l), new(atlas))
	if !known {
		runtime.AddCleanup(l, func(key any) { atlases.Delete(key) }, any(weak.Make(l)))
	}
	a := found.(*atlas)
	a.once.Do(func() { a.fill(l) })
	return a
}

func (a *atlas) fill(l *level.Level) {
	if l.TriangleCount() > mostTriangles || !l.Whole() {
		return
	}
	a.blocks, a.joins = map[key]*block{}, map[[2]*block][]opening{}
	var contents Contents
	var scratch []level.Triangle
	for t := range l.AllTriangles() {
		box := geom.BoxAt(t[0]).Include(t[1]).Include(t[2])
		if countIn(box) > largestTriangle {
			continue
		}
		for k := range keysIn(box) {
			if a.blocks[k] == nil && len(a.blocks) < mostBlocks {
				contents.clear()
				scratch = contents.addLevel(l, k, scratch)
				a.blocks[k] = newBlock(k, &contents, mostWalls)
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
