//go:build linux

package main

import (
	"io"
	"time"

	"github.com/gaitnet/gait"
)

// tally is what a room knows of one player's numbered commands.
type tally struct{ Last, Repeats int32 }

type numbered struct{ N int32 }

type medals struct{ Gold int32 }

// game answers each numbered command with the tally from before it. So a bot
// sees for itself when the room has forgotten one that it acknowledged, or run one twice.
type game struct {
	*gait.Game
	count *gait.Command[numbered, tally]
}

// newGame returns the first build, or the next, which adds a trait.
func newGame(next bool, ticks io.Writer) *game {
	g, plugins := &game{}, []gait.Plugin{logTicks(ticks)}
	if next {
		// It is declared first, so that the other's place changes.
		plugins = append(plugins, func(g *gait.Game) { gait.NewTrait(g, "medals", medals{Gold: 1}, gait.OnCharacters()) })
	}
	g.Game = gait.NewGame("drill", "1", append(plugins, g.addTally)...)
	return g
}

func (g *game) addTally(rules *gait.Game) {
	tallies := gait.NewTrait(rules, "tally", tally{}, gait.OnCharacters(), gait.OwnerOnly())
	g.count = gait.NewCommand[numbered, tally](rules, "count", gait.Rate(100, 32), gait.Timeout(time.Minute))
	g.count.Handle(func(r *gait.Room, c gait.Call[numbered]) (before tally, _ error) {
		tallies.Edit(r, c.From, func(t *tally) {
			if c.Payload.N <= t.Last {
				t.Repeats++
			}
			before, t.Last = *t, c.Payload.N
		})
		return before, nil
	})
}
