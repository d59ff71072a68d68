package pitch

import (
	"strconv"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/physics"
)

// Phase is a part of a match.
type Phase uint8

// The phases.
const (
	WarmUp    Phase = iota // until somebody joins
	Countdown              // everyone is frozen on its spot
	Playing
	Cheering // after a goal
	Result
)

// Match is the room's own trait.
type Match struct {
	Karts bool
	Phase Phase `gait:"0..4"`
	// Ends is when the phase does. Left is what is on the clock while that is stopped.
	Ends, Left gait.Tick
	// Golden says that time ran out on a draw, and the next goal wins.
	Golden bool
	Score  [2]int `gait:"0..999"`
	// Scored is the team that last did, and Touched each team's last player to touch the ball since the kick-off.
	Scored  Team `gait:"0..1"`
	Touched [2]gait.Entity
}

func (m Match) style() Style {
	if m.Karts {
		return InKarts
	}
	return OnFoot
}

func (p *Pitch) addMatch(g *gait.Game) {
	p.Match = gait.NewTrait(g, "match", Match{}, gait.OnRoom())
	g.OnLevel(func(r *gait.Room) {
		karts, _ := strconv.ParseBool(r.Options()["karts"]) // package app refuses other words
		p.furnish(r, karts)
	})
	g.EachTick(gait.AfterSteps, "referee", p.referee)
	g.OnSpawn(p.hold)
	p.Goal.OnContact(func(r *gait.Room, c physics.Contact) {
		if c.Other != p.ball(r).Entity() {
			return
		}
		if c.Point.Z > 0 {
			p.score(r, Red)
		} else {
			p.score(r, Blue)
		}
	})
}

func (p *Pitch) match(w gait.World) Match {
	m, _ := p.Match.Get(w, gait.TheRoom)
	return m
}

func (p *Pitch) edit(r *gait.Room, change func(*Match)) { p.Match.Edit(r, gait.TheRoom, change) }

// length returns a room option, such as length = "5m", in ticks.
func length(r *gait.Room, option string, usual time.Duration) gait.Tick {
	return r.Ticks(r.DurationOption(option, usual))
}

func (p *Pitch) begin(r *gait.Room, phase Phase, ticks gait.Tick) {
	p.edit(r, func(m *Match) { m.Phase, m.Ends = phase, r.Now()+ticks })
}

// referee moves the match on.
func (p *Pitch) referee(r *gait.Room) {
	people, ready := 0, 0
	for e := range r.Players() {
		people++
		if p.player(r, e).Ready {
			ready++
		}
	}
	m := p.match(r)
	level := m.Score[Red] == m.Score[Blue]
	switch {
	case people == 0:
		p.edit(r, func(m *Match) { m.Phase = WarmUp })
	case m.Phase == WarmUp || m.Phase == Result && (ready == people || r.Now() >= m.Ends):
		p.edit(r, func(m *Match) { *m = Match{Karts: m.Karts, Left: length(r, "length", 3*time.Minute)} })
		for e := range p.Players.All(r) {
			p.Players.Edit(r, e, func(player *Player) { player.Goals, player.Ready = 0, false })
		}
		p.kickOff(r)
	case r.Now() < m.Ends:
	case m.Phase == Countdown:
		p.begin(r, Playing, m.Left)
	case m.Phase == Cheering && !m.Golden:
		p.kickOff(r)
	case m.Phase == Playing && level && !m.Golden:
		p.edit(r, func(m *Match) { m.Golden = true })
		p.begin(r, Playing, length(r, "golden", time.Minute))
	default:
		p.begin(r, Result, length(r, "result", 15*time.Second))
	}
}

func (p *Pitch) kickOff(r *gait.Room) {
	p.edit(r, func(m *Match) { m.Touched = [2]gait.Entity{} })
	p.begin(r, Countdown, length(r, "countdown", 3*time.Second))
	p.dropBall(r)
	for e := range p.Players.All(r) {
		p.lineUp(r, e)
	}
}

// hold freezes a player during a countdown. The thaw is predicted, so all start on the same tick.
func (p *Pitch) hold(r *gait.Room, e gait.Entity) {
	if m := p.match(r); m.Phase == Countdown {
		r.Freeze(e, m.Ends)
	}
}

func (p *Pitch) touch(r *gait.Room, e gait.Entity) {
	if player, ok := p.Players.Get(r, e); ok && p.match(r).Phase == Playing {
		p.edit(r, func(m *Match) { m.Touched[player.Team] = e })
	}
}

func (p *Pitch) score(r *gait.Room, team Team) {
	switch m := p.match(r); m.Phase {
	case Playing:
		p.Players.Edit(r, m.Touched[team], func(player *Player) { player.Goals++ })
		p.edit(r, func(m *Match) { m.Score[team], m.Scored, m.Left = m.Score[team]+1, team, max(m.Ends-r.Now(), 0) })
		p.begin(r, Cheering, r.Ticks(3*time.Second))
	case WarmUp:
		p.dropBall(r)
	}
}
