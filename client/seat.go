package client

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// seat is the parts of a client that need the room's settings. A room that has gone back in time gives it a new one.
type seat struct {
	predict.Seat
	settings wire.Settings
	clock    clock.Input
	uplink   uplink
	downlink downlink
	entities entities
	picture  picture
	events   events
	rooms    world.Body // scratch space
}

func newSeat(w *wire.Welcome, stage *world.Stage, spent []int64, display *Display, notices *notices) (*seat, error) {
	hz, snapshotHz, layout := int(w.TickHz), int(w.SnapshotHz), &stage.Rules.Layout
	stage.SetMovement(w.Move, hz)
	character, err := predict.NewCharacter(stage, w.Entity, w.Tick)
	if err != nil {
		return nil, err
	}
	base := clock.Base{Origin: w.Tick, Hz: float64(hz)}
	mirror := snapshot.NewMirror(snapshot.Format{Layout: layout, TickHz: hz, SnapshotHz: snapshotHz, Spent: spent})

	s := &seat{settings: w.Settings}
	s.Seat = predict.Seat{Base: base, SnapshotHz: snapshotHz, Stage: stage, Character: character, Picture: &s.picture, Play: notices.event}
	s.clock = clock.Input{Base: base, Lead: clock.NewLead(hz, snapshotHz, int(w.Queue)-2*hz/int(w.PacketHz))}
	s.uplink = uplink{seat: &s.Seat, clock: &s.clock, tickHz: hz, packetHz: int(w.PacketHz)}
	s.downlink = downlink{base: base, snapshotHz: snapshotHz, mirror: mirror, playback: clock.NewPlayback(hz, snapshotHz), roomTick: w.Tick + int64(w.Age)}
	s.entities = entities{layout: layout, mirror: mirror, notices: notices}
	s.entities.self = entity{id: gait.Entity(w.Entity), Track: interpolate.Track{History: &mirror.Own}}
	mirror.OnEntity = s.entities.add
	s.picture = picture{display: display, entities: &s.entities, playback: s.downlink.playback}
	s.picture.frame = interpolate.Frame{Base: base, Stage: stage, SnapshotHz: float64(snapshotHz)}
	s.events = events{base: base, hooks: &s.Hooks, rules: stage.Rules, notices: notices, self: w.Entity, memory: character.Len()}
	return s, nil
}

// expectNeighbours says whether snapshots have them. That can change when a room moves to a server with other settings.
func (s *seat) expectNeighbours(expect bool) {
	switch {
	case !expect:
		s.Neighbours, s.downlink.mirror.AfterOwn = nil, nil
	case s.Neighbours == nil:
		s.Neighbours = s.StartNeighbours()
		s.downlink.mirror.AfterOwn = s.Neighbours.Read
	}
}

func (s *seat) changeLevel() error {
	s.picture.smoother, s.picture.platforms = interpolate.Smoother{}, nil
	if err := s.Character.ChangeLevel(); err != nil {
		return err
	}
	return s.tellOfLevel(true)
}

func (s *seat) tellOfLevel(loaded bool) error {
	for _, f := range s.OnLevel {
		if err := f(loaded); err != nil {
			return err
		}
	}
	return nil
}

// canStepOn reports whether every mechanic has what steps from the room's newest state will need.
func (s *seat) canStepOn() bool {
	s.rooms = world.BodyOf(s.downlink.own().Row)
	for _, ready := range s.Ready {
		if !ready(&s.rooms) {
			return false
		}
	}
	return true
}

func (s *seat) takeOrder(message []byte) error {
	o, err := wire.ReadOrder(message, s.Stage.Rules)
	if err != nil {
		return err
	}
	if s.Character.Started {
		s.Character.ForgetOrders(s.downlink.roomTick)
		s.Mover.Reschedule(&o)
	}
	return s.Character.AddOrder(o)
}
