package collide_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// crate is a kind of solid that the engine knows nothing of: one box, which comes and goes on a timeline.
type crate struct {
	id      collide.ID
	shape   *level.Level
	changes timeline.Line[crateChange]
}

// crateChange puts the crate somewhere, from where it slides at some metres a tick, or takes it away.
type crateChange struct {
	tick       int64
	pos, slide geom.Vec3
	gone       bool
}

func (c crateChange) When() int64 { return c.tick }

func newCrate(t *testing.T, id collide.ID, changes ...crateChange) *crate {
	return &crate{id, bake(t, level.Source{Triangles: cuboid(xyz(-1, 0, -1), xyz(1, 2, 1))}), changes}
}

func (c *crate) Find(id collide.ID, tick int64) (collide.Solid, bool) {
	change, ok := c.changes.Latest(tick)
	pos := change.pos.Add(change.slide.Scale(float64(tick - change.tick)))
	return collide.Solid{ID: id, Shape: c.shape, Frame: geom.Frame{Placement: geom.Placement{Pos: pos}}, Reach: geom.BoxAt(pos).Grow(xyz(3, 3, 3))}, ok && !change.gone && id == c.id
}

func (c *crate) Near(to []collide.Solid, box geom.Box, tick int64) []collide.Solid {
	if s, ok := c.Find(c.id, tick); ok && s.Reach.Overlaps(box) {
		return append(to, s)
	}
	return to
}

// A real room and client are given the crate, and nothing else is told of it.
func TestANewKindOfSolidStopsACharacterAndAShotAndCanBeStoodOn(t *testing.T) {
	t.Parallel()
	t.Run("with a low ID", func(t *testing.T) { playWithCrate(t, 1) })
	t.Run("with an ID too high to carry", func(t *testing.T) { playWithCrate(t, collide.MaxCarrier+1) })
}

func playWithCrate(t *testing.T, id collide.ID) {
	g := gait.NewGame("crates", "1")
	gun := gait.NewHitscan(g, "gun", gait.Weapon{})
	r := playtest.Start(t, playtest.Pair(playtest.BadLink, playtest.RunEast(2)), lab.Options{Game: g, Level: level.Flat()})
	r.RunUntil(1.5)
	now := int64(r.World().Now())
	c := newCrate(t, id, crateChange{tick: now + 30, pos: xyz(5, 0, 0)}, crateChange{tick: now + 5*60, gone: true})
	(*world.Open((*world.Room)(r.World()))).Stage().Solids.Add(c)
	for player := range 2 {
		(*world.Open((*world.View)(r.View(player)))).Stage().Solids.Add(c)
	}

	r.RunUntil(4)
	if x := r.Character(0).Pos.X; math.Abs(x-3.6) > 0.01 {
		t.Errorf("the runner is at x = %g, want it against the crate", x)
	}
	r.WantNoCorrection(0)
	var shot gait.Shot
	gun.Fire(r.View(0), gait.Aim{Yaw: math.Pi / 2}).Then(func(s gait.Shot, _ error) { shot = s })
	r.World().Teleport(r.Entity(1), xyz(5, 3, 0), 0)
	r.RunUntil(6)
	if math.Abs(shot.Hit.Point.X-4) > 0.02 {
		t.Errorf("the shot ended at %v, want it on the crate", shot.Hit.Point)
	}
	if pose, _ := r.World().Pose(r.Entity(1)); math.Abs(pose.Pos.Y-2) > 0.01 || pose.Locomotion != move.Idle {
		t.Errorf("the other is %+v, want it standing on the crate", pose)
	}

	r.RunUntil(8)
	if runner, other := r.Character(0).Pos, r.Character(1).Pos; runner.X < 8 || math.Abs(other.Y) > 0.01 {
		t.Errorf("the crate has gone, but they are at %v and %v", runner, other)
	}
	r.WantNoCorrection(4.5) // after that of the teleport
}

func TestANewKindOfSolidCarriesAndPushes(t *testing.T) {
	w := collide.NewWorld(level.Flat(), 60)
	w.Add(newCrate(t, 1, crateChange{slide: xyz(0.05, 0, 0)}))
	c, err := motor.NewControllerIn(w, move.DefaultParams())
	playtest.Must(t, err)
	c.SetTick(0)
	rider, bystander := c.Place(xyz(0, 2, 0), 0), c.Place(xyz(2, 0, 0), 0)
	for tick := range int64(60) {
		c.SetTick(tick + 1)
		c.Step(&rider, move.Input{})
		c.Step(&bystander, move.Input{})
	}
	if rider.Platform != 1 || rider.Pos.Sub(xyz(3, 2, 0)).Len() > 0.01 || bystander.Pos.Sub(xyz(4.4, 0, 0)).Len() > 0.01 {
		t.Errorf("the rider is at %v on solid %d, and the bystander at %v", rider.Pos, rider.Platform, bystander.Pos)
	}
}
