package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/cli/internal/settings"
	"github.com/gaitnet/gait/internal/tomlfile"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

// venue is a level and its navmesh, which any number of rooms may share.
type venue struct {
	level *level.Level
	mesh  *nav.Mesh
}

// venues has what the settings' rooms are played on. All is read at the start, so that no player waits for it or finds a fault.
type venues struct {
	app      App
	settings *settings.Loaded
	template room.Config
	named    map[string]venue
	// opened is by all the settings that decide a venue.
	opened map[string]venue
}

func openVenues(cmd *cobra.Command, app App, s *settings.Loaded) (v *venues, err error) {
	v = &venues{app: app, settings: s, named: map[string]venue{}, opened: map[string]venue{}}
	if v.template, err = v.open(cmd, "room", s.Room); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Rooms)) {
		c, err := v.open(cmd, settings.RoomTable(name), s.Rooms[name])
		if err != nil {
			return nil, err
		}
		v.named[name] = venue{c.Level, c.Paths.Mesh}
	}
	return v, nil
}

// open returns the checked config for one table of the settings.
func (v *venues) open(cmd *cobra.Command, table string, r settings.Room) (c room.Config, err error) {
	reading := levelFlags{opts: r.Reading(), cmd: cmd}
	mesh := roomMesh{meshFlags{level: &reading, readyMade: r.Navmesh, nodes: r.NavmeshNodes, noCache: r.NoCache}, r.NoNavmesh}
	key := fmt.Sprintf("%q %#v %q %q %t", r.Level, reading.opts, r.Navmesh, r.NavmeshNodes, r.NoNavmesh)
	place, ok := v.opened[key]
	if !ok {
		if place.level, err = v.app.chooseLevel(&reading, r.Level); err != nil {
			return c, v.blame(table+".level", err)
		}
		if size, most := len(place.level.Bytes()), v.settings.Limits.LevelSize; size > most {
			return c, usageError(v.settings.Blame(tomlfile.BadKey("limits.level_size", "is %d, but the level of [%s] bakes to %d bytes", most, table, size)))
		}
		if place.mesh, err = mesh.choose(v.app, place.level, r.Level); err != nil {
			return c, v.blame(table+".navmesh", err)
		}
		v.opened[key] = place
	}
	c = v.app.Room
	c.Game, c.Level, c.Paths.Mesh, c.Jobs = v.app.Game, place.level, place.mesh, slices.Concat(c.Jobs, v.app.Jobs)
	r.Apply(&c)
	return c, c.Check()
}

// blame names the setting that led to an unreadable file.
func (v *venues) blame(key string, err error) error {
	if !errors.As(err, new(badUsage)) || !v.settings.Given(key) {
		return err
	}
	return usageError(v.settings.Blame(tomlfile.BadKey(key, "cannot be used: %v", err)))
}

// configure gives a room its table of the settings, and then lets the game have its say.
func (v *venues) configure(ctx context.Context, name string, c *room.Config) error {
	s := v.settings
	if key, ok := s.Table(name); ok {
		s.Rooms[key].Apply(c)
		c.Level, c.Paths.Mesh = v.named[key].level, v.named[key].mesh
	} else if s.NamedRoomsOnly && !slices.Contains(s.Permanent, name) {
		return &gait.Disconnect{Reason: gait.NoRoom, Detail: "the server has no room of that name"}
	}
	if v.app.Configure == nil {
		return nil
	}
	return v.app.Configure(ctx, name, c)
}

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
