// Package bake finds where a character can walk, as convex polygons.
//
// It works with the places where the capsule itself can rest, so nothing has to be shrunk by a radius afterwards. The level
// is cut into tiles. In each, the capsule is lowered at every point of a lattice, and each place where it rests is a node.
// Neighbouring nodes are linked if it can walk between them, and the linked squares, or cells, are merged into polygons.
package bake

import (
	"context"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// CellSize is the lattice's spacing. A gap of three radii is found at any angle.
func CellSize(p move.Params) float64 { return p.Radius / 3 }

// heightError is the most that a polygon lies above or below the feet.
func heightError(p move.Params) float64 { return float64(p.Height / 8) }

// baker holds what all tiles share, and scratch memory that each uses in turn.
type baker struct {
	params move.Params
	cell   float64
	// minGroundY is the smallest Y of the normal of walkable ground.
	minGroundY float64
	// minGentleY is the smallest Y of a contact's normal that cannot become too steep within one cell.
	minGentleY float64
	// maxGrade is the most that walkable ground rises in a metre.
	maxGrade float64
	// walker crosses a cell in one step, at full input.
	walker *motor.Controller
	view   *collide.View
	faces  []face

	window  rect // the current tile and its apron
	columns [][]span
	nodes   []node
	starts  []int32 // where each column's nodes begin
	labels  int32   // how many have been given out in this tile

	polygons []lattice.Polygon
}

// Polygons bakes a level. It calls progress after each tile.
func Polygons(ctx context.Context, l *level.Level, p move.Params, progress func(done, total int)) ([]lattice.Polygon, error) {
	b := new(baker)
	whole := (&baker{params: p, cell: CellSize(p)}).extentOf(l.Bounds())
	if err := b.start(&Scene{Level: l}, p, boxOf(&p, whole, 0)); err != nil {
		return nil, err
	}
	tiles, err := b.plan(ctx, l.Bounds())
	if err != nil {
		return nil, err
	}
	for i, t := range tiles {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b.findFootings(t)
		b.linkNodes(t.rect)
		b.partition(b.findCells(), t.rect)
		progress(i+1, len(tiles))
	}
	if len(tiles) == 0 {
		progress(1, 1)
	}
	return b.polygons, ctx.Err()
}

// findFootings finds a tile's nodes, and how each is held.
func (b *baker) findFootings(t tile) {
	b.lower(t)
	b.findNodes()
	b.bridgeGaps()
	b.keepFromBrinks()
}

// start readies the baker for the part of a scene that is in a box.
func (b *baker) start(scene *Scene, p move.Params, box geom.Box) error {
	const hz = 30
	stride := p
	stride.WalkSpeed, stride.Acceleration, stride.DeadZone = CellSize(p)*hz, 0, 0
	// Fix the parameters that affect only speeds and falls, so that they cannot change the mesh.
	stride.CrouchHeight, stride.Gravity, stride.MaxFallSpeed, stride.AirControl = p.Height, 0, 1, 0
	walker, err := scene.still(box).controller(stride, hz)
	if err != nil {
		return err
	}
	const slack = 1e-5 // the controller's, for a ramp built at exactly MaxSlope
	sin, cos := geom.SinCos(p.MaxSlope)
	cos -= slack
	// Rolling over an edge for one cell changes the sine of the contact's slope by cell/radius.
	gentle := max(sin-CellSize(p)/p.Radius, 0)
	*b = baker{
		params: p, cell: CellSize(p), walker: walker, view: scene.world(hz).Fixed(), faces: scene.faces(box),
		columns: b.columns, nodes: b.nodes, starts: b.starts,
		minGroundY: cos, minGentleY: math.Sqrt(1 - float64(gentle*gentle)), maxGrade: math.Sqrt(1-float64(cos*cos)) / cos,
	}
	return nil
}

// lowered returns where a capsule comes to rest on its way down from some feet, if that is within a depth.
func lowered(view *collide.View, p *move.Params, feet geom.Vec3, depth float64) (geom.Vec3, bool) {
	hit, ok := view.Sweep(level.Capsule{Feet: feet.Add(geom.Vec3{Y: 4 * touch}), Radius: p.Radius - 4*touch, Height: 2 * p.Radius}, geom.Vec3{Y: -depth})
	feet.Y -= float64(depth*hit.Fraction) - 4*touch
	return feet, ok
}

// at returns where a point of the lattice is on the map.
func (b *baker) at(x, z int32) geom.Vec2 {
	return geom.Vec2{X: float64(x), Y: float64(z)}.Scale(b.cell)
}

// inBounds reports whether the character's bounds let its feet be at a height.
func (b *baker) inBounds(y float64) bool {
	lo, hi := b.params.Bounds.Min.Y, b.params.Bounds.Max.Y
	return lo == 0 && hi == 0 || lo-touch <= y && y <= hi+touch
}
