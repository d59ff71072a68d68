package wasm

import (
	"errors"
	"fmt"
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/level"
)

// bridgeVersion is raised whenever this package and web/sdk/core.ts change together.
const bridgeVersion = 1

// A request is a series of operations, each followed by its arguments.
const (
	opStart = iota
	opPacket
	opInput
	opUpdate
	opDisplay
	opCast
	opParams
	opStop
)

// bridge carries out the SDK's requests. It has no JavaScript in it, so it is tested natively.
type bridge struct {
	game    *gait.Game
	level   *level.Level
	client  *client.Client
	stopped bool

	reply         writer
	outgoing      writer
	outgoingCount int
}

// call returns a failure flag, and then either the error's text or the
// operations' results in order. The reply is valid until the next call.
func (b *bridge) call(request []byte) []byte {
	b.reply = b.reply[:0]
	b.reply.flag(false)
	for r := (reader{rest: request}); len(r.rest) > 0; {
		err := b.do(&r)
		if r.err != nil {
			err = r.err
		}
		if err != nil {
			b.reply = b.reply[:0]
			b.reply.flag(true)
			b.reply.bytes([]byte(err.Error()))
			break
		}
	}
	return b.reply
}

func (b *bridge) do(r *reader) error {
	op := r.integer(opStop)
	if b.client == nil && op != opStart && op != opStop {
		return errors.New("the client has not been started")
	}
	switch op {
	case opStart:
		return b.start(r)
	case opPacket:
		if at, packet := r.duration(), r.bytes(); r.err == nil {
			b.client.Receive(at, packet)
		}
	case opInput:
		if at, in := r.duration(), r.input(); r.err == nil {
			return b.client.SetInput(at, in)
		}
	case opUpdate:
		if now := r.duration(); r.err == nil {
			b.client.Update(now)
			b.writeFrame()
		}
	case opDisplay:
		if display := r.display(); r.err == nil {
			return b.client.SetDisplay(display)
		}
	case opCast:
		b.cast(r)
	case opParams:
		b.reply.params(b.client.Params())
	case opStop:
		b.stopped = true
	}
	return nil
}

func (b *bridge) start(r *reader) error {
	if version := r.number(); version != bridgeVersion {
		return fmt.Errorf("the SDK speaks bridge version %g and the game version %d: build both from one Gait", version, bridgeVersion)
	}
	wanted := string(r.bytes())
	l, err := level.Decode(r.bytes())
	if err != nil {
		return err
	}
	if hash := l.Hash().String(); hash != wanted {
		return fmt.Errorf("the downloaded level has hash %.12s, but the server named %.12s", hash, wanted)
	}
	c, err := client.New(client.Config{Game: b.game, Level: l, Send: func(packet []byte) {
		b.outgoing.bytes(packet)
		b.outgoingCount++
	}})
	if err != nil {
		return err
	}
	b.level, b.client = l, c
	b.reply.level(l)
	b.reply.display(client.DefaultDisplay())
	return nil
}

func (b *bridge) writeFrame() {
	w := &b.reply
	w.numbers(float64(b.outgoingCount))
	*w = append(*w, b.outgoing...)
	b.outgoing, b.outgoingCount = b.outgoing[:0], 0

	disconnect, ended := errors.AsType[*gait.Disconnect](b.client.Err())
	if w.flag(ended); ended {
		w.bytes([]byte(disconnect.Reason.String()))
		w.bytes([]byte(disconnect.Error()))
	}

	own, joined := b.client.Own()
	if w.flag(joined); !joined {
		return
	}
	w.character(own)
	others := b.client.Others()
	w.numbers(float64(len(others)))
	for _, other := range others {
		w.character(other)
	}
	w.stats(b.client.Stats())
}

func (b *bridge) cast(r *reader) {
	for n := r.integer(math.MaxInt32); n > 0 && r.err == nil; n-- {
		free := 1.0
		if from, to := r.vec3(), r.vec3(); from.Finite() && to.Finite() {
			if hit, ok := b.level.Ray(from, to); ok {
				free = hit.Fraction
			}
		}
		b.reply.numbers(free)
	}
}
