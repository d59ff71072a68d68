package lab

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
)

// stretch is a character's time on one screen since its last cut there.
type stretch struct {
	// drawnCut is the viewer's count of its cuts, and trueCut the room's.
	drawnCut, trueCut uint8
	// from is the tick that was drawn first.
	from gait.Tick
}

// recount returns a drawn character with the room's count of its cuts. Where characters hide, a viewer has a count of its own.
// Held says that it has just appeared and is waiting for the playhead, which is by design and is not to be measured.
func (p *player) recount(of *player, c *client.Character) (_ *client.Character, held bool) {
	if !p.lab.config.HideBehindWalls || of.truth.ticks == nil {
		return c, false
	}
	s, known := p.stretches[of.number]
	if !known || s.drawnCut != c.Cut {
		s = stretch{c.Cut, of.truth.cutAt(c), c.Tick}
		if p.stretches == nil {
			p.stretches = map[int]stretch{}
		}
		p.stretches[of.number] = s
	}
	recounted := *c
	recounted.Cut = s.trueCut
	return &recounted, c.Tick == s.from && c.Fraction == 0
}

// cutAt returns the room's count of cuts where a character is drawn.
func (t *truth) cutAt(c *client.Character) uint8 {
	at := t.at(min(max(c.Tick, t.first), t.last))
	if at.end.pos.Sub(c.Pos).Len() < at.start.pos.Sub(c.Pos).Len() {
		return at.end.cut
	}
	return at.start.cut
}
