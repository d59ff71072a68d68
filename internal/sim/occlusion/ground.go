package occlusion

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// headroom is how far under terrain a floor must be for anyone to stand on it, in metres.
const headroom = 0.3

// addLevel adds a level's triangles in a cell, and returns the scratch space that it was given.
//
// Terrain's triangles are many and nearly parallel, which is slow to partition. So where it has no hole and no cave, one
// plane just beneath it stands in for them, with all below that solid. Walls that stand on the terrain are carried down to the plane.
func (c *Contents) addLevel(l *level.Level, k key, scratch []level.Triangle) []level.Triangle {
	cell := k.box()
	scratch = l.AppendTriangles(scratch[:0], withAbove(cell))
	for _, t := range scratch {
		c.Walls = append(c.Walls, Wall{Triangle: t})
	}
	depth := func(p geom.Vec3) float64 {
		if y, ok := l.TerrainHeight(p.X, p.Z); ok {
			return y - p.Y
		}
		return math.Inf(-1)
	}
	isTerrain := func(t level.Triangle) bool {
		return !slices.ContainsFunc(t[:], func(p geom.Vec3) bool { return math.Abs(depth(p)) > seam })
	}
	if !slices.ContainsFunc(scratch, isTerrain) {
		return scratch
	}

	column := cell
	column.Min.Y, column.Max.Y = l.Bounds().Min.Y-1, l.Bounds().Max.Y+1
	sides := sidesOf(column)
	var terrain []polygon
	scratch = l.AppendTriangles(scratch[:0], column)
	for _, t := range scratch {
		part := polygon(t[:]).behind(sides[:])
		if isTerrain(t) {
			terrain = append(terrain, part)
		} else if math.Abs(t.Normal().Y) >= FloorCosine && slices.ContainsFunc(part, func(p geom.Vec3) bool { return depth(p) > headroom }) {
			return scratch
		}
	}
	c.ground = planeUnder(terrain)
	if c.ground == nil {
		return scratch
	}

	walls := slices.Clone(c.Walls)
	c.Walls = c.Walls[:0]
	for _, w := range walls {
		if isTerrain(w.Triangle) {
			c.Others = append(c.Others, w.Triangle)
			continue
		}
		c.Walls = append(c.Walls, w)
		part := polygon(w.Triangle[:]).behind(sides[:])
		for i, a := range part {
			b, down := part[(i+1)%len(part)], geom.Vec3{Y: -2 * cellSize}
			if min(depth(a), depth(b), depth(a.Lerp(b, 0.5))) > -seam {
				c.Walls = append(c.Walls, Wall{level.Triangle{a, b, b.Add(down)}, w.Builder}, Wall{level.Triangle{a, b.Add(down), a.Add(down)}, w.Builder})
			}
		}
	}
	square := c.ground.across(cell)
	c.Walls = append(c.Walls, Wall{Triangle: level.Triangle{square[0], square[1].Add(square[1].Sub(square[0])), square[3].Add(square[3].Sub(square[0]))}})
	return scratch
}

// buries reports whether a polygon is in solid earth.
func (c *Contents) buries(g polygon) bool {
	return c.ground != nil && g.within(plane{c.ground.normal, c.ground.offset + seam})
}

// withAbove adds to a cell the place of walls that may be carried down into it.
func withAbove(cell geom.Box) geom.Box {
	cell.Max.Y++
	return cell
}

// planeUnder returns a plane that slopes as a cell's terrain does and is nowhere above it, or nil if that does not cover the cell.
func planeUnder(terrain []polygon) *plane {
	var sum geom.Vec3
	for _, g := range terrain {
		area := g.areaVector()
		sum = sum.Add(area.Scale(math.Copysign(0.5, area.Y)))
	}
	if math.Abs(sum.Y-cellSize*cellSize) > seam {
		return nil
	}
	under := plane{sum.Unit(), math.Inf(1)}
	for _, corner := range slices.Concat(terrain...) {
		under.offset = min(under.offset, under.normal.Dot(corner))
	}
	return &under
}
