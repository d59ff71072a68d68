// Package lab runs a real room and real clients in virtual time, over seeded
// links. The same scenario always gives the same result, on any processor, and
// a minute of play takes a fraction of a second.
package lab

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/local"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
)

const (
	defaultTickHz = 60
	maxPlayers    = 20000
)

// Options are the parts of an experiment that cannot be written in a scenario file.
type Options struct {
	// Game may be nil, for a game with only movement.
	Game *gait.Game
	// ClientGame, if set, is the clients' build of the game. It must have the same declarations.
	ClientGame *gait.Game
	// Level, if set, is used instead of the scenario's.
	Level *level.Level
	// Mesh, if set, is the room's navmesh, and none is baked.
	Mesh *nav.Mesh
	// Levels and Jobs are as in room.Config. Clients get a new level at once, with no download.
	Levels map[string]room.Venue
	Jobs   []gait.Work
	// Policy judges the poses of players whose authority is "owner". Nil means gait.StockPolicy.
	Policy *gait.Policy
	// Bot makes the game's own bot for each player whose Bot is "game". The function it returns is called before
	// each frame once the player has joined. An error stops that bot, and is one of the result's Problems.
	Bot func(player int) func(now time.Duration, c *client.Client) error
	// OnCorrection is given each correction once its reason is known.
	OnCorrection func(player int, c client.Correction)
	// Trace is given each row of the trace, in time order.
	Trace func(Row)
	// Intercept sees each packet as it is sent, and may delay, drop or change it.
	Intercept func(*Packet)
	// Unchecked turns the determinism check off. It runs predicted code more than once, so a test that counts those runs needs this.
	Unchecked bool
	// Report gathers what [Lab.WriteReport] needs.
	Report bool
}

// Lab is a scenario in progress.
type Lab struct {
	scenario Scenario
	options  Options
	now      time.Duration
	agenda   agenda

	hosting Hosting
	// offline runs both ends, if the hosting is Offline.
	offline      *local.Pair
	room         *room.Room
	pacer        *clock.Pacer
	stalledUntil time.Duration
	// config is what made the room. down is set from when a room stops until another takes over.
	config   room.Config
	down     bool
	problems []string
	recorder *replay.Recorder
	// ground finds standing places for players who spawn over an area.
	ground *motor.Controller

	players   []*player
	bySession map[*room.Session]*player
	byEntity  map[gait.Entity]*player

	bodies      bodies
	builder     builder
	measures    measures
	jumps       jumps
	updates     updateCounter
	tracer      tracer
	determinism determinismCheck
	report      *report // nil unless asked for
	// trial is nil except in a cell of the matrix.
	trial *trial
}

// Run runs a scenario to its end.
func Run(s Scenario, o Options) (Result, error) {
	l, err := New(s, o)
	if err != nil {
		return Result{}, err
	}
	l.RunUntil(s.Seconds)
	return l.Result(), nil
}

// New returns a scenario at time zero, to be stepped with RunUntil.
func New(s Scenario, o Options) (*Lab, error) { return newLab(s, o, Dedicated) }

func newLab(s Scenario, o Options, hosting Hosting) (*Lab, error) {
	if err := s.check(func(string) bool { return false }); err != nil {
		return nil, fmt.Errorf("lab: %w", err)
	}
	params := *cmp.Or(s.Move, new(move.DefaultParams()))
	paths, err := s.prepare(&o, params)
	if err != nil {
		return nil, err
	}
	l := &Lab{
		scenario: s, options: o, hosting: hosting, bySession: map[*room.Session]*player{}, byEntity: map[gait.Entity]*player{},
		measures:    measures{causes: map[client.Cause]int{}},
		updates:     updateCounter{npcs: map[gait.Entity]geom.Vec3{}, npcsBefore: map[gait.Entity]geom.Vec3{}, bodies: map[gait.Entity]bool{}},
		tracer:      tracer{out: o.Trace, waiting: map[*client.Correction]bool{}},
		determinism: determinismCheck{off: o.Unchecked},
	}
	if err := l.open(s.roomConfig(o, paths)); err != nil {
		return nil, err
	}
	if err := l.determinism.watch(l.host().Stage(), l.players); err != nil {
		return nil, err
	}
	l.builder = builder{lab: l, byName: map[string]gait.SolidID{}}
	if err := l.bodies.start(l); err != nil {
		return nil, err
	}
	l.agenda.add(judgeEvery, l.judge)
	if l.ground, err = motor.NewController(o.Level, params, l.room.TickHz()); err != nil {
		return nil, err
	}
	if o.Report {
		l.report = newReport(l)
	}
	l.measures.stillPerTick = stillSpeed / float64(l.room.TickHz())
	for i, a := range s.At {
		if _, _, err := a.resolve(o); err != nil {
			return nil, fmt.Errorf("lab: at[%d]: %w", i, err)
		}
		l.agenda.add(seconds(a.Time), func() { l.act(a) })
	}
	return l, nil
}

