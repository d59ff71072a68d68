package lab

import (
	"cmp"
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/room"
)

// This file passes what the room and the clients do to the measures, the report and the trace.

// trace adds a row about the player.
func (p *player) trace(r Row) {
	r.T, r.Player = p.lab.Now(), p.number
	p.lab.tracer.add(r)
}

func (l *Lab) recordTruth(c room.Character) {
	if watch := l.scenario.Base.OnMove; watch != nil {
		watch(c)
	}
	if l.trial != nil {
		l.trial.recordTruth(c)
	}
	p := l.byEntity[c.Entity]
	if p == nil {
		if c.Kind != gait.Player {
			l.updates.npcs[c.Entity] = c.Pos
		}
		return
	}
	p.truth.add(c)
	p.truth.judgeWaiting(&l.measures)
	l.report.addTruth(p, c.Pos, c.Cut)
	p.trace(Row{
		Kind: TruthRow, Tick: float64(c.Tick),
		Pos: c.Pos, Yaw: geom.Degrees(c.Yaw), Cut: p.truth.cuts, Grounded: c.Grounded,
		Platform: int(c.Platform), Local: c.Local,
	})
}

func (p *player) recordFrame() {
	own, ok := p.client.Own()
	if !ok {
		return
	}
	l := p.lab
	if p.lastDrawn == nil {
		p.lastDrawn = make([]lastFrame, len(l.players))
	}
	if l.trial != nil {
		l.trial.recordFrame(p)
	}
	p.screen.begin()
	p.traceDrawn(p, &own)
	if !p.Spectator {
		p.see(subject{aPlayer, p.number}, &own, &p.truth)
	}
	others := p.client.Others()
	for i := range others {
		c := &others[i]
		if other := l.byEntity[c.Entity]; other != nil && !other.Spectator {
			recounted, held := p.recount(other, c)
			p.traceDrawn(other, recounted)
			if !held {
				p.measureFrame(other, recounted)
			}
			p.see(subject{aPlayer, other.number}, c, &other.truth)
		} else if c.Kind == gait.NPC {
			p.see(subject{anNPC, int(c.Entity)}, c, nil)
		}
	}
	l.bodies.recordFrame(p)
}

func (p *player) see(of subject, c *client.Character, path truePath) {
	p.screen.see(of, sighting{pos: c.Pos, riding: p.riding(c), speed: c.Velocity.Len(), tick: int64(c.Tick), cut: c.Cut}, path)
}

// riding returns where the player draws a character on a level's platform. It is zero off one, and on any other solid.
func (p *player) riding(c *client.Character) place {
	if c.Platform != 0 {
		if drawn := p.client.PlatformFrames(); c.Platform <= len(drawn) {
			return place{c.Platform, drawn[c.Platform-1].Local(c.Pos)}
		}
	}
	return place{}
}

// traced reports whether the trace has the player's frames.
func (p *player) traced() bool { return p.lab.options.Trace != nil && (p.Trace == nil || *p.Trace) }

func (p *player) traceDrawn(of *player, c *client.Character) {
	p.lab.report.addDrawn(p, of, c)
	if !p.traced() {
		return
	}
	on := p.riding(c)
	of.trace(Row{
		Kind: DrawnRow, Viewer: p.number, Tick: float64(c.Tick) + c.Fraction,
		Pos: c.Pos, Yaw: geom.Degrees(c.Yaw), Cut: of.truth.unwrapCuts(c.Cut, of == p), Extrapolated: c.Extrapolated,
		Predicted: c.Predicted, Platform: on.platform, Local: on.pos,
	})
}

func (p *player) recordCorrection(c client.Correction) {
	m := &p.lab.measures
	if c.Cause == client.CauseDiverged && m.firstDivergence == "" {
		m.firstDivergence = fmt.Sprintf(", as for player %d: %v", p.number, c)
	}
	p.explained(c)
	if p.lab.options.OnCorrection != nil {
		p.lab.options.OnCorrection(p.number, c)
	}
	if t := p.lab.trial; t != nil {
		t.corrections[p] = append(t.corrections[p], c)
	}
}

func isCut(c client.Correction) bool {
	return c.Cause == client.CauseRespawn || c.Cause == client.CauseTeleport
}

func (p *player) recordResult(command string, refusal world.Refusal) {
	p.trace(Row{Kind: ResultRow, Command: command, Result: p.lab.measures.countResult(refusal)})
}

func (m *measures) countResult(refusal world.Refusal) (result string) {
	if m.results == nil {
		m.results = map[string]int{}
	}
	result = cmp.Or(string(refusal), "accepted")
	m.results[result]++
	return result
}

func (p *player) recordPacket(direction Way, size int, lost bool) {
	if u := &p.lab.updates; direction == Down && u.allJoined {
		u.bytes += int64(size)
	}
	p.lab.report.addPacket(p, direction, size)
	p.trace(Row{Kind: PacketRow, Way: direction, Bytes: size, Lost: lost})
}
