package rig_test

import (
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/rig"
)

func Example() {
	// "gait level rig" prints a value like this one.
	baked := rig.Baked{
		Parts: []rig.Part{{Name: "head", Radius: 0.15, Head: true}},
		Clips: []rig.Clip{{Name: "idle", Seconds: 1, Keys: "CAAknDACAAknDA"}},
	}
	g := gait.NewGame("statues", "1")
	statue := gait.NewRig(g, "statue", baked)
	idle := statue.Clip("idle")
	g.EachStep(gait.AfterMove, "animate", func(s *gait.Step) { idle.Loop(s, 1) })

	statue.Clip("run")
	fmt.Println(g.Err())
	// Output: rig "statue": it has no clip "run", only ["idle"]
}
