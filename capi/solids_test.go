//go:build cgo

package capi

import (
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

func TestTheCallerIsToldOfASolidAsItComesAndGoes(t *testing.T) {
	c := play(t, func(g *gait.Game) {
		solids := gait.NewSolids(g, gait.SolidRules{})
		// One stands for every other second.
		g.EachTick(gait.AfterSteps, "rebuild", func(r *gait.Room) {
			if r.Now()%r.Ticks(time.Second) != 0 {
				return
			}
			for s := range solids.All(r) {
				solids.Remove(r, s.ID)
				return
			}
			_, _ = solids.Add(r, gait.Solid{Placement: geom.Placement{Pos: geom.Vec3{X: 90}}, Size: geom.Vec3{X: 1, Y: 2, Z: 3}, Ramp: true, Kind: "wood", Data: 7})
		})
	})
	var changes [64]cSolid
	changed := func() []cSolid {
		return changes[:c.must(gaitgo_solid_changes(c.handle, &changes[0], 64, sizeOf(&changes[0])))]
	}
	c.until("one comes", func() bool { return len(changed()) == 1 && !bool(changes[0].gone) })
	came := changes[0]
	if n, kind := c.must(gaitgo_solid_triangles(c.handle, 0, nil, 0)), c.text(textSolidKind); n != 8 || kind != "wood" || came.data != 7 || came.size.z != 3 || !bool(came.ramp) {
		t.Errorf("it is %+v, of %q, with %d triangles", came, kind, n)
	}
	wantError(t, gaitgo_solid_triangles(c.handle, 1, nil, 0), errArgument, "no changed solid 1")
	c.until("it goes", func() bool {
		return slices.ContainsFunc(changed(), func(s cSolid) bool { return s.id == came.id && bool(s.gone) })
	})
}
