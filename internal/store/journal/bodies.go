package journal

import (
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
)

// bodyFields returns the fields of a rigid body's exact state, which is not in its entity's row. A game with no bodies has none.
func bodyFields(w *authority.World) []schema.Field {
	for _, mechanic := range w.Rules.Mechanics {
		if bodies, ok := mechanic.(interface{ BodyFields() []schema.Field }); ok {
			return bodies.BodyFields()
		}
	}
	return nil
}

func bodyFieldName(f *schema.Field) string { return "rigid body." + f.Name }

// compareBodies appends the differences between two rooms' copies of an entity, if both are rigid bodies.
func compareBodies(found []Difference, fields []schema.Field, recorded, replayed *authority.Entity) []Difference {
	if recorded.Body == nil || replayed.Body == nil {
		return found
	}
	theirs, _ := recorded.Body.Exact()
	ours, _ := replayed.Body.Exact()
	for i := range fields {
		if f := &fields[i]; theirs[i] != ours[i] {
			found = append(found, Difference{Entity: recorded.ID, Field: bodyFieldName(f), Recorded: show(f, theirs[i], true), Replayed: show(f, ours[i], true)})
		}
	}
	return found
}
