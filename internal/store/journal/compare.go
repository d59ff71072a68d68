package journal

import (
	"slices"
	"strconv"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Difference is one field of one entity on which two rooms disagree.
type Difference struct {
	Entity             int64
	Field              string
	Recorded, Replayed string
}

// Compare returns how a room that was replayed differs from the one that was recorded at that tick.
func Compare(recorded, replayed *authority.World) (found []Difference) {
	layout := &replayed.Rules.Layout
	ofBodies := bodyFields(replayed)
	for _, e := range recorded.Entities.All {
		own := replayed.Entities.Find(e.ID)
		if own == nil {
			found = append(found, Difference{Entity: e.ID, Field: "entity", Recorded: "there", Replayed: "missing"})
			continue
		}
		for _, i := range layout.Declared {
			t, theirs, ours := layout.Trait(i), valueOf(recorded, e, i), valueOf(replayed, own, i)
			for j := 0; j < t.Len() && !slices.Equal(theirs, ours); j++ {
				if was, is := showWord(t, theirs, j), showWord(t, ours, j); was != is {
					found = append(found, Difference{Entity: e.ID, Field: t.Name + "." + t.Fields[j].Name, Recorded: was, Replayed: is})
				}
			}
		}
		found = compareBodies(found, ofBodies, e, own)
	}
	for _, e := range replayed.Entities.All {
		if recorded.Entities.Find(e.ID) == nil {
			found = append(found, Difference{Entity: e.ID, Field: "entity", Recorded: "missing", Replayed: "there"})
		}
	}
	return found
}

// valueOf returns an entity's true value of a trait, or nil.
func valueOf(w *authority.World, e *authority.Entity, trait int) schema.Row {
	if e.Traits.Has(trait) {
		return w.Rules.Layout.Traits[trait].In(w.TrueRow(e))
	}
	return e.Value(&w.Rules.Layout, trait)
}

func showWord(t *world.Trait, value schema.Row, word int) string {
	if value == nil {
		return show(&t.Fields[word], 0, false)
	}
	return show(&t.Fields[word], value[word], true)
}

func show(f *schema.Field, word int64, has bool) string {
	switch {
	case !has:
		return "missing"
	case f.Scale != 0:
		return strconv.FormatFloat(float64(word)/f.Scale, 'g', 8, 64)
	}
	return strconv.FormatInt(word, 10)
}
