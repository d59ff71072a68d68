package lab

import (
	"cmp"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/room"
)

// What the two ends do goes from here to the measures and the trace.

func (l *Lab) trace(r Row) {
	if l.options.Trace != nil {
		r.T = l.Now()
		l.options.Trace(r)
	}
}

func (l *Lab) recordTruth(c room.Character) {
	p := l.byEntity[c.Entity]
	if p == nil {
		return
	}
	p.truth.add(c)
	p.truth.judgeWaiting(&l.measures)
	l.trace(Row{
		Kind: TruthRow, Player: p.number, Tick: float64(c.Tick),
		Pos: c.Pos, Yaw: geom.Degrees(c.Yaw), Cut: p.truth.cuts, Grounded: c.Grounded,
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
	p.traceDrawn(p, &own)
	others := p.client.Others()
	for i := range others {
		c := &others[i]
		if other := l.byEntity[c.Entity]; other != nil {
			p.traceDrawn(other, c)
			l.measureFrame(other, c, &p.lastDrawn[other.number])
		}
	}
}

func (p *player) traceDrawn(of *player, c *client.Character) {
	if p.lab.options.Trace == nil || p.Trace != nil && !*p.Trace {
		return
	}
	p.lab.trace(Row{
		Kind: DrawnRow, Viewer: p.number, Player: of.number, Tick: float64(c.Tick) + c.Fraction,
		Pos: c.Pos, Yaw: geom.Degrees(c.Yaw), Cut: of.truth.count(c.Cut), Extrapolated: c.Extrapolated,
	})
}

func (p *player) recordCorrection(c client.Correction) {
	m := &p.lab.measures
	if m.causes == nil {
		m.causes = map[client.Cause]int{}
	}
	m.causes[c.Cause]++
	p.lab.trace(Row{Kind: CorrectionRow, Player: p.number, Tick: float64(c.Tick), Error: c.Error, Cause: c.Cause})
}

func (p *player) recordResult(command string, refusal world.Refusal) {
	m, result := &p.lab.measures, cmp.Or(string(refusal), "accepted")
	if m.results == nil {
		m.results = map[string]int{}
	}
	m.results[result]++
	p.lab.trace(Row{Kind: ResultRow, Player: p.number, Command: command, Result: result})
}

func (p *player) recordPacket(direction Way, size int, lost bool) {
	if m := &p.lab.measures; direction == Down && m.allJoined {
		m.bytesSinceAllJoined += int64(size)
	}
	p.lab.trace(Row{Kind: PacketRow, Player: p.number, Way: direction, Bytes: size, Lost: lost})
}
