package lab

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/room"
)

// settleTime is the seconds allowed for the last change to reach every screen, on top of the link's delays.
const settleTime = 0.75

// trial is a cell in progress, and what each end has seen of the actor.
type trial struct {
	*Lab
	plan  *plan
	actor gait.Entity
	// mover is the actor's player, or nil for an NPC.
	mover *player

	poses             []gait.Pose
	states, predicted []state
	// shown holds each manner in which a player has drawn the actor.
	shown       map[*player][]manner
	corrections map[*player][]client.Correction
}

// state is the actor's traits at a tick, by their place in the layout. Those that it lacks are nil.
type state struct {
	tick   gait.Tick
	traits []schema.Row
}

// Run plays the cell on a real room and real clients. The error has a line for each thing that differed.
func (c Cell) Run() error {
	if c.plan == nil {
		return errors.New("lab: a cell must come from Matrix.Cells")
	}
	l, err := newLab(c.scenario(), Options{Game: c.plan.game, Level: c.plan.Level, Mesh: c.plan.mesh, Trace: c.Trace, Unchecked: c.plan.unchecked}, c.Hosting)
	if err != nil {
		return err
	}
	t := &trial{Lab: l, plan: c.plan, shown: map[*player][]manner{}, corrections: map[*player][]client.Correction{}}
	if err := t.chooseActor(c.Role); err != nil {
		return err
	}
	if err := t.schedule(); err != nil {
		return err
	}
	trip := c.Link.RTT + float64(2*c.Link.Jitter)
	l.RunUntil(l.Now() + c.plan.Seconds + settleTime + float64(2*trip))
	// A prediction is ahead of the room, which has to get as far before the two can be compared.
	newest := len(t.predicted) - 1
	l.RunUntil(l.Now() + trip + settleTime/2)
	return t.verdict(newest)
}

func (c Cell) scenario() Scenario {
	p := c.plan
	players := []Player{{Spawn: &p.Spawn, FPS: c.FPS}, {Spawn: &p.Spawn}, {Spawn: &p.Spawn, FPS: c.FPS}}
	for i := range players {
		if c.Role != NPC && i == c.Role.player() {
			players[i].Authority, players[i].Thin = p.Authority, p.Thin
		} else if p.Aside != nil {
			players[i].Spawn = new(p.Aside.Sub(geom.Vec3{X: float64(i)}))
		}
	}
	count := map[Hosting]int{Offline: 1, Dedicated: 2, Listen: 3}[c.Hosting]
	return Scenario{Seconds: p.Seconds, Seed: c.Seed, Room: p.room, Move: p.params, Link: c.Link, Players: players[:count], Bodies: p.Bodies}
}

func (r Role) player() int {
	if r == Observer {
		return 1
	}
	return 0
}

// chooseActor runs up to the start of the move, and chooses who makes it.
func (t *trial) chooseActor(role Role) (err error) {
	if role == NPC {
		if t.actor, err = t.room.World().SpawnNPC(t.plan.Spawn, 0); err != nil {
			return err
		}
	}
	t.RunUntil(warmUp.Seconds())
	for _, p := range t.players {
		if !p.client.Joined() {
			return errors.Join(fmt.Errorf("player %d has not joined after %v", p.number, warmUp), p.client.Err())
		}
	}
	if role != NPC {
		t.mover = t.players[role.player()]
		t.actor = t.mover.entity
	}
	pose, _ := t.room.World().Pose(t.actor)
	t.poses, t.trial = []gait.Pose{pose}, t
	return nil
}

func (t *trial) schedule() error {
	scripted := &npc{Lab: t.Lab, entity: t.actor}
	for _, cue := range t.plan.Cues {
		t.agenda.add(t.now+seconds(cue.Time), func() { cue.Run(t.room.World(), t.actor) })
	}
	for i, a := range t.plan.Script {
		if err := t.checkAction(a); err != nil {
			return fmt.Errorf("lab: Script[%d]: %w", i, err)
		}
		act := scripted.act
		if t.mover != nil {
			a.Player, act = t.mover.number, t.act
		}
		t.agenda.add(t.now+seconds(a.Time), func() { act(a) })
	}
	return nil
}

func (t *trial) recordTruth(c room.Character) {
	if c.Entity == t.actor {
		pose, _ := t.room.World().Pose(t.actor)
		t.poses, t.states = append(t.poses, pose), append(t.states, t.stateOn(t.host(), c.Tick))
	}
}

func (t *trial) recordFrame(p *player) {
	if pose, ok := p.client.View().Pose(t.actor); ok && !slices.Contains(t.shown[p], mannerOf(pose)) {
		t.shown[p] = append(t.shown[p], mannerOf(pose))
	}
	if tick := p.client.View().Now(); p == t.mover && !p.Thin && (t.predicted == nil || t.predicted[len(t.predicted)-1].tick != tick) {
		t.predicted = append(t.predicted, t.stateOn(p.guest(), tick))
	}
}

func (t *trial) stateOn(end world.Store, tick gait.Tick) state {
	s := state{tick, make([]schema.Row, len(end.Stage().Rules.Layout.Traits))}
	for i := range s.traits {
		row, _, _ := end.Read(int64(t.actor), i)
		s.traits[i] = slices.Clone(row)
	}
	return s
}
