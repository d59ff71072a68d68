//go:build cgo

package capi

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

func TestASoundHasItsPlaceAndSaysIfThatIsCoarse(t *testing.T) {
	config := walledRoom(t)
	config.Room.Game = gait.NewGame("test", "1", func(g *gait.Game) {
		hum := gait.NewEffect[gait.None](g, "hum")
		hum.Audible(gait.Earshot{Range: 99, Cell: 10})
		g.EachStep(gait.AfterMove, "hum", func(s *gait.Step) { hum.Play(s, gait.None{}) })
		g.OnStart(func(r *gait.Room) {
			_, _ = r.SpawnNPC(geom.Vec3{X: 5}, 0)
			_, _ = r.SpawnNPC(geom.Vec3{X: 51, Z: 1}, 0)
		})
	})
	c := start(t, config.Room.Game, cOptions{server: text(serve(t, config))})
	c.await(statePlaying)
	var exact, coarse bool
	c.until("both are heard", func() bool {
		var notices [64]cNotice
		count := c.must(gaitgo_notices(c.handle, &notices[0], 64, sizeOf(&notices[0])))
		for _, n := range notices[:min(count, 64)] {
			exact = exact || bool(n.placed) && n.cell == 0 && n.position.x == 5
			coarse = coarse || bool(n.placed) && n.cell == 10 && n.position == cVec3{55, 0, 5}
		}
		return exact && coarse
	})
}
