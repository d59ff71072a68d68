package lab

import (
	"fmt"
	"slices"
	"time"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/local"
	"github.com/gaitnet/gait/room"
)

// Hosting says where the room runs.
type Hosting string

// The kinds of hosting. A scenario always uses Dedicated, and a [Matrix] tries all three.
const (
	// Offline is package local, with one player.
	Offline Hosting = "offline"
	// Listen has player 0 as the host, with no link between it and the room.
	Listen Hosting = "listen"
	// Dedicated has a link to every player.
	Dedicated Hosting = "dedicated"
)

// open makes the room and the players' clients, and starts them.
func (l *Lab) open(config room.Config) (err error) {
	config.Spawn, config.OnMove = l.chooseSpawn, l.recordTruth
	l.config = config
	if l.hosting == Offline {
		// Package local runs the ticks and carries the packets, driven by the player's frames.
		p := l.addPlayer(l.scenario.Players[0])
		if l.offline, err = local.New(config, p.config()); err == nil {
			l.room, p.client = l.offline.Room(), l.offline.Client()
		}
		return err
	}
	if l.room, err = room.New(config); err != nil {
		return err
	}
	l.pacer = clock.NewPacer(l.room.TickHz())
	l.agenda.add(l.pacer.Next(), l.tick)
	for _, group := range l.scenario.Players {
		for range max(group.Count, 1) {
			p := l.addPlayer(group)
			if l.hosting == Listen && p.number == 0 {
				p.link = Link{}
			}
			if p.client, err = client.New(p.config()); err != nil {
				return err
			}
			p.connect()
		}
	}
	return nil
}

func (l *Lab) host() world.Host { return *world.Open((*world.Room)(l.room.World())) }

// tick drives the room with the same pacer as a real server.
func (l *Lab) tick() {
	if l.now < l.stalledUntil {
		l.agenda.add(l.stalledUntil, l.tick)
		return
	}
	for range l.pacer.Due(l.now) {
		l.room.Tick(l.now)
		l.updates.addTick(l.room, l.players, l.scenario.Room.ViewRadius)
		l.report.addTick()
	}
	l.agenda.add(l.pacer.Next(), l.tick)
}

// crash takes a checkpoint, lets the room run on for a time that will be lost, and restores it after a pause.
func (l *Lab) crash(lost, pause time.Duration) {
	if l.down {
		return
	}
	checkpoint, epoch := l.room.Checkpoint(), l.config.Epoch
	unseated := slices.DeleteFunc(slices.Clone(l.players), func(p *player) bool { return p.entity != 0 })
	l.agenda.add(l.now+lost, func() {
		if !l.down && l.config.Epoch == epoch {
			l.stopRoom()
			for _, p := range unseated {
				// A seat taken since is lost, and its entity's id will be given again.
				delete(l.byEntity, p.entity)
				p.entity, p.truth = 0, truth{}
			}
			l.replaceRoom(checkpoint, pause)
		}
	})
}

// stopRoom ends the room and its connections. Every packet in flight is lost.
func (l *Lab) stopRoom() (checkpoint []byte) {
	_ = l.StopRecording() // the recorder keeps its error for the user's own call
	for _, p := range l.players {
		p.disconnect()
		p.client.Reconnect()
	}
	l.down = true
	return l.room.HandOver()
}

// replaceRoom restores a checkpoint in a new room after a pause, as another node of a fleet would.
func (l *Lab) replaceRoom(checkpoint []byte, pause time.Duration) {
	l.agenda.add(l.now+pause, func() {
		l.config.Epoch++
		r, err := room.Restore(l.config, checkpoint)
		if err == nil {
			l.room, l.down = r, false
			err = l.determinism.watch(l.host().Stage(), l.players)
		}
		if err != nil {
			l.problems = append(l.problems, fmt.Sprintf("the room could not be restored: %v", err))
			return
		}
		l.bodies.watch()
		for _, p := range l.players {
			p.truth.stage = l.host().Stage()
			if c, ok := r.Character(p.entity); ok && c.Tick < p.truth.last {
				p.truth = truth{stage: p.truth.stage} // its last ticks never happened
				p.truth.add(c)
			}
			p.connection++
			if !p.left {
				p.connect()
				p.client.Reconnect()
			}
		}
	})
}
