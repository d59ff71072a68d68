package authority

import (
	"encoding/binary"
	"encoding/hex"
	"hash/maphash"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/digest"
)

// StateHash sums up the tick and every entity. Equal runs give equal hashes, on any processor.
func StateHash(w *World) string {
	data := binary.AppendVarint(nil, w.Tick)
	words := func(words ...int64) {
		for _, word := range words {
			data = binary.AppendVarint(data, word)
		}
	}
	var row schema.Row
	for _, e := range w.Entities.All {
		var has world.Traits
		row, has = w.DeclaredRow(row[:0], e)
		data = binary.AppendUvarint(binary.AppendVarint(data, e.ID), uint64(has))
		if e.Character != nil {
			words(e.Character.Tick)
		}
		for i, word := range w.Rules.Layout.LaterWords(row) {
			if !w.Version1 {
				words(int64(i), word)
			}
		}
		words(w.Rules.Layout.AppendVersion1(row[:0], row)...)
		if e.Body != nil {
			state, tick := e.Body.Exact()
			words(tick)
			words(state...)
		}
	}
	for _, d := range w.Stage.Solids.Platforms.Drives() {
		words(int64(d.Platform), d.Tick, int64(d.From*(1<<16)), int64(d.To*(1<<16)))
	}
	if sum := w.Sum(); sum != 0 {
		words(int64(sum))
	}
	sum := digest.Sum(data)
	return hex.EncodeToString(sum[:8])
}

// HashChanges sums up what a checkpoint would hold, leaving out what changes with time alone.
// Where characters are, and how they move and look, goes into movement, and the rest into game.
func HashChanges(w *World, game, movement *maphash.Hash) {
	layout := &w.Rules.Layout
	maphash.WriteComparable(game, [...]string{w.Levels.Name, w.Levels.Next})
	for _, d := range w.Stage.Solids.Platforms.Drives() {
		maphash.WriteComparable(game, d)
	}
	maphash.WriteComparable(game, w.Sum())
	for _, j := range w.Jobs.open {
		hashWords(game, j.id)
		maphash.WriteComparable(game, j.finished)
	}
	for _, e := range w.Entities.All {
		hashWords(game, e.ID, int64(e.Traits))
		for i := range (e.Traits & layout.Games).All() {
			hashWords(game, layout.Traits[i].In(e.Row)...)
		}
		for _, v := range e.RoomOnly {
			hashWords(game, int64(v.Trait), int64(v.Sum))
		}
		if e.Player != nil {
			maphash.WriteComparable(game, e.Player.Present)
		}
		if e.Body != nil {
			state, _ := e.Body.Exact()
			hashWords(game, state...)
		}
		c := e.Character
		if c == nil || !e.inGame() {
			continue
		}
		maphash.WriteComparable(game, c.State.Standing)
		hashWords(game, int64(len(c.Orders)))
		place := movement
		if c.Kind == world.Prop {
			place = game
		}
		hashWords(place, layout.Traits[0].In(w.TrueRow(e))...)
	}
}

func hashWords(h *maphash.Hash, words ...int64) {
	var buffer [binary.MaxVarintLen64]byte
	for _, word := range words {
		_, _ = h.Write(binary.AppendVarint(buffer[:0], word))
	}
}
