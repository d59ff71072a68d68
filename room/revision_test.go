package room_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

func TestARevisionChangesWithTheRoomAndNotWithTime(t *testing.T) {
	c, coins := build(purse{})
	mark := gait.NewTrait(c.Game, "mark", amount{})
	r := onLevel(t, c, hall(t, level.Source{Platforms: []level.Platform{door("gate", 3), ferry("ferry", 8)}}))
	r.admit(r.newPlayer(c.Game, 9, func(c *client.Config) { c.Spectator = true }), "")
	if r.Used() {
		t.Error("no player has entered")
	}
	var ann *player
	var thing gait.Entity
	w := r.World()
	for _, step := range []struct {
		name           string
		do             func()
		game, movement bool
	}{
		{"a join", func() { ann = r.admit(r.newPlayer(c.Game, 1), "ann") }, true, true},
		{"standing", func() { r.play(600, ann) }, false, false},
		{"walking", func() { _ = ann.SetInput(r.now, gait.Input{Move: geom.Vec2{X: -1}}); r.play(30, ann) }, false, true},
		{"a spawn", func() { thing, _ = w.Spawn() }, true, false},
		{"a trait", func() { _ = mark.Set(w, thing, amount{}) }, true, false},
		{"the same value", func() { _ = mark.Set(w, thing, amount{}) }, false, false},
		{"a value", func() { _ = mark.Set(w, thing, amount{1}) }, true, false},
		{"a prop", func() { w.SetPose(thing, gait.Pose{}) }, true, false},
		{"a prop's place", func() { w.SetPose(thing, gait.Pose{Yaw: 1}) }, true, false},
		{"a despawn", func() { w.Despawn(thing) }, true, false},
		{"a door", func() { w.Drive("gate", 1) }, true, false},
		{"a grant", func() { coins.Grant(w, ann.View().Self(), func(v *purse) { v.Coins++ }) }, true, false},
		{"a teleport", func() { w.Teleport(ann.View().Self(), geom.Vec3{}, 0) }, true, true},
		{"a close", r.Close, true, true},
	} {
		before := r.Revision()
		step.do()
		if after := r.Revision(); (after.Game != before.Game) != step.game || (after.Movement != before.Movement) != step.movement {
			t.Errorf("%s took it from %v to %v", step.name, before, after)
		}
	}
	if !r.Used() || !r.restored(r.config, r.Checkpoint()).Used() {
		t.Error("a player has been and gone")
	}
}

// BenchmarkSaving has what a server pays each second to look for a change, and what it pays if there is one.
func BenchmarkSaving(b *testing.B) {
	c, _ := build(purse{})
	c.Entities = 1000
	r := newRig(b, c)
	for i := range c.Entities {
		_, _ = r.World().SpawnNPC(geom.Vec3{X: float64(i)}, 0)
	}
	b.Run("revision", func(b *testing.B) {
		for b.Loop() {
			r.Revision()
		}
	})
	b.Run("checkpoint", func(b *testing.B) {
		for b.Loop() {
			r.Checkpoint()
		}
	})
}
