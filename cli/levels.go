package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/room"
)

// chooseLevel opens the level at path, or with no path the game's own.
func (app App) chooseLevel(flags *levelFlags, path string) (*level.Level, error) {
	switch {
	case path != "":
		return flags.open(path)
	case flags.opts.Terrain != load.Terrain{}:
		return nil, usageError(errors.New("there are terrain options, but no heightmap; name one with --terrain"))
	case app.Level.Source == nil && app.Level.File == "" && app.Level.FS == nil:
		return cmp.Or(app.Room.Level, level.Flat()), nil
	}
	baked, err := untilInterrupted(flags.cmd.Context(), app.Level.bake)
	if err != nil {
		return nil, fmt.Errorf("the game's level: %w", err)
	}
	return baked, nil
}

func (l Level) bake() (baked *level.Level, err error) {
	var read *load.Result
	switch {
	case (l.Source == nil) == (l.File == ""):
		return nil, errors.New("it needs either a File or a Source")
	case l.Source != nil:
		return level.Bake(l.Source())
	case l.FS == nil:
		read, err = load.LevelFile(l.File, load.Options{})
	default:
		read, err = load.Level(l.FS, l.File, load.Options{})
	}
	if err != nil {
		return nil, err
	}
	return level.Bake(read.Source)
}

// bakeLevels returns all that the game's rooms may change to.
func (app App) bakeLevels(mesh roomMesh) (map[string]room.Venue, error) {
	venues := map[string]room.Venue{}
	maps.Copy(venues, app.Room.Levels)
	// A ready-made mesh is for the first level alone.
	app.Navmesh, app.Room.Paths.Mesh = app.Navmesh || app.Room.Paths.Mesh != nil, nil
	for _, name := range slices.Sorted(maps.Keys(app.Levels)) {
		var v room.Venue
		var err error
		if v.Level, err = untilInterrupted(mesh.level.cmd.Context(), app.Levels[name].bake); err == nil {
			v.Mesh, err = mesh.choose(app, v.Level, "")
		}
		if err != nil {
			return nil, fmt.Errorf("the game's level %q: %w", name, err)
		}
		venues[name] = v
	}
	return venues, nil
}

func (app App) everyLevel() []Level {
	return append(slices.Collect(maps.Values(app.Levels)), app.Level)
}

// sceneries returns the scenery of each of the game's levels that has some, as JSON, by the level's hash.
func (app App) sceneries() map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	for _, l := range app.everyLevel() {
		if l.Scenery == nil {
			continue
		}
		if baked, err := l.bake(); err == nil {
			all[baked.Hash().String()] = sceneryJSON(l.Scenery())
		}
	}
	return all
}
