package compat_test

import (
	"bytes"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/footage"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
)

func clipAt(t *testing.T, rec *replay.Recording, tick gait.Tick) *footage.Clip {
	t.Helper()
	clip, err := footage.Of(rec).ClipAt(int64(tick))
	must(t, err)
	return clip
}

// tellFootage uses no game. It tells only of ticks that have a frame, as each release may fill the gaps in its own way.
func tellFootage(g golden) (s story) {
	rec, err := replay.Decode(g.read("match.gaitplay"))
	must(g.t, err)
	for tick := rec.First; tick <= rec.Last; tick += 40 {
		clip := clipAt(g.t, rec, tick)
		scene := clip.Scene(int64(tick), rec.TickHz)
		s.add("tick", tick, "level", footage.Of(rec).Levels[scene.Level].Hash())
		for i, p := range scene.Platforms {
			s.add("tick", tick, "platform", i, place(p.Pos))
		}
		for _, c := range scene.Characters {
			s.add("tick", tick, "pose", c.Entity, pose(gait.Pose(c.Pose)))
		}
		for _, e := range scene.Entities {
			s.add("tick", tick, "entity", e.ID, e.Kind, e.Name)
			for _, trait := range clip.Traits(int64(tick), rec.TickHz, e.ID) {
				line := []any{"tick", tick, "entity", e.ID, trait.Name}
				for _, f := range trait.Fields {
					line = append(line, f.Name, f.Value)
				}
				if trait.Name != "body" {
					s.add(line...)
				}
			}
		}
	}
	return s
}

func TestOldFootageShowsWhatItDid(t *testing.T) {
	eachVersion(t, func(t *testing.T, g golden) {
		if filepath.Base(g.dir) == "v1" {
			t.Skip("version 1 has no footage")
		}
		shown := tellFootage(g)
		shown.wantAllOf(t, g.read("footage.txt"))
	})
}

// The match has a rider, a door, a mode, a motion, an attachment, a spectator, a leaver and then a change of level.
func TestFootageIsTheRoomAsASpectatorSeesIt(t *testing.T) {
	t.Parallel()
	m, venue := &match{t: t, game: newGame()}, golden{t, "testdata/v1"}.venue()
	config := m.game.config(venue)
	config.Levels = map[string]room.Venue{"flat": {Level: level.Flat()}}
	r, err := room.New(config)
	must(t, err)
	var file bytes.Buffer
	recorder := replay.Record(r, &file, replay.Options{Wait: true})
	m.seat(r)
	m.addClients(venue)
	m.play(frames)
	must(t, r.World().ChangeLevel("flat"))
	m.play(frames + 10)
	recorder.Stop()
	must(t, recorder.Wait())

	rec, err := replay.Decode(file.Bytes())
	must(t, err)
	p, err := rec.Play(m.game.Game)
	must(t, err)
	names := map[string]bool{}
	for tick := rec.First; tick <= rec.Last; tick += 2 { // 50 ticks and 20 snapshots a second give a frame every other tick
		must(t, p.Seek(tick))
		scene := clipAt(t, rec, tick).Scene(int64(tick), rec.TickHz)
		if got, want := footage.Of(rec).Levels[scene.Level].Hash(), p.Room().World().Level().Hash(); got != want {
			t.Fatalf("at tick %d the level is %v, and was %v", tick, got, want)
		}
		wantScene(t, scene, p.Room().World())
		for _, c := range scene.Characters {
			names[c.Mode], names[c.Motion] = true, true
		}
	}
	if !names["rise"] || !names["roll"] || p.Room().World().LevelName() != "flat" {
		t.Errorf("the match had the modes and motions %v, and ended on %q", names, p.Room().World().LevelName())
	}

	var told story
	for _, e := range []int64{5, 6} {
		for _, trait := range clipAt(t, rec, 200).Traits(200, rec.TickHz, e) {
			if trait.Name == "secret" {
				t.Errorf("entity %d shows a trait that only its owner is sent", e)
			}
			for _, f := range trait.Fields {
				told.add(e, trait.Name, f.Name, f.Value)
			}
		}
	}
	told.wantAllOf(t, []byte(`5 purse Coins 7
5 purse Motto "bought ✓"
5 purse Slots[2].Shiny true
6 purse Motto "olá"
6 paint Tilt.Y 1
6 paint Tag 0x00ff`))
}

func wantScene(t *testing.T, scene footage.Scene, w *gait.Room) {
	t.Helper()
	near := func(a, b geom.Vec3) bool { return a.Sub(b).Len() < 0.009 }
	faces := func(a, b float64) bool { return math.Abs(geom.WrapAngle(a-b)) < geom.Radians(0.36) }
	var listed []gait.Entity
	for _, e := range scene.Entities {
		listed = append(listed, gait.Entity(e.ID))
		want, posed := w.Pose(gait.Entity(e.ID))
		i := slices.IndexFunc(scene.Characters, func(c describe.Character) bool { return c.Entity == e.ID })
		if posed != (i >= 0) {
			t.Fatalf("at tick %d, entity %d had a pose: %t", w.Now(), e.ID, posed)
		} else if !posed {
			continue
		}
		got, rounded := scene.Characters[i].Pose, world.Pose(want)
		rounded.Pos, rounded.Yaw, rounded.Pitch = got.Pos, got.Yaw, got.Pitch
		rounded.Velocity = got.Velocity // footage holds places alone
		if got != rounded || !near(got.Pos, want.Pos) || !faces(got.Yaw, want.Yaw) || !faces(got.Pitch, want.Pitch) {
			t.Fatalf("at tick %d, entity %d is %+v, and was %+v", w.Now(), e.ID, got, want)
		}
	}
	if want := slices.Collect(w.Entities()); !slices.Equal(listed, want) || len(scene.Platforms) != len(w.Level().Platforms()) {
		t.Fatalf("at tick %d there are %d platforms and the entities %v, and were %v", w.Now(), len(scene.Platforms), listed, want)
	}
	for i, p := range w.Level().Platforms() {
		if want, _ := w.Platform(p.Name); !near(scene.Platforms[i].Pos, want.Pos) || !faces(scene.Platforms[i].Yaw, want.Yaw) {
			t.Fatalf("at tick %d the %s is at %v, and was at %v", w.Now(), p.Name, scene.Platforms[i], want)
		}
	}
}
