package nav_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func Example() {
	l, params := level.Flat(), move.DefaultParams()
	mesh, err := nav.Bake(context.Background(), l, params, nil)
	if err != nil {
		log.Fatal(err)
	}
	controller, err := move.NewController(l, params, 60)
	if err != nil {
		log.Fatal(err)
	}
	follower, err := nav.NewFollower(params, 60, 0)
	if err != nil {
		log.Fatal(err)
	}

	state := controller.Place(geom.Vec3{}, 0)
	var path nav.Path
	nav.NewFinder(mesh).Find(&path, nav.Request{From: state.Pos, To: geom.Vec3{X: 3, Z: 4}})

	var progress nav.Progress
	for outcome := nav.Following; outcome == nav.Following; {
		var in move.Input
		in, outcome = follower.Steer(&progress, path.Points, state, move.Run)
		controller.Step(&state, in)
	}
	fmt.Printf("%v, %.0f m, to %.1f\n", path.Status, path.Length(), state.Pos)
	// Output: complete, 5 m, to {3.0 0.0 4.0}
}
