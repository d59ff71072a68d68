package gait_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
)

// diary is as large as a trait may be.
type diary struct{ Pages [1 << 14]int }

type counter struct{ N int }

// library is a game with far more room-only state than could be sent, or with none.
type library struct {
	*gait.Game
	diaries *gait.Trait[diary]
	notes   []*gait.Trait[counter]
	score   *gait.Trait[counter]
}

func newLibrary(roomOnly bool, step int) *library {
	l := &library{Game: gait.NewGame("test", "")}
	if roomOnly {
		l.diaries = gait.NewTrait(l.Game, "diary", diary{}, gait.RoomOnly(), gait.OnCharacters())
		for i := range 200 {
			l.notes = append(l.notes, gait.NewTrait(l.Game, fmt.Sprint("note", i), counter{i}, gait.RoomOnly(), gait.OnRoom(), gait.MaxCount(1)))
		}
	}
	l.score = gait.NewTrait(l.Game, "score", counter{7}, gait.OnCharacters())
	l.EachTick(gait.AfterSteps, "write", func(r *gait.Room) {
		for player := range r.Players() {
			if roomOnly && r.Now()%20 == 0 {
				l.diaries.Edit(r, player, func(d *diary) { d.Pages[len(d.Pages)-1] += step })
			}
		}
	})
	return l
}

func TestLargeRoomOnlyTraitsAreSavedAndReplayed(t *testing.T) {
	t.Parallel()
	l := newLibrary(true, 1)
	s := Pair(BadLink)
	s.Players = append(s.Players, lab.Player{Spectator: true})
	PlayRecorded(t, s, lab.Options{Game: l.Game}, func(r *Run) {
		r.RunUntil(1)
		shelf, full := r.Spawn(), diary{}
		for i := range full.Pages {
			full.Pages[i] = i * i
		}
		Must(t, l.diaries.Set(r.World(), shelf, full))
		Must(t, l.notes[199].Set(r.World(), shelf, counter{-1}))
		l.notes[5].Remove(r.World(), gait.TheRoom)
		r.Wait(0.5)

		restored, err := room.Restore(room.Config{Game: newLibrary(true, 1).Game, Level: level.Flat()}, r.Room().Checkpoint())
		Must(t, err)
		if restored.StateHash() != r.Room().StateHash() {
			t.Error("the restored room differs")
		}
		moved, err := room.Restore(room.Config{Game: l.Game, Level: level.Flat()}, r.Room().Checkpoint())
		Must(t, err)
		w := moved.World()
		kept, _ := l.diaries.Get(w, shelf)
		own, _ := l.diaries.Get(w, r.Entity(0))
		last, _ := l.notes[199].Get(w, gait.TheRoom)
		if _, back := l.notes[5].Get(w, gait.TheRoom); back || kept != full || own.Pages[len(own.Pages)-1] < 3 || last.N != 199 {
			t.Errorf("after a restore: a removed note is back: %t; the diary is whole: %t; the last note is %d", back, kept == full, last.N)
		}
		if err := l.notes[199].Set(w, r.Entity(0), counter{}); err == nil {
			t.Error("a note was given past its count")
		}
		w.Despawn(shelf)
		Must(t, l.notes[199].Set(w, r.Entity(0), counter{}))

		l.diaries.Watch(r.View(0), func(gait.Change[diary]) { t.Error("a client heard of a diary") })
		_, leaked := l.diaries.Get(r.View(0), r.Entity(0))
		if score, _ := l.score.Get(r.View(1), r.Entity(0)); leaked || score.N != 7 {
			t.Errorf("a client has a diary: %t; the score is %d", leaked, score.N)
		}
		r.Wait(0.5)
	})
}

func TestAReplayNamesTheRoomOnlyTraitThatDiffers(t *testing.T) {
	t.Parallel()
	var file bytes.Buffer
	r := Start(t, Solo(CleanLink), lab.Options{Game: newLibrary(true, 1).Game})
	r.Record(&file)
	r.RunUntil(1)
	Must(t, r.StopRecording())
	rec, err := replay.Decode(file.Bytes())
	Must(t, err)
	playback, err := rec.Play(newLibrary(true, 2).Game)
	Must(t, err)
	if err := playback.Verify(); !strings.Contains(fmt.Sprint(err), "diary") {
		t.Errorf("got %v", err)
	}
}

func TestRoomOnlyTraitsAddNothingToRowsOrPackets(t *testing.T) {
	t.Parallel()
	var costs [2][2]int64
	for i, roomOnly := range []bool{false, true} {
		l := newLibrary(roomOnly, 1)
		r := Start(t, Pair(CleanLink, RunEast(1)), lab.Options{Game: l.Game})
		r.RunUntil(1)
		joining := r.Client(1).Stats().BytesDown
		r.Wait(1)
		costs[i] = [2]int64{int64(world.Open((*world.Game)(l.Game)).Layout.Words), r.Client(1).Stats().BytesDown - joining}
	}
	if costs[0] != costs[1] {
		t.Errorf("a row's words and a second's bytes went from %v to %v", costs[0], costs[1])
	}
}

func TestRoomOnlyTraitsHaveLimitsOfTheirOwn(t *testing.T) {
	t.Parallel()
	for want, declare := range map[string]func(*gait.Game){
		"over the limit of 16384": func(g *gait.Game) { gait.NewTrait(g, "a", struct{ N [1<<14 + 1]int }{}, gait.RoomOnly()) },
		"past the 16384 numbers":  func(g *gait.Game) { gait.NewTrait(g, "a", struct{ N [1 << 15]int }{}, gait.RoomOnly()) },
		"1024 is the most": func(g *gait.Game) {
			for i := range 1025 {
				gait.NewTrait(g, fmt.Sprint("a", i), counter{}, gait.RoomOnly())
			}
		},
	} {
		_, err := room.New(room.Config{Game: gait.NewGame("test", "", declare), Level: level.Flat()})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATraitKeepsItsValueWhenItBecomesRoomOnlyOrStopsBeingSo(t *testing.T) {
	t.Parallel()
	var checkpoint []byte
	for i, options := range [][]gait.TraitOption{nil, {gait.RoomOnly()}, nil} {
		config := room.Config{Game: gait.NewGame("test", ""), Level: level.Flat()}
		score := gait.NewTrait(config.Game, "score", counter{}, append(options, gait.OnRoom())...)
		r, err := room.New(config)
		if i > 0 {
			r, err = room.Restore(config, checkpoint)
		}
		Must(t, err)
		score.Edit(r.World(), gait.TheRoom, func(c *counter) { c.N++ })
		if got, _ := score.Get(r.World(), gait.TheRoom); got.N != i+1 {
			t.Fatalf("build %d has %d", i, got.N)
		}
		checkpoint = r.Checkpoint()
	}
}
