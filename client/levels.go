package client

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// levels keeps the stage on the room's level.
type levels struct {
	stage   world.Stage
	stream  stream
	known   []*level.Level
	loading *loading // nil unless a level is wanted
}

// loading is a change of level that waits for that level.
type loading struct {
	hash level.Hash
}

func newLevels(rules *world.Rules, c *Config) levels {
	s := stream{view: cmp.Or(c.ViewDistance, defaultViewDistance)}
	first := s.change(c.Level)
	return levels{stage: world.NewStage(rules, first), stream: s, known: append([]*level.Level{c.Level}, c.Levels...)}
}

func (ls *levels) wants(l *level.Level) bool {
	return ls.loading != nil && l != nil && l.Hash() == ls.loading.hash
}

// takeChange takes the message of a change of level, and returns that level if the client has it.
func (ls *levels) takeChange(message []byte) (*level.Level, error) {
	ls.loading = new(loading)
	if len(message) != 1+len(ls.loading.hash) {
		return nil, errors.New("a change of level is malformed")
	}
	copy(ls.loading.hash[:], message[1:])
	have := append([]*level.Level{ls.stage.Level}, ls.known...)
	if i := slices.IndexFunc(have, ls.wants); i >= 0 {
		return have[i], nil
	}
	return nil, nil
}

// reset puts a level on the stage with no drives, and wants no other.
func (ls *levels) reset(l *level.Level) {
	ls.stage.Change(ls.stream.change(l))
	ls.loading = nil
}
