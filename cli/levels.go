package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// chooseLevel opens the level at path, or with no path the game's own.
func (app App) chooseLevel(flags *levelFlags, path string) (*level.Level, error) {
	switch {
	case path != "":
		return flags.open(path)
	case app.Level == nil:
		return level.Flat(), nil
	}
	return level.Bake(app.Level())
}

// bakeLevels returns all that the game's rooms may change to.
func (app App) bakeLevels(mesh roomMesh) (map[string]room.Venue, error) {
	venues := map[string]room.Venue{}
	maps.Copy(venues, app.Room.Levels)
	// A ready-made mesh is for the first level alone.
	app.Navmesh, app.Room.Paths.Mesh = app.Navmesh || app.Room.Paths.Mesh != nil, nil
	for _, name := range slices.Sorted(maps.Keys(app.Levels)) {
		if app.Levels[name].Source == nil {
			return nil, fmt.Errorf("the game's level %q has no Source", name)
		}
		var v room.Venue
		var err error
		if v.Level, err = level.Bake(app.Levels[name].Source()); err == nil {
			v.Mesh, err = mesh.choose(app, v.Level, "")
		}
		if err != nil {
			return nil, fmt.Errorf("the game's level %q: %w", name, err)
		}
		venues[name] = v
	}
	return venues, nil
}

// sceneries returns the scenery of each of the game's levels that has some, as JSON, by the level's hash.
func (app App) sceneries() map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	for _, l := range append(slices.Collect(maps.Values(app.Levels)), Level{app.Level, app.Scenery}) {
		if l.Source == nil || l.Scenery == nil {
			continue
		}
		if baked, err := level.Bake(l.Source()); err == nil {
			all[baked.Hash().String()] = sceneryJSON(l.Scenery())
		}
	}
	return all
}