// prepare fills in the options from the scenario, and returns the rules for paths.
func (s *Scenario) prepare(o *Options, params move.Params) (rules room.PathRules, err error) {
	o.Game = cmp.Or(o.Game, s.Base.Game)
	if o.Game == nil {
		o.Game = gait.NewGame("lab", "")
	}
	if o.Levels == nil {
		o.Levels = s.Base.Levels
	}
	if o.Jobs == nil {
		o.Jobs = s.Base.Jobs
	}
	for i, p := range s.Players {
		if p.Bot == gameBot && o.Bot == nil {
			return rules, fmt.Errorf("lab: player[%d].bot is %q, but the game has no bot of its own", i, gameBot)
		}
	}
	if o.Level == nil {
		if o.Level, err = openLevel(s.Level); err != nil {
			return rules, err
		}
	}
	return s.Room.pathRules(*o, params)
}

// Finish runs to the end of the scenario, or until the context is done.
func (l *Lab) Finish(ctx context.Context) error {
	// Check the context often, because one second of a large crowd takes long to run.
	for t := l.Now(); t < l.scenario.Seconds && ctx.Err() == nil; {
		t = min(t+0.01, l.scenario.Seconds)
		l.runUntil(t)
	}
	l.tracer.flush()
	return ctx.Err()
}

// RunUntil runs up to a time, in seconds since the scenario began. A correction whose reason
// has not arrived by then is traced without it.
func (l *Lab) RunUntil(t float64) {
	l.runUntil(t)
	l.tracer.flush()
}

func (l *Lab) runUntil(t float64) {
	end := seconds(t)
	for e, ok := l.agenda.next(end); ok; e, ok = l.agenda.next(end) {
		l.now = e.at
		e.run()
	}
	l.now = max(l.now, end)
}

// Now returns the seconds since the scenario began.
func (l *Lab) Now() float64 { return l.now.Seconds() }

// Room returns the room.
func (l *Lab) Room() *room.Room { return l.room }

// Session returns the room's end of a player's latest connection.
func (l *Lab) Session(player int) *room.Session { return l.players[player].session }

// Client returns a player's client.
func (l *Lab) Client(player int) *client.Client { return l.players[player].client }

// Do carries out an action now, ignoring its Time.
func (l *Lab) Do(a Action) error {
	if err := l.checkAction(a); err != nil {
		return fmt.Errorf("lab: %w", err)
	}
	l.act(a)
	return nil
}

func (l *Lab) checkAction(a Action) error {
	s := Scenario{Seconds: 1, Players: l.scenario.Players, At: []Action{a}}
	_, _, err := a.resolve(l.options)
	return cmp.Or(s.check(func(string) bool { return false }), err)
}

// Linger sleeps in real time, and then runs the determinism check's saved steps again. This finds
// code that reads a clock in whole seconds, which a quick run would not see change.
func (l *Lab) Linger(d time.Duration) {
	if c := l.determinism.checker; c != nil {
		c.Linger(d)
	}
}

// Record records the room from now on, for package replay, until [Lab.StopRecording] or until the room migrates or crashes.
func (l *Lab) Record(to io.Writer) {
	_ = l.StopRecording() // a caller who wanted the last recording's error has asked for it
	l.recorder = replay.Record(l.room, to, replay.Options{Wait: true})
	for _, p := range l.players {
		p.nameInRecording()
	}
}

// StopRecording ends the recording, and returns once it is all written.
func (l *Lab) StopRecording() error {
	if l.recorder == nil {
		return nil
	}
	l.recorder.Stop()
	return l.recorder.Wait()
}
