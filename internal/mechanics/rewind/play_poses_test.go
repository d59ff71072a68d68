package rewind_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

type subject struct{ At gait.Entity }

// glance is what a rewound command read.
type glance struct {
	Tick          float64 `gait:"step=0.001"`
	Drawn         bool
	Pos, Velocity geom.Vec3 `gait:"step=0.0001"`
	Yaw, Pitch    float64   `gait:"step=0.0001"`
	Crouched      bool
}

func glanceAt(sight *gait.Sight, e gait.Entity) glance {
	tick, fraction := sight.Tick()
	pose, drawn := sight.Pose(e)
	return glance{float64(tick) + fraction, drawn, pose.Pos, pose.Velocity, pose.Yaw, pose.Pitch, pose.Crouched}
}

// newGlancing declares a rewound command. It keeps what it reads in a trait, so a replay must read the same.
func newGlancing(g *gait.Game) *gait.PredictedCommand[subject, glance] {
	last := gait.NewTrait(g, "last", glance{}, gait.OnRoom(), gait.RoomOnly())
	command := gait.NewPredictedCommand[subject, glance](g, "glance", gait.Rewound(), gait.Rate(100, 100))
	command.Handle(func(*gait.Step, subject) error { return nil })
	command.Outcome(func(r *gait.Room, c gait.Call[subject]) glance {
		read := glanceAt(c.Sight(), c.Payload.At)
		last.Edit(r, gait.TheRoom, func(kept *glance) { *kept = read })
		return read
	})
	return command
}

func TestARewoundCommandReadsTheTickAndThePosesThatItsSenderDrew(t *testing.T) {
	t.Parallel()
	for name, apart := range map[string]float64{"interpolated": 12, "predicted": 1.2, "a body": 12} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := gait.NewGame("test", "")
			command, ball := newGlancing(g), physics.NewKind(g, "ball", physics.Sphere(0.3))
			s := Pair(BadLink, lab.Action{Time: 1, Do: "face", Yaw: 30, Pitch: 20}, lab.Action{Time: 1, Do: "move", Dir: East, Crouch: true},
				lab.Action{Time: 1, Player: 1, Do: "move", Dir: East, Crouch: true})
			s.Room.Blocking, s.Players[1].Spawn = true, &geom.Vec3{Z: apart}
			PlayRecorded(t, s, lab.Options{Game: g}, func(r *Run) {
				r.RunUntil(2)
				target, answers := r.Entity(0), 0
				if name == "a body" {
					body, err := ball.Spawn(r.World(), physics.State{Pos: XYZ(0, 0.3, -10), Velocity: XYZ(4, 0, 0)})
					Must(t, err)
					target = body.Entity()
				}
				r.Wait(1)
				for range 20 {
					drew := glanceAt(r.View(1).Sight(), target)
					command.Send(r.View(1), subject{target}).Then(func(read glance, err error) {
						answers++
						off := read.Pos.Sub(drew.Pos).Len() + math.Abs(read.Pitch-drew.Pitch) + math.Abs(read.Tick-drew.Tick)
						if name != "a body" {
							off += math.Abs(read.Yaw-drew.Yaw) + read.Velocity.Sub(drew.Velocity).Len()/20
						}
						if err != nil || !read.Drawn || read.Crouched != drew.Crouched || off > 0.03 || read.Tick > float64(r.World().Now())-10 {
							t.Errorf("it drew %+v, and the room read %+v, %v", drew, read, err)
						}
					})
					r.Wait(0.071)
				}
				r.Wait(1)
				if answers != 20 {
					t.Errorf("%d answers came", answers)
				}
			})
		})
	}
}

func TestARewoundCommandReadsNoPoseThatItsSenderLackedAndNoTickPastTheLimit(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	command, forger := newGlancing(g), newForger(g)
	PlayRecorded(t, PairApart(CleanLink, 200), lab.Options{Game: g}, func(r *Run) {
		r.RunUntil(5)
		for behind, at := range map[int64]gait.Entity{200: r.Entity(0), -200: 12345, 0: gait.TheRoom} {
			forger.alter = func(c *world.Claim) { c.Behind = behind * world.ClaimParts }
			sent, got := float64(r.World().Now()), glance{Drawn: true}
			command.Send(r.View(1), subject{at}).Then(func(read glance, err error) {
				if got = read; err == nil && (read.Tick < sent-60 || read.Tick > float64(r.World().Now())) {
					t.Errorf("sent at %g, it read tick %g", sent, read.Tick)
				}
			})
			r.Wait(0.5)
			if got.Drawn {
				t.Errorf("it read %+v of entity %d", got, at)
			}
		}
	})
}
