//go:build cgo

package capi

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/physics"
)

func TestABodyComesWithItsRidersAndItsModel(t *testing.T) {
	c := play(t, func(g *gait.Game) {
		raft := physics.NewKind(g, "raft", physics.Box(1, 0.2, 3), physics.Mass(200))
		raft.Seats(geom.Vec3{Z: 1}, geom.Vec3{Z: -1})
		g.OnSpawn(func(r *gait.Room, player gait.Entity) {
			pose, _ := r.Pose(player)
			_, _ = raft.Spawn(r, physics.State{Pos: pose.Pos.Add(geom.Vec3{X: 1.5, Y: 0.1})})
		})
		g.EachStep(gait.BeforeMove, "board", func(s *gait.Step) {
			if _, riding := physics.Ridden(s); !riding {
				if b, near := raft.Nearest(s, 2); near {
					b.Board(s.Entity(), 1)
				}
			}
		})
	})
	var (
		raft   cBody
		riders [2]i64
		part   cPart
	)
	c.until("the player rides", func() bool {
		return c.must(gaitgo_bodies(c.handle, &raft, 1, sizeOf(&raft))) == 1 && c.must(gaitgo_riders(c.handle, raft.key, &riders[0], 2)) == 2 &&
			riders == [2]i64{0, c.status.self} && raft.flags&flagPredicted != 0
	})
	parts := c.must(gaitgo_parts(c.handle, raft.model, &part, 1, sizeOf(&part)))
	if raft.kind != idOf(binding.Body, "raft") || raft.kind == 0 || parts != 1 || part.size.z != 3 || part.rotation.w != 1 {
		t.Errorf("the raft is %+v, with %d parts of which the first is %+v", raft, parts, part)
	}
	if n := c.must(gaitgo_hull(c.handle, raft.model, 0, nil, 0)); n != 0 {
		t.Errorf("a box has a hull of %d triangles", n)
	}

	wantError(t, gaitgo_riders(c.handle, raft.key, &riders[0], 1), errCapacity, "2 is needed")
	wantError(t, gaitgo_riders(c.handle, -5, &riders[0], 2), errArgument, "the key -5")
	wantError(t, gaitgo_bodies(c.handle, &raft, 1, 8), errArgument, "sizeof")
	wantError(t, gaitgo_parts(c.handle, 0, nil, 0, 0), errArgument, "the model 0")
	wantError(t, gaitgo_hull(c.handle, raft.model, 1, nil, 0), errArgument, "no part 1")
	wantError(t, gaitgo_text(c.handle, textModelName, 99, nil, 0), errArgument, "the model 99")
}
