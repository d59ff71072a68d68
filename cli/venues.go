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
	"github.com/gaitnet/gait/internal/tools/tomlfile"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

// venue is a level and its navmesh, which any number of rooms may share.
type venue struct {
	level *level.Level
	mesh  *nav.Mesh
}

// venues has the level and navmesh of each room in the settings. All are read at start-up, so that a bad file is found then and no player waits.
type venues struct {
	app      App
	settings *settings.Loaded
	template room.Config
	named    map[string]venue
	// opened lets rooms share a venue. Its key is all the settings that decide one.
	opened map[string]venue
	// others are the levels that any room may change to.
	others map[string]room.Venue
}

func openVenues(cmd *cobra.Command, app App, s *settings.Loaded) (v *venues, err error) {
	v = &venues{app: app, settings: s, named: map[string]venue{}, opened: map[string]venue{}}
	mesh := roomMesh{meshFlags{level: &levelFlags{cmd: cmd}, noCache: s.Room.NoCache}, s.Room.NoNavmesh}
	if v.others, err = app.bakeLevels(mesh); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(v.others)) {
		if err := v.checkSize(v.others[name].Level, fmt.Sprintf("the game's level %q", name)); err != nil {
			return nil, err
		}
	}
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
	if r.Level == "" {
		r.Level, r.Terrain = r.Terrain, ""
	}
	reading := levelFlags{opts: r.Reading(), cmd: cmd}
	mesh := roomMesh{meshFlags{level: &reading, readyMade: r.Navmesh, nodes: r.NavmeshNodes, noCache: r.NoCache}, r.NoNavmesh}
	key := fmt.Sprintf("%q %#v %q %q %t", r.Level, reading.opts, r.Navmesh, r.NavmeshNodes, r.NoNavmesh)
	place, ok := v.opened[key]
	if !ok {
		if place.level, err = v.app.chooseLevel(&reading, r.Level); err != nil {
			return c, v.blame(table+".level", err)
		}
		if err := v.checkSize(place.level, "the level of ["+table+"]"); err != nil {
			return c, err
		}
		if place.mesh, err = mesh.choose(v.app, place.level, r.Level); err != nil {
			return c, v.blame(table+".navmesh", err)
		}
		v.opened[key] = place
	}
	c = v.app.Room
	c.Game, c.Level, c.Paths.Mesh, c.Jobs = v.app.Game, place.level, place.mesh, slices.Concat(c.Jobs, v.app.Jobs)
	c.Levels = v.others
	r.Apply(&c)
	return c, c.Validate()
}

func (v *venues) checkSize(l *level.Level, what string) error {
	if most := v.settings.Limits.LevelSize; l != nil && l.Size() > most {
		return usageError(v.settings.Blame(tomlfile.BadKey("limits.level_size", "is %d, but %s bakes to %d bytes", most, what, l.Size())))
	}
	return nil
}

// blame names the setting that led to an unreadable file.
func (v *venues) blame(key string, err error) error {
	if !errors.As(err, new(badUsage)) || !v.settings.Given(key) {
		return err
	}
	return usageError(v.settings.Blame(tomlfile.BadKey(key, "cannot be used: %v", err)))
}

// configure gives a room its table of the settings, and then calls the game's Configure hook.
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
