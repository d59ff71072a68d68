package solids_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/footage"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
)

func TestACheckpointKeepsSolidsAndParts(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	config := room.Config{Game: s.game, Level: yard(t)}
	old, err := room.New(config)
	Must(t, err)
	w, hashes := old.World(), map[string]bool{old.StateHash(): true}
	for _, change := range []func(){
		func() { _, err = s.Add(w, gait.Solid{Prefab: "kerb", Kind: "stone"}) },
		func() { _, err = s.Add(w, wallAt(1, 2)) },
		func() { s.SetData(w, 2, 9) },
		func() { err = s.Move(w, 2, geom.Placement{Pos: XYZ(9, 9, 9), Yaw: 1}, time.Second) },
		func() { err = s.RemovePart(w, "gate") },
	} {
		revision := old.Revision()
		change()
		Must(t, err)
		if hashes[old.StateHash()] || old.Revision() == revision {
			t.Errorf("change %d left the hash or the revision as it was", len(hashes))
		}
		hashes[old.StateHash()] = true
	}
	saved := old.Checkpoint()
	restored, err := room.Restore(config, saved)
	Must(t, err)
	for tick := range time.Duration(30) {
		old.Tick(tick * time.Second / 60)
		restored.Tick(tick * time.Second / 60)
	}
	if got := slices.Collect(s.All(restored.World())); restored.StateHash() != old.StateHash() || !slices.Equal(got, slices.Collect(s.All(w))) {
		t.Errorf("the restored room has %+v", got)
	}

	// The prefab has gone, and the gate has another number.
	var warning string
	config.Warn = func(text string) { warning = text }
	config.Level = OnWideFloor(t, level.Source{Pieces: []level.Piece{{Name: "shed", Triangles: Box(XYZ(0, 0, 0), XYZ(1, 1, 1))}, {Name: "gate", Triangles: Box(XYZ(5, 0, 0), XYZ(6, 1, 1))}}})
	edited, err := room.Restore(config, saved)
	Must(t, err)
	w = edited.World()
	if all := slices.Collect(s.All(w)); len(all) != 1 || s.HasPart(w, "gate") || !s.HasPart(w, "shed") || !strings.Contains(warning, `"kerb"`) {
		t.Errorf("on an edited level it has %+v, and warns: %s", all, warning)
	}

	config.Game = gait.NewGame("site", "1")
	if _, err := room.Restore(config, saved); err == nil {
		t.Error("a game with no solids took the checkpoint")
	}
}

func TestFootageShowsSolidsAndParts(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := Start(t, Solo(CleanLink), s.on(yard(t)))
	var file bytes.Buffer
	r.Record(&file)
	r.RunUntil(1)
	wall := wallAt(1, 2)
	wall.Kind, wall.Data = "brick", 5
	id := s.add(t, r, wall)
	Must(t, s.Move(r.World(), id, geom.Placement{Pos: wall.Pos.Add(XYZ(4, 0, 0))}, time.Second))
	Must(t, s.RemovePart(r.World(), "gate"))
	r.RunUntil(3)
	s.Remove(r.World(), id)
	r.RunUntil(4)
	Must(t, r.StopRecording())

	path := filepath.Join(t.TempDir(), "site.gaitplay")
	Must(t, os.WriteFile(path, file.Bytes(), 0o600))
	recording, err := replay.Open(path)
	Must(t, err)
	sceneAt := func(tick int64) footage.Scene {
		clip, err := footage.Of(recording).ClipAt(tick)
		Must(t, err)
		return clip.Scene(tick, 60)
	}
	if before, after := sceneAt(50), sceneAt(200); len(before.Solids)+len(before.GoneParts)+len(after.Solids) != 0 || !slices.Equal(after.GoneParts, []string{"gate"}) {
		t.Errorf("it starts with %+v, and ends with %+v", before, after)
	}
	for tick, x := range map[int64]float64{91: 3.5, 170: 5.5} {
		if all := sceneAt(tick).Solids; len(all) != 1 || all[0].Pos.Sub(XYZ(x, 1.5, 2)).Len() > 0.07 || all[0].Size != wall.Size || all[0].Kind != "brick" || all[0].Data != 5 {
			t.Errorf("tick %d has %+v", tick, all)
		}
	}
}
