package wasm

import (
	"fmt"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

type startArgs struct {
	Offline, OwnPhysics, Thin, Spectator bool
	// Hash is what the server named for the Baked level.
	Hash                 string
	Seat, Baked, Navmesh []byte
	ViewDistance         float64
}

// started is all that never changes, and the first level.
type started struct {
	Game         string
	Declarations []declaration
	Level        levelInfo
	Display      display
}

func (b *bridge) start(args startArgs) (s started, err error) {
	config := client.Config{
		Game: b.rules, OwnPhysics: args.OwnPhysics, Thin: args.Thin, Spectator: args.Spectator, ViewDistance: args.ViewDistance,
		Send: b.news.sent, OnCorrection: b.news.corrected,
	}
	copy(config.Seat[:], args.Seat)
	if config.Level, err = level.Decode(args.Baked); err != nil {
		return s, err
	}
	if args.Offline {
		err = b.startOffline(config, args.Navmesh)
	} else if hash := config.Level.Hash().String(); hash != args.Hash {
		err = fmt.Errorf("the downloaded level has hash %.12s, but the server named %.12s", hash, args.Hash)
	} else {
		b.client, err = client.New(config)
	}
	if err != nil {
		return s, err
	}
	b.game = binding.NewGame(world.Open((*world.Game)(b.rules)))
	b.level, b.guest = b.client.Level(), binding.Guest(b.client.View())
	b.chunks.level = b.level
	b.game.Subscribe(b.guest, b.news.notify)
	b.solids.Watch(b.guest)
	d := client.DefaultDisplay()
	return started{b.game.Rules.Name, declarations(b.game), describeLevel(b.level), display{
		!d.NoPrediction, !d.NoInterpolation, d.Delay, d.Extrapolation, d.InputDelay, d.Own, d.Others, d.Neighbours,
	}}, nil
}

func (b *bridge) stop(none) error {
	b.stopped = true
	return nil
}

func (b *bridge) reconnect(none) error {
	b.client.Reconnect()
	return nil
}

func (b *bridge) leave(none) error {
	b.client.Close()
	return nil
}

// timed is a value, and the page's time for it.
type timed[T any] struct {
	At    time.Duration
	Value T
}

func (b *bridge) clientTime(at time.Duration) time.Duration {
	if b.offline != nil {
		return b.offline.Time(at)
	}
	return at
}

func (b *bridge) receive(packet timed[[]byte]) error {
	if b.offline == nil {
		b.client.Receive(packet.At, packet.Value)
	}
	return nil
}

func (b *bridge) setInput(in timed[gait.Input]) error {
	return b.client.SetInput(b.clientTime(in.At), in.Value)
}

type ownerPose struct {
	Pos        geom.Vec3
	Yaw, Pitch float64
	Locomotion move.Locomotion
	Crouched   bool
	Cut        uint8
}

func (b *bridge) setPose(pose timed[ownerPose]) error {
	p := pose.Value
	return b.client.SetPose(b.clientTime(pose.At), gait.Pose{
		Pos: p.Pos, Yaw: p.Yaw, Pitch: p.Pitch, Locomotion: p.Locomotion, Crouched: p.Crouched, Cut: p.Cut,
	})
}

type display struct {
	Prediction, Interpolation        bool
	Delay, Extrapolation, InputDelay time.Duration
	Own, Others, Neighbours          client.Smoothing
}

func (b *bridge) setDisplay(d display) error {
	return b.client.SetDisplay(client.Display{
		NoPrediction: !d.Prediction, NoInterpolation: !d.Interpolation,
		Delay: d.Delay, Extrapolation: d.Extrapolation, InputDelay: d.InputDelay, Own: d.Own, Others: d.Others, Neighbours: d.Neighbours,
	})
}

type params struct {
	Radius, Height, CrouchHeight, WalkSpeed, RunSpeed float64
	TickHz                                            int
}

func (b *bridge) params(none) (params, error) {
	p := b.client.Params()
	return params{p.Radius, p.Height, p.CrouchHeight, p.WalkSpeed, p.RunSpeed, b.guest.Stage().Hz}, nil
}

type logArgs struct {
	Entity gait.Entity
	On     bool
}

func (b *bridge) logMovement(args logArgs) error {
	var log func(move.Record)
	if args.On {
		log = b.news.moved
	}
	b.client.LogMovement(args.Entity, log)
	return nil
}

func (b *bridge) startOffline(c client.Config, navmesh []byte) error {
	game, err := b.playOffline(c, navmesh)
	if err == nil {
		b.offline, b.client = game, game.Client()
	}
	return err
}
