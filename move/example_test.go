package move_test

import (
	"fmt"
	"log"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func Example() {
	c, err := move.NewController(level.Flat(), move.DefaultParams(), 60)
	if err != nil {
		log.Fatal(err)
	}
	s := c.Place(geom.Vec3{}, 0)
	for range 60 {
		c.Step(&s, move.Input{Move: geom.Vec2{X: 1}, Buttons: move.Run})
	}
	fmt.Printf("%.1f m, %v\n", s.Pos.X, s.Locomotion)
	// Output: 5.6 m, run
}
