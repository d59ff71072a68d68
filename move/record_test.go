package move_test

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

func ExampleRecord() {
	fmt.Println(move.Record{
		Entity: 2, Tick: 90, Role: move.Predicted, Locomotion: move.Running, Mode: "fly", Velocity: geom.Vec3{X: 6}, Error: 0.25, Corrections: 1,
		Controls: []move.Control{{Name: "scope.Zoom", Value: 2.5}}, Moves: []move.ActiveMove{{Name: "roll", Left: 0.5}},
	})
	// Output: tick 90 entity 2 predicted run mode=fly pos=0.000,0.000,0.000 vel=6.000,0.000,0.000 acc=0.000,0.000,0.000 error=0.250 corrections=1 scope.Zoom=2.5 move=roll:0.500
}
