package gait_test

import (
	"fmt"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/lab"
)

type Fuel struct {
	Left int `gait:"0..3"`
}

const NoFuel gait.Refusal = "no fuel"

// A predicted mechanic, tried on a bad link.
func Example() {
	game := gait.NewGame("example", "1")
	fuel := gait.NewPredictedTrait(game, "fuel", Fuel{Left: 2})
	boost := gait.NewPredictedCommand[gait.None, gait.None](game, "boost",
		gait.Cooldown(500*time.Millisecond), gait.Refusals(NoFuel))
	boost.Handle(func(s *gait.Step, _ gait.None) error {
		f := fuel.Edit(s)
		if f.Left == 0 {
			return NoFuel
		}
		f.Left--
		s.Impulse(s.Facing(), 4, 20)
		return nil
	})

	l, err := lab.New(lab.Scenario{
		Seconds: 5,
		Link:    lab.Link{RTT: 0.15, Jitter: 0.03, Loss: 0.05},
		Players: []lab.Player{{}},
	}, lab.Options{Game: game})
	if err != nil {
		fmt.Println(err)
		return
	}
	for second := range 3 {
		l.RunUntil(float64(1 + second))
		boost.Send(l.Client(0).View(), gait.None{}).Then(func(_ gait.None, err error) {
			fmt.Println("refusal:", err)
		})
	}
	l.RunUntil(5)
	fmt.Println(l.Result().Corrections, "corrections")
	// Output:
	// refusal: <nil>
	// refusal: <nil>
	// refusal: no fuel
	// 0 corrections
}
