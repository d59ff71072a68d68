package compat_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/replaytest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
)

// newBodies returns the game of the files named bodies, which version 1 lacks.
func newBodies() *gait.Game {
	g := gait.NewGame("bodies", "1")
	kart := physics.NewKind(g, "kart", physics.Box(1.3, 0.4, 2.1), physics.Mass(150))
	kart.Seats(geom.Vec3{Y: 0.2})
	kart.Vehicle(physics.DefaultVehicle())
	stone := physics.NewKind(g, "stone", physics.Compound(
		physics.Part{Shape: physics.Sphere(0.1)}, physics.Part{Shape: physics.Box(0.1, 0.1, 0.3), Pos: geom.Vec3{Z: 0.2}},
	), physics.Bounce(0.4))
	stone.Impacts()
	gait.NewPredictedCommand[gait.None, gait.None](g, "take").Handle(func(s *gait.Step, _ gait.None) error {
		if near := physics.Near(s, 1); len(near) == 0 || !near[0].Board(s.Entity(), 0) && !near[0].Grab(s.Entity()) {
			return gait.Invalid
		}
		return nil
	})
	gait.NewPredictedCommand[gait.None, gait.None](g, "throw").Handle(func(s *gait.Step, _ gait.None) error {
		stone.Throw(s, physics.State{Pos: s.Eye(), Velocity: geom.Vec3{X: -3, Y: 2}, Spin: geom.Vec3{X: 5}})
		return nil
	})
	return g
}

func bodiesLevel() level.Source {
	rock := level.Shape{Kind: level.HullShape, Points: []geom.Vec3{{X: -1, Z: -1}, {X: 1, Z: -1}, {Z: 1}, {Y: 1}}}
	return level.Source{
		Triangles: level.Cuboid(geom.Box{Min: geom.Vec3{X: -30, Y: -1, Z: -30}, Max: geom.Vec3{X: 30, Z: 30}}),
		Bodies: []level.Body{
			{Name: "Kart", Kind: "kart", Pos: geom.Vec3{Y: 0.45, Z: 2}},
			{Name: "Rock", Shape: rock, Pos: geom.Vec3{Z: -9}, Mass: new(40.0)},
			{Name: "Gate", Shape: level.Shape{Kind: level.BoxShape, Size: geom.Vec3{X: 3, Y: 3, Z: 1}}, Pos: geom.Vec3{Y: 1.5, Z: 9}, Sensor: new(true)},
		},
	}
}

func (g golden) bodiesScenario() lab.Scenario {
	s, err := lab.ReadScenario("testdata/inputs/bodies.toml", room.Config{})
	must(g.t, err)
	return s
}

// writeBodies saves a room with one player driving, one carrying, one blocked and one who has just thrown.
func (g golden) writeBodies() {
	baked, err := level.Bake(bodiesLevel())
	must(g.t, err)
	g.write("bodies.level", baked.Bytes())
	s := g.bodiesScenario()
	l, err := lab.New(s, lab.Options{Game: newBodies(), Level: baked})
	must(g.t, err)
	var recording bytes.Buffer
	l.Record(&recording)
	l.RunUntil(3)
	g.write("bodies.checkpoint", l.Room().Checkpoint())
	l.RunUntil(s.Seconds)
	must(g.t, l.StopRecording())
	if result := l.Result(); !result.OK || result.Results["accepted"] != 3 {
		g.t.Fatal(result)
	}
	g.write("bodies.gaitplay", recording.Bytes())
	g.write("bodies.hash", []byte(l.Room().StateHash()))
	told := tellBodies(g)
	g.write("bodies.txt", told.bytes())
}

// tellBodies tells what the scenario says, what the checkpoint holds and then does, and what the footage shows.
func tellBodies(g golden) (s story) {
	text, err := json.Marshal(g.bodiesScenario())
	must(g.t, err)
	s.addJSON(g.t, "scenario", text)

	baked, err := level.Decode(g.read("bodies.level"))
	must(g.t, err)
	r, err := room.Restore(room.Config{Game: newBodies(), Level: baked, Blocking: true}, g.read("bodies.checkpoint"))
	must(g.t, err)
	for frame := range 61 {
		if frame%30 == 0 {
			s.add("tick", r.Now(), "hash", r.StateHash())
			for b := range physics.All(r.World()) {
				thrower, _ := b.Thrown()
				at := b.State()
				s.add("tick", r.Now(), "body", b.Entity(), b.Name(), b.Mass(), place(at.Pos), place(at.Velocity), at.Asleep, "held", b.Holder(), "driven", b.Rider(0), "thrown", thrower)
			}
		}
		r.Tick(time.Duration(frame) * time.Second / 60)
	}

	rec, err := replay.Decode(g.read("bodies.gaitplay"))
	must(g.t, err)
	for tick := rec.First; tick <= rec.Last; tick += 60 {
		for _, b := range clipAt(g.t, rec, tick).Scene(int64(tick), rec.TickHz).Bodies {
			s.add("footage", tick, b.Entity, b.Shape.Kind, place(b.Pos), b.Sensor)
		}
	}
	return s
}

func TestOldBodiesAreRestoredShownAndReplayed(t *testing.T) {
	eachVersion(t, func(t *testing.T, g golden) {
		if filepath.Base(g.dir) == "v1" {
			t.Skip("version 1 has no bodies")
		}
		told := tellBodies(g)
		told.wantAllOf(t, g.read("bodies.txt"))
		replaytest.Exact(t, g.read("bodies.gaitplay"), newBodies(), string(g.read("bodies.hash")))
	})
}
