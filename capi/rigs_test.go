//go:build cgo

package capi

import (
	"testing"
	"unsafe"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/internal/tools/testmodels"
)

func TestACharacterComesWithItsClipAndAHitWithItsPart(t *testing.T) {
	baked := testmodels.Bake(t)
	c := play(t, func(g *gait.Game) {
		swing := gait.NewRig(g, "dummy", baked).Clip("swing")
		last := gait.NewTrait(g, "last", gait.Hit{}, gait.OnCharacters())
		g.OnSpawn(func(r *gait.Room, player gait.Entity) {
			npc, _ := r.SpawnNPC(geom.Vec3{X: 3}, 0)
			swing.PlayOn(r, npc, 4)
			_ = last.Set(r, player, gait.Hit{Part: "Arm"})
		})
	})
	var npc cCharacter
	c.until("the clip has ended", func() bool {
		return c.must(gaitgo_others(c.handle, &npc, 1, sizeOf(&npc))) == 1 && npc.clip_time == 0.5
	})
	if npc.rig != idOf(binding.Rig, "dummy") || npc.clip != idOf(binding.Clip, "swing") || npc.clip == 0 {
		t.Errorf("the NPC is %+v", npc)
	}
	var hit cHit
	var part i32
	var kept struct { // as gait_game.h has it
		entity   i64
		head     bool
		part     i32
		point    cVec3
		distance double
	}
	from, down := toVec3(fromVec3(npc.position).Add(geom.Vec3{X: 0.3, Y: 3, Z: 1.5})), toVec3(geom.Vec3{Y: -1})
	c.must(gaitgo_ray_part(c.handle, &from, &down, 10, &hit, &part))
	c.must(gaitgo_get(c.handle, idOf(binding.Trait, "last"), c.status.self, unsafe.Pointer(&kept), sizeOf(&kept)))
	if arm := idOf(binding.Part, "Arm"); arm == 0 || hit.entity != npc.entity || part != arm || kept.part != arm {
		t.Errorf("the ray found %+v in part %d, and the trait holds %+v", hit, part, kept)
	}
}
