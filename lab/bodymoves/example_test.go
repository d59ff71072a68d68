package bodymoves_test

import (
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/lab/bodymoves"
)

// Each move is there once for each way of running a player. Give them to a lab.Matrix.
func ExampleAdd() {
	moves := bodymoves.Add(gait.NewGame("yard", "1"))
	for _, m := range moves[:3] {
		fmt.Println(m.Name)
	}
	// Output:
	// push-a-ball
	// push-a-ball-owner
	// push-a-ball-thin
}
