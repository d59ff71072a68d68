package authority

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestRoomsShareASearchForSpawnsOnlyIfItWouldBeTheSame(t *testing.T) {
	spawns := func(radius float64) (shared, own []level.Spawn) {
		params := move.DefaultParams()
		params.Radius = radius
		stage := world.NewStage(new(world.Rules), level.Flat())
		stage.SetMovement(params, 60)
		controller, _ := motor.NewController(level.Flat(), params, 60)
		spawns, _ := controller.Spawns()
		return findSpawns(&stage, false, func(string) {}), spawns
	}
	first, _ := spawns(0.3)
	wider, own := spawns(0.4)
	again, _ := spawns(0.3)
	if &first[0] != &again[0] || slices.Equal(first, wider) || !slices.Equal(wider, own) {
		t.Errorf("the rooms have %v, %v and %v", first, wider, again)
	}
}
