package footage

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/world"
)

// solidTables are those of a game with solids. No column is smooth, so that a solid that stands still costs nothing after a clip's first frame.
var solidTables = [...]Table{
	{solidTable, []Column{
		{Name: "x", Steps: 1000}, {Name: "y", Steps: 1000}, {Name: "z", Steps: 1000}, {Name: "yaw", Steps: 8192 / (2 * math.Pi)},
		{Name: "sizeX", Steps: 1000}, {Name: "sizeY", Steps: 1000}, {Name: "sizeZ", Steps: 1000},
		{Name: "ramp", Type: boolType}, {Name: "prefab", Type: textType}, {Name: "kind", Type: textType}, {Name: "data"}, {Name: "builder"},
	}},
	// Ids count the level's pieces from 1.
	{gonePartTable, []Column{{Name: "name", Type: textType}}},
}

// captureSolids adds them to the frame, given the place of the first of solidTables.
func captureSolids(clip *clipWriter, table int, stage *world.Stage, now int64) {
	for s := range solids.Standing(stage, now) {
		row, isNew := clip.row(table, s.ID)
		bits := func(x float64) int64 { return int64(math.Float64bits(x)) }
		changing := [...]int64{bits(s.Pos.X), bits(s.Pos.Y), bits(s.Pos.Z), bits(s.Yaw), int64(s.Data)}
		if isNew || !slices.Equal(row.source, changing[:]) {
			row.source = append(row.source[:0], changing[:]...)
			row.round(s.Pos.X, s.Pos.Y, s.Pos.Z, s.Yaw, s.Size.X, s.Size.Y, s.Size.Z)
			row.set(7, bit(s.Ramp), clip.text(s.Prefab), clip.text(s.Kind), int64(s.Data), s.Builder)
		}
	}
	for _, index := range solids.GoneParts(stage, now) {
		row, _ := clip.row(table+1, int64(index+1))
		row.set(0, clip.text(stage.Level.Pieces()[index].Name))
	}
}

// solids returns them some share of the way from a frame to the next, and the names of the parts that are gone.
func (c *Clip) solids(frame, next int, share float64) (all []world.Solid, gone []string) {
	for r := range c.records(solidTable, frame) {
		number := func(name string) float64 { return get[float64](r, name) }
		all = append(all, world.Solid{
			ID: r.id, Placement: placementOf(r).Lerp(placementOf(r.at(next)), share), Data: uint32(number("data")),
			SolidForm: world.SolidForm{
				Size: geom.Vec3{X: number("sizeX"), Y: number("sizeY"), Z: number("sizeZ")}, Ramp: get[bool](r, "ramp"),
				Prefab: get[string](r, "prefab"), Kind: get[string](r, "kind"), Builder: int64(number("builder")),
			},
		})
	}
	for r := range c.records(gonePartTable, frame) {
		gone = append(gone, get[string](r, "name"))
	}
	return all, gone
}
