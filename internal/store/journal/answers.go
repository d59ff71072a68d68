package journal

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
)

// answers stands between the simulation and the real network. It writes each answer
// down while recording, and in a replay gives the one that was written in its place.
type answers struct {
	authority.Network
	journal *Journal
	coder   *authority.Coder
	row     schema.Row
}

// Send and Emit have nobody to reach in a replay.
func (a *answers) Send(p *authority.Player, message []byte, urgent bool) {
	if !a.coder.Reading {
		a.Network.Send(p, message, urgent)
	}
}

func (a *answers) Emit(w *authority.World, e wire.Event, to func(int64) bool) {
	if !a.coder.Reading {
		a.Network.Emit(w, e, to)
	}
}

// What a character does with its turn to step.
const (
	sameInput = iota
	noInputYet
	neutralInput
	newInput
	inputKinds
)

func (a *answers) NextInput(p *authority.Player, mayWait bool) (schema.Row, bool) {
	input, wait := a.Network.NextInput(p, mayWait)
	if !a.journal.active() {
		return input, wait
	}
	c, kind := a.coder, newInput
	switch {
	case wait:
		kind = noInputYet
	case input == nil:
		kind = neutralInput
	case slices.Equal(input, p.Input):
		kind = sameInput
	}
	switch c.Below(kind, inputKinds) {
	case sameInput:
		return p.Input, false
	case noInputYet:
		return nil, true
	case neutralInput:
		return nil, false
	}
	if c.Reading {
		a.row = append(a.row[:0], p.Input...)
		input = a.row
	}
	stored := storedInput(p.World)
	c.Changes(stored, p.Input[:stored.Len()], input[:stored.Len()])
	return input, c.Err() != nil
}

// below codes an answer that is under a limit.
func (a *answers) below(answer, limit int) int {
	if !a.journal.active() {
		return answer
	}
	return a.coder.Below(answer, limit)
}

func (a *answers) LeadTicks(p *authority.Player, most int64) int64 {
	return int64(a.below(int(a.Network.LeadTicks(p, most)), int(most)+1))
}

func (a *answers) Sees(p *authority.Player, entity int64, lately bool) bool {
	sees := a.Network.Sees(p, entity, lately)
	if a.journal.active() {
		sees = a.coder.Bool(sees)
	}
	return sees
}

func (a *answers) NextToLeave() *authority.Player {
	players, place := a.coder.Players, 0
	if p := a.Network.NextToLeave(); p != nil {
		place = 1 + slices.Index(players, p)
	}
	place = a.below(place, len(players)+1)
	if place == 0 {
		return nil
	}
	return players[place-1]
}

func (a *answers) ChooseSpawn(p *authority.Player) (level.Spawn, bool) {
	at, chosen := a.Network.ChooseSpawn(p)
	if !a.journal.active() {
		return at, chosen
	}
	a.journal.edits.endChoice()
	chosen = a.coder.Bool(chosen)
	if chosen {
		a.coder.Values(checkpoint.Spawn(&at))
	}
	return at, chosen
}

func (a *answers) Rewound(s *world.Sight) {
	a.Network.Rewound(s)
	s.Memory = a
}

// Recall and Keep hold the targets that each query of a rewound sight found. They are all that a replay needs for the same result.
func (a *answers) Recall(s *world.Sight) {
	if a.journal.active() && a.coder.Reading {
		s.Targets = nil
		a.targets(&s.Targets)
	}
}

// Bodies holds the hits themselves, as a body's shape may have gone by the time that a replay asks.
func (a *answers) Bodies(s *world.Sight, found []world.Hit) []world.Hit {
	if !a.journal.active() {
		return found
	}
	if a.coder.Reading {
		s.Bodies = nil // the targets that they hid are not recorded
	}
	a.coder.Values(codec.Each(&found, checkpoint.Hit))
	return found
}

func (a *answers) Eye(s *world.Sight) {
	if a.journal.active() {
		a.coder.Values(&s.Eye)
	}
}

func (a *answers) Keep(s *world.Sight, found []world.Hit) {
	if !a.journal.active() || a.coder.Reading {
		return
	}
	targets := slices.DeleteFunc(slices.Clone(s.Targets), func(t world.Target) bool {
		return !slices.ContainsFunc(found, func(h world.Hit) bool { return h.Entity == t.Entity })
	})
	a.targets(&targets)
}

func (a *answers) targets(list *[]world.Target) {
	a.coder.Values(codec.Each(list, checkpoint.Target))
	for i := 0; i < len(*list) && a.journal.edits.version != 1; i++ {
		checkpoint.Size(&a.coder.Codec, &(*list)[i].Size, &a.coder.Stage)
	}
	for i, rigs := 0, a.coder.Rules.Rigs; i < len(*list) && rigs != nil; i++ {
		t := &(*list)[i]
		t.Clip = a.coder.Below(t.Clip, rigs.Clips()+1)
		a.coder.Values(&t.Yaw, &t.Time)
	}
}
