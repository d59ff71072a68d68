//go:build linux

package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	playRoleIfChild()
	os.Exit(m.Run())
}

func TestRoomsSurviveTheDrillsWithOneOwnerEach(t *testing.T) {
	small := scale{bots: 9, rooms: 3, lease: 3 * time.Second, checkpoints: 200 * time.Millisecond, play: time.Second}
	names := []string{"rolling", "upgrade", "kill", "replace", "freeze", "nats-long", "full"}
	if testing.Short() {
		names = names[:1]
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			figures, err := drills[slices.IndexFunc(drills, func(d drill) bool { return d.name == name })].run(t.Context(), small, dir)
			if err != nil {
				t.Error(err)
			}
			for _, f := range figures {
				if !f.timed && !f.met() {
					t.Error(f)
				}
			}
			if logs, _ := filepath.Glob(filepath.Join(dir, "*node*.log")); t.Failed() {
				for _, path := range logs {
					text, _ := os.ReadFile(path)
					t.Logf("%s:\n%s", filepath.Base(path), text)
				}
			}
		})
	}
}

func TestTwoOwnersWouldShowInTheHistory(t *testing.T) {
	h := history{}
	for log, text := range map[string]string{
		"a": "x start 1\nx tick 2\ny start 2\nx tick 11\nx tick 12\nx tick 13\ny ti",
		"b": "x restore 10\nx tick 14\ny start 20\n",
	} {
		if err := h.add(log, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := h.judge(), (verdict{ticks: 5, handovers: 2, startedAnew: 1, late: 2, underWay: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
