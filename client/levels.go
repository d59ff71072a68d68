package client

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

var errPlatform = errors.New("the room has driven a platform that the level does not have")

// levels keeps the stage on the room's level, with its platforms driven as the room's are.
type levels struct {
	stage   world.Stage
	stream  stream
	known   []*level.Level
	loading *loading // nil unless a level is wanted
}

// loading is a change of level that waits for that level.
type loading struct {
	hash level.Hash
	// drives are those of its platforms that have come meanwhile.
	drives []collide.Drive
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

// change puts the wanted level on the stage.
func (ls *levels) change(l *level.Level) error {
	drives := ls.loading.drives
	ls.reset(l)
	for _, d := range drives {
		if err := ls.addDrive(d); err != nil {
			return err
		}
	}
	return nil
}

// reset puts a level on the stage with no drives, and wants no other.
func (ls *levels) reset(l *level.Level) {
	ls.stage.Change(ls.stream.change(l))
	ls.loading = nil
}

func (ls *levels) takeDrive(message []byte) error {
	d, err := wire.ReadDrive(message)
	if err != nil {
		return err
	}
	return ls.addDrive(d)
}

func (ls *levels) addDrive(d collide.Drive) error {
	if l := ls.loading; l == nil {
		if ok := ls.stage.Solids.Platforms.AddDrive(d); !ok {
			return errPlatform
		}
	} else if len(l.drives) == predict.MaxOrders {
		return predict.ErrTooManyOrders
	} else {
		l.drives = append(l.drives, d)
	}
	return nil
}
