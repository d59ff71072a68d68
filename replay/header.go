package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/mechanics/owners"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// header is the game, and those of a room's settings that a simulation depends on. It is stored as JSON.
type header struct {
	Game, Version string
	Declarations  []world.Declaration
	Jobs          []string
	Policies      []string

	// Levels names all but the first level, which has no name. Parts and footage number the levels from 0.
	Levels             []string
	Name               string
	Options            map[string]string
	Seed               uint64
	Move               move.Params
	Inputs             room.InputRules
	TickHz, SnapshotHz int
	Entities           int
	Blocking           bool
	HideBehindWalls    bool `json:",omitzero"`
	Grace, MaxRewind   time.Duration

	AllowMoveTo             bool
	ArrivalRadius, PathRate float64
	PathBudget              int
}

func levelNames(c *room.Config) []string { return slices.Sorted(maps.Keys(c.Levels)) }

func headerOf(c *room.Config) header {
	h := header{
		Name: c.Name, Options: c.Options, Seed: c.Seed, Move: *c.Move, Inputs: *c.Inputs,
		TickHz: c.TickHz, SnapshotHz: c.SnapshotHz, Entities: c.Entities, Blocking: c.Blocking, Grace: c.Grace, MaxRewind: c.MaxRewind,
		HideBehindWalls: c.HideBehindWalls, AllowMoveTo: c.Paths.AllowMoveTo, ArrivalRadius: c.Paths.ArrivalRadius, PathRate: c.Paths.Rate, PathBudget: c.Paths.Budget,
	}
	h.Levels = levelNames(c)
	h.setGame(c.Game)
	return h
}

// setGame notes the declarations that frames refer to by number. Systems and events are left out, so that a fix may change them.
func (h *header) setGame(g *gait.Game) {
	rules := world.Open((*world.Game)(g))
	h.Game, h.Version = rules.Name, rules.Version
	for _, d := range rules.Declarations {
		if kind, _, _ := strings.Cut(d.Name, " "); kind != "system" && kind != "event" {
			h.Declarations = append(h.Declarations, d)
		}
	}
	for _, j := range rules.Jobs {
		h.Jobs = append(h.Jobs, j.Name)
	}
	for _, p := range world.Find[owners.Declared](rules).Policies {
		h.Policies = append(h.Policies, p.Name)
	}
}

// config returns the settings with which a game replays the room, but for its level and navmesh.
func (h *header) config(g *gait.Game) (room.Config, error) {
	if err := g.Err(); err != nil {
		return room.Config{}, err
	}
	var own header
	own.setGame(g)
	startsWith := func(list, start []string) bool { return slices.Equal(list[:min(len(list), len(start))], start) }
	switch found := wire.Differences(own.Declarations, h.Declarations); {
	case own.Game != h.Game:
		return room.Config{}, fmt.Errorf("it is of the game %q, and this is %q", h.Game, own.Game)
	case len(found) > 0:
		sides := strings.NewReplacer("the room", "the recording", "the client", "this build")
		return room.Config{}, fmt.Errorf("it was made by version %q of the game, which declares other things: %s", h.Version, sides.Replace(strings.Join(found, "; ")))
	case !startsWith(own.Jobs, h.Jobs) || !startsWith(own.Policies, h.Policies):
		return room.Config{}, fmt.Errorf("it was made by version %q of the game, which has other jobs or policies", h.Version)
	}
	grace := h.Grace
	if grace == 0 {
		grace = -1 // none, and not the default
	}
	return room.Config{
		Game: g, Name: h.Name, Options: h.Options, Seed: h.Seed, Move: &h.Move, Inputs: &h.Inputs,
		TickHz: h.TickHz, SnapshotHz: h.SnapshotHz, Entities: h.Entities, Blocking: h.Blocking, Grace: grace, MaxRewind: h.MaxRewind,
		HideBehindWalls: h.HideBehindWalls,
		Paths:           room.PathRules{AllowMoveTo: h.AllowMoveTo, ArrivalRadius: h.ArrivalRadius, Rate: h.PathRate, Budget: h.PathBudget},
		Warn:            func(string) {}, // the room warned at the time
	}, nil
}
