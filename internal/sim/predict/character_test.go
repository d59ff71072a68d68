package predict

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// runner steps a character with a steady input.
type runner struct{ *Character }

func (r runner) Step(tick int64, _ bool) {
	world.Inputs.Pack(&move.Input{Move: geom.Vec2{X: 1}}, r.Input(tick))
	step := r.Run(tick, nil, world.Controlled)
	world.SetBody(step.Row, &step.Body)
}

// running returns a character that has run from tick 100 to tick 110.
func running(t *testing.T, owned bool) *Character {
	rules := &world.Rules{Name: "test"}
	if err := rules.Seal(); err != nil {
		t.Fatal(err)
	}
	stage := world.NewStage(rules, level.Flat())
	stage.SetMovement(move.DefaultParams(), 60)
	c, err := NewCharacter(&stage, 2, 100)
	if err != nil {
		t.Fatal(err)
	}
	c.Stepper = runner{c}
	row := slices.Clone(rules.Layout.Initial)
	world.SetBody(row, &world.Body{State: c.Step().Controller.Place(geom.Vec3{}, 0), Standing: world.Standing{Owned: owned}})
	c.StartAt(100, row)
	for range 10 {
		c.Advance()
	}
	return c
}

func TestACharacterIsDrawnBetweenItsLastTwoSteps(t *testing.T) {
	c := running(t, false)
	from, to := world.BodyOf(c.State(109)).Pos.X, c.Body().Pos.X
	if pose, _ := c.PoseAt(timeline.Moment{Tick: 109, Fraction: 0.25}); to <= from || math.Abs(pose.Pos.X-(3*from+to)/4) > 1e-9 {
		t.Errorf("it is at %g, between %g and %g", pose.Pos.X, from, to)
	}
}

func TestAReplayCarriesOutAnOrderThatCameLate(t *testing.T) {
	c := running(t, false)
	if err := c.AddOrder(world.Order{Change: world.Change{Tick: 105, Kind: world.SetBoost, Boost: 1}}); err != nil {
		t.Fatal(err)
	}
	c.Redo(102)
	c.Replay(c.Stale())
	if before := world.BodyOf(c.State(104)); before.Boost != 0 || c.Body().Boost != 1 || c.Note(105).Intake.Orders != 1 {
		t.Errorf("the boost went from %g to %g", before.Boost, c.Body().Boost)
	}
}

func TestOrdersAreBoundedAndForgottenOnceTheRoomsStateHasThem(t *testing.T) {
	for owned, left := range map[bool]int{false: 1, true: 2} {
		c := running(t, owned)
		for _, tick := range []int64{105, 115, 125} {
			_ = c.AddOrder(world.Order{Change: world.Change{Tick: tick}})
		}
		c.Acked = 120
		c.ForgetOrders(120)
		if len(c.Orders) != left {
			t.Errorf("owned is %t, and it keeps %v", owned, c.Orders)
		}
		for range MaxOrders - left {
			_ = c.AddOrder(world.Order{Change: world.Change{Tick: 200}})
		}
		if err := c.AddOrder(world.Order{}); !errors.Is(err, ErrTooManyOrders) {
			t.Errorf("one too many: %v", err)
		}
	}
}
