package client

import (
	"errors"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// sameEffect is how far a correction may shift an effect in time without it counting as a new one.
const sameEffect = 250 * time.Millisecond

var errEvent = errors.New("an event is malformed")

// events passes on the room's events and the player's predicted effects, each once.
type events struct {
	base    clock.Base
	rules   *world.Rules
	hooks   *predict.Hooks
	notices *notices
	self    int64
	// played is the effects that systems have played on the player's character, for the last memory ticks.
	played []playedEffect
	memory int64
}

type playedEffect struct {
	index int
	tick  int64
}

// play passes on the new effects of a step. A live step is run as its time comes, and is not replayed or skipped.
func (ev *events) play(step *world.Step, now int64, live bool, commands *commands) {
	for len(ev.played) > 0 && ev.played[0].tick < now-ev.memory {
		ev.played = ev.played[1:]
	}
	earlier := ev.played
	for _, e := range step.Effects {
		switch {
		case !live && float64(now-step.Tick) > ev.base.Ticks(ev.rules.Events[e.Index].Lifetime):
			continue
		case e.Call != nil && commands.find(e.Call.ID).played:
			continue
		case e.Call == nil && ev.among(earlier, e.Index, step.Tick, live):
			continue
		case e.Call == nil:
			ev.played = append(ev.played, playedEffect{e.Index, step.Tick})
		}
		ev.notices.event(e.Index, step.Entity, slices.Clone(e.Payload))
	}
	for _, e := range step.Effects {
		if e.Call != nil {
			commands.find(e.Call.ID).played = true
		}
	}
}

func (ev *events) among(played []playedEffect, index int, tick int64, exactly bool) bool {
	return slices.ContainsFunc(played, func(p playedEffect) bool {
		return p.index == index && (p.tick == tick || !exactly && float64(max(p.tick-tick, tick-p.tick)) <= ev.base.Ticks(sameEffect))
	})
}

// read passes on an event from the room, unless it is later than its lifetime. It may
// be one of the player's own effects, which the room sends if it doubts that it was predicted.
func (ev *events) read(message []byte, lateness func(sent int64) float64) error {
	e, ok := wire.ReadEvent(message, ev.rules)
	if !ok {
		return errEvent
	}
	if lifetime := ev.rules.Events[e.Index].Lifetime; lifetime != 0 && lateness(e.Tick) > ev.base.Ticks(lifetime) {
		return nil
	}
	if ev.hooks.Played != nil && ev.hooks.Played(e) {
		return nil
	}
	if e.Subject == ev.self && ev.rules.Events[e.Index].Effect {
		if ev.among(ev.played, e.Index, e.Tick, false) || len(ev.played) >= maxInbox {
			return nil
		}
		ev.played = append(ev.played, playedEffect{e.Index, e.Tick})
	}
	ev.notices.sound(e.Index, e.Subject, e.From, e.Payload)
	return nil
}
