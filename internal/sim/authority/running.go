package authority

import (
	"cmp"
	"encoding/binary"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/digest"
)

// running says whose code is running, whether that is inside Ahead or Aside, and which random numbers it gets.
type running struct {
	actor world.Actor
	// ahead is set while its changes to players are scheduled, and aside while it is no part of the simulation.
	ahead, aside bool
	dice         dice
	// asideDraws goes on counting from one Aside to the next.
	asideDraws uint64
}

// Act says who is about to run, so that a correction can be traced to them. It returns who was, to be given to Acted.
func (w *World) Act(who world.Actor) (was world.Actor) {
	was, w.running.actor = w.running.actor, who
	return was
}

// Acted undoes Act.
func (w *World) Acted(was world.Actor) { w.running.actor = was }

// Actor returns who is running.
func (w *World) Actor() world.Actor {
	return cmp.Or(w.running.actor, world.Actor{Kind: "a call from outside"})
}

// Ahead runs changes, with what they do to players' predicted state scheduled so that it causes no correction.
func (w *World) Ahead(changes func()) {
	defer func(was bool) { w.running.ahead = was }(w.running.ahead)
	w.running.ahead = true
	changes()
}

// IsAhead reports whether Ahead is running.
func (w *World) IsAhead() bool { return w.running.ahead }

// Aside runs code that only reads the world, to decide what to send: the game's filters, and the audiences
// of its events. Nothing that it asks or draws can change what the simulation does.
func (w *World) Aside(read func()) {
	r := &w.running
	aside, own := r.aside, r.dice
	defer func() { r.aside, r.asideDraws, r.dice = aside, r.dice.drawn, own }()
	r.aside, r.dice.stream, r.dice.drawn = true, inAside, r.asideDraws
	read()
}

// IsAside reports whether Aside is running.
func (w *World) IsAside() bool { return w.running.aside }

// dice is the room's random numbers. Each is a hash of the seed, the tick and how many came before it, so
// a restored room goes on as the old one would have, and no number gives the seed away.
type dice struct {
	world  *World
	stream stream
	drawn  uint64
}

// stream keeps the numbers of one tick apart.
type stream uint64

const (
	afterTick stream = iota
	inTick
	inAside
	fromOutside
)

func (d *dice) begin(s stream) { d.stream, d.drawn = s, 0 }

func (d *dice) Uint64() uint64 {
	var key [32]byte
	for i, word := range [...]uint64{d.world.Config.Seed, uint64(d.world.Tick), uint64(d.stream), d.drawn} {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	d.drawn++
	sum := digest.Sum(key[:])
	return binary.LittleEndian.Uint64(sum[:])
}
