package journal

import (
	"strconv"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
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
	names, ofBodies := layout.FieldNames(), bodyFields(replayed)
	for _, e := range recorded.Entities.All {
		own := replayed.Entities.Find(e.ID)
		if own == nil {
			found = append(found, Difference{Entity: e.ID, Field: "entity", Recorded: "there", Replayed: "missing"})
			continue
		}
		theirs, ours, word := recorded.TrueRow(e), replayed.TrueRow(own), 0
		for i, t := range layout.Traits {
			for j := range t.Fields {
				was, is := show(&t.Fields[j], theirs[word], e.Traits.Has(i)), show(&t.Fields[j], ours[word], own.Traits.Has(i))
				if was != is {
					found = append(found, Difference{Entity: e.ID, Field: names[word], Recorded: was, Replayed: is})
				}
				word++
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

func show(f *schema.Field, word int64, has bool) string {
	switch {
	case !has:
		return "missing"
	case f.Scale != 0:
		return strconv.FormatFloat(float64(word)/f.Scale, 'g', 8, 64)
	}
	return strconv.FormatInt(word, 10)
}
