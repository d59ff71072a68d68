package wasm

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// bridgeVersion is raised whenever this package and web/sdk/core.ts change together.
const bridgeVersion = 2

// A request is a series of operations, each followed by its arguments.
const (
	opStart = iota
	opPacket
	opInput
	opUpdate
	opDisplay
	opCast
	opParams
	opSend
	opWrite
	opPose
	opRay
	opReconnect
	opLeave
	opStop
)

// offlineGame is a *local.Game, which a build may leave out.
type offlineGame interface {
	Client() *client.Client
	Time(at time.Duration) time.Duration
	Update(now time.Duration)
}

// bridge carries out the SDK's requests. It has no JavaScript in it, so it is tested natively.
type bridge struct {
	game   *gait.Game
	level  *level.Level
	client *client.Client
	guest  world.Guest
	// room is the settings for offline play.
	room room.Config
	// offline is set when the room runs here too.
	offline offlineGame
	stopped bool

	reply             writer
	outgoing, notices batch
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
			b.reply.text(err.Error())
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
		if at, packet := r.duration(), r.bytes(); r.err == nil && b.offline == nil {
			b.client.Receive(at, packet)
		}
	case opInput:
		if at, in := r.duration(), r.input(); r.err == nil {
			return b.client.SetInput(b.clientTime(at), in)
		}
	case opUpdate:
		if now := r.duration(); r.err == nil {
			b.update(now)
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
	case opSend:
		b.send(r)
	case opWrite:
		b.write(r)
	case opPose:
		if at, pose := r.duration(), r.pose(); r.err == nil {
			return b.client.SetPose(b.clientTime(at), pose)
		}
	case opRay:
		b.ray(r)
	case opReconnect:
		b.client.Reconnect()
	case opLeave:
		b.client.Close()
	case opStop:
		b.stopped = true
	}
	return nil
}

func (b *bridge) clientTime(at time.Duration) time.Duration {
	if b.offline != nil {
		return b.offline.Time(at)
	}
	return at
}

func (b *bridge) update(now time.Duration) {
	if b.offline != nil {
		b.offline.Update(now)
	} else {
		b.client.Update(now)
	}
}

func (b *bridge) start(r *reader) error {
	if version := r.number(); version != bridgeVersion {
		return fmt.Errorf("the SDK speaks bridge version %g and the game version %d: build both from one Gait", version, bridgeVersion)
	}
	offline, ownPhysics, wanted := r.flag(), r.flag(), string(r.bytes())
	l, err := level.Decode(r.bytes())
	if err != nil {
		return err
	}
	if hash := l.Hash().String(); !offline && hash != wanted {
		return fmt.Errorf("the downloaded level has hash %.12s, but the server named %.12s", hash, wanted)
	}
	if err := b.makeClient(l, offline, ownPhysics); err != nil {
		return err
	}
	b.level, b.guest = l, *world.Open((*world.View)(b.client.View()))
	b.subscribe()
	b.reply.level(l)
	b.reply.display(client.DefaultDisplay())
	b.reply.declarations(b.rules())
	return nil
}

func (b *bridge) makeClient(l *level.Level, offline, ownPhysics bool) (err error) {
	config := client.Config{
		Game: b.game, Level: l, OwnPhysics: ownPhysics, OnCorrection: b.corrected,
		Send: func(packet []byte) { b.outgoing.add().bytes(packet) },
	}
	if !offline {
		b.client, err = client.New(config)
		return err
	}
	game, err := startOffline(b.room, config)
	if err == nil {
		b.offline, b.client = game, game.Client()
	}
	return err
}

func (b *bridge) writeFrame() {
	w := &b.reply
	b.outgoing.moveTo(w)
	b.noteGliding()
	b.notices.moveTo(w)
	w.flag(b.client.Resuming())

	disconnect, ended := errors.AsType[*gait.Disconnect](b.client.Err())
	if w.flag(ended); ended {
		w.text(disconnect.Reason.String())
		w.text(disconnect.Error())
	}

	own, joined := b.client.Own()
	if w.flag(joined); !joined {
		return
	}
	w.character(own)
	w.vec3(b.guest.Sight().Eye)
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

func (b *bridge) ray(r *reader) {
	from, dir, reach := r.vec3(), r.vec3(), r.number()
	hit, found := b.client.View().Sight().Ray(from, dir, reach)
	if b.reply.flag(found); found {
		b.reply.hit(hit)
	}
}
