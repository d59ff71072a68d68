package rewind_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
)

func (c *carriage) delayInput(by time.Duration) {
	display := client.DefaultDisplay()
	display.InputDelay = by
	c.scenario.Players[shooter].Display = &display
}

// newAlley has a quarry that is predicted for part of its run past the shooter.
func newAlley(seed int64) *carriage {
	c := newCarriage(seed)
	c.scenario.Room.Blocking = true
	for i, place := range []geom.Vec3{runner: {Z: -90}, shooter: {}, quarry: {X: -25, Z: 3}} {
		c.scenario.Players[i].Spawn = &place
	}
	return c
}

func (c *carriage) runQuarry() {
	c.MustDo(lab.Action{Do: "move", Player: quarry, Dir: East, Run: true})
}

func TestShotsHitARunnerAsItIsBlendedIntoPredictionAndOut(t *testing.T) {
	t.Parallel()
	for _, delay := range []time.Duration{0, client.MaxInputDelay} {
		var got tally
		var predicted, blending int
		for seed := range sweep.Size[int64](1, 10) {
			c, dice := newAlley(seed), rand.New(rand.NewPCG(uint64(seed), 3))
			c.delayInput(delay)
			c.play(t, func() {
				c.runQuarry()
				for range 100 {
					c.Wait(0.083)
					own, _ := c.Client(shooter).Own()
					if other := c.OnScreen(shooter, c.Entity(quarry)); other.Predicted && own.Tick-other.Tick > 4 {
						blending++
					} else if other.Predicted {
						predicted++
					}
					got.fire(c.gun, c.View(shooter), dice, chest(c.View(shooter), c.Entity(quarry)), 0.6)
				}
				c.Wait(1)
			})
		}
		got.want(t, 0.99)
		if predicted < got.shots/10 || blending < got.shots/50 {
			t.Errorf("it was predicted for %d shots, and blending for %d", predicted, blending)
		}
	}
}

func TestAShotAtAWanderingNeighbourMostlyGetsTheShootersVerdict(t *testing.T) {
	t.Parallel()
	for _, delay := range []time.Duration{0, client.MaxInputDelay} {
		var got tally
		for seed := range sweep.Size[int64](1, 10) {
			c, dice := newAlley(seed), rand.New(rand.NewPCG(uint64(seed), 4))
			c.scenario.Players[quarry] = lab.Player{Spawn: &geom.Vec3{Z: 5}, Bot: "wander", Area: 5}
			c.delayInput(delay)
			c.play(t, func() {
				for range 100 {
					c.Wait(0.083)
					got.fire(c.gun, c.View(shooter), dice, chest(c.View(shooter), c.Entity(quarry)), 0.6)
				}
				c.Wait(1)
			})
		}
		got.want(t, sweep.Size(0.85, 0.9))
	}
}

func TestAClaimPlacesANeighbourOnlyOnItsTrueRecentPath(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		// The quarry has run for so long. The claim has it so many seconds behind the shooter, who aims at where it was then.
		ran, behind float64
		before      func(*carriage)
		hits        bool
	}{
		"at the shooter's tick":   {4, 0, nil, true},
		"a little earlier":        {4, 0.3, nil, true},
		"too long ago":            {4, 0.9, nil, false},
		"one that is far away":    {1.5, 0, nil, false},
		"from before its respawn": {4, 0.4, func(c *carriage) { c.World().Respawn(c.Entity(quarry)) }, false},
	} {
		c := newAlley(1)
		forge := newForger(c.options.Game)
		c.play(t, func() {
			c.runQuarry()
			c.Wait(test.ran)
			own, _ := c.Client(shooter).Own()
			truth := c.Character(quarry)
			then := truth.Pos.Add(truth.Vel.Scale((float64(own.Tick-truth.Tick)+own.Fraction)/60 - test.behind))
			forge.alter = func(claim *world.Claim) {
				claim.Seen, claim.Timed = nil, []world.Timed{{Entity: int64(c.Entity(quarry)), Behind: int64(test.behind * 60 * world.ClaimParts)}}
			}
			if test.before != nil {
				test.before(c)
			}
			var shot gait.Shot
			aim := gait.AimAt(c.Client(shooter).Eye(), then.Add(XYZ(0, HeadHeight, 0)))
			c.gun.Fire(c.View(shooter), aim).Then(func(s gait.Shot, _ error) { shot = s })
			c.Wait(1)
			if shot.Hit.Head != test.hits || test.hits && math.Abs(shot.Hit.Point.Sub(then).Ground().Len()-HeadRadius) > 0.02 {
				t.Errorf("%s: aimed at %v, the shot is %+v", name, then, shot)
			}
		})
	}
}

func TestShotsOnTheRunInAGroupThatCannotWaitGetTheShootersVerdict(t *testing.T) {
	t.Parallel()
	for _, delay := range []time.Duration{0, client.MaxInputDelay} {
		var got tally
		for seed := range sweep.Size[int64](1, 20) {
			c, dice := newCarriage(seed), rand.New(rand.NewPCG(uint64(seed), 6))
			c.scenario.Room.Blocking = true
			for i, place := range []geom.Vec3{runner: {Z: -5}, shooter: {}, quarry: {Z: 40}} {
				c.scenario.Players[i].Spawn, c.scenario.Players[i].Bot, c.scenario.Players[i].Area = &place, "romp", 4
			}
			c.delayInput(delay)
			c.play(t, func() {
				for range sweep.Size(40, 100) {
					c.Wait(0.083)
					got.fire(c.gun, c.View(shooter), dice, chest(c.View(shooter), c.Entity(quarry)), 0.6)
				}
				c.Wait(1)
			})
		}
		got.want(t, 0.995)
	}
}
