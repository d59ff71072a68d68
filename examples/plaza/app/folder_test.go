package app

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

func TestAnEditedLevelKeepsItsFolder(t *testing.T) {
	parent := t.TempDir()
	edited, _ := level.Bake(level.Source{Triangles: level.Flat().Triangles(), Markers: []level.Marker{{Name: "statue"}}})
	folder := func(square *level.Level, hz int) string {
		return worldFolder(parent, &room.Config{Level: square, TickHz: hz, Levels: map[string]room.Venue{garden: {Level: level.Flat()}}})
	}
	first := folder(level.Flat(), 30)
	if err := os.Mkdir(first, 0o700); err != nil {
		t.Fatal(err)
	}
	if folder(edited, 30) != first || folder(edited, 60) == first || filepath.Dir(first) != parent {
		t.Errorf("from %s, an edit leads to %s, and another rate to %s", first, folder(edited, 30), folder(edited, 60))
	}
}
