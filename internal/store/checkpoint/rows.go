package checkpoint

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
)

// A checkpoint describes each layout where it first uses it, so it can be read by a build whose layouts have more fields.

// Fit says what becomes of stored fields that a layout no longer has.
type Fit bool

// MustFit refuses the checkpoint. MayDrop is for what the game will not miss, such as the cooldown of a command that is gone.
const (
	MustFit Fit = true
	MayDrop Fit = false
)

// storedField is what must stay the same of a field for its words to keep their meaning, except that its range may widen.
type storedField struct {
	name        string
	min, max    int64
	scale       float64
	wraps, text bool
	// names, if there are any, are what its values stand for.
	names []string
}

func (f *storedField) fields(reading bool) codec.Fields {
	fields := codec.Fields{&f.name, &f.min, &f.max, &f.scale, &f.wraps, &f.text}
	if reading || f.names != nil {
		fields = append(fields, &f.names)
	}
	return fields
}

func (f *storedField) misfit(now *schema.Field) string {
	switch {
	case f.scale != now.Scale || f.wraps != now.Wraps || f.text != now.Text:
		return "has another type or step"
	case len(f.names) == 0 && (f.min < now.Min || f.max > now.Max):
		return "has a narrower range"
	}
	return ""
}

// storedWord is what becomes of one word of a stored row.
type storedWord struct {
	// place is the one that it has now, or -1.
	place int
	// values, unless nil, has the value now of each stored one. A name that is gone becomes the empty one.
	values []int64
}

func renumber(stored, now []string) (values []int64) {
	places := map[string]int64{}
	for i, name := range now {
		places[name] = int64(i)
	}
	for _, name := range stored {
		values = append(values, places[name])
	}
	return values
}

// shape returns what becomes of each stored word of a layout.
func (a *Archive) shape(what string, l *schema.Layout, need Fit) []storedWord {
	if places, ok := a.shapes[what]; ok {
		return places
	}
	var stored []storedField
	byName := map[string][]int{} // the words of a text share its name
	for i, f := range l.Fields {
		stored = append(stored, storedField{f.Name, f.Min, f.Max, f.Scale, f.Wraps, f.Text, nil})
		if !a.Reading {
			stored[i].names = l.Names[i]
		}
		byName[f.Name] = append(byName[f.Name], i)
	}
	a.Values(codec.Each(&stored, func(f *storedField) codec.Fields { return f.fields(a.Reading) }))

	places := make([]storedWord, len(stored))
	for i, old := range stored {
		left, fault := byName[old.name], "is gone, or holds less"
		if len(left) > 0 {
			places[i], byName[old.name], fault = storedWord{left[0], renumber(old.names, l.Names[left[0]])}, left[1:], old.misfit(&l.Fields[left[0]])
		}
		if fault == "" {
			continue
		}
		places[i].place = -1
		if need == MustFit {
			a.Fail(fmt.Errorf("in %s, field %s %s", what, old.name, fault))
		}
	}
	if a.shapes == nil {
		a.shapes = map[string][]storedWord{}
	}
	a.shapes[what] = places
	return places
}

// words stores a row. When reading, new fields keep what the row has.
func (a *Archive) words(what string, l *schema.Layout, row schema.Row, need Fit) {
	for _, word := range a.shape(what, l, need) {
		switch {
		case word.place < 0:
			a.Int(0)
		case a.Reading && word.values != nil:
			stored := a.Int(0)
			a.Check(stored >= 0 && stored < int64(len(word.values)))
			if a.Err() == nil {
				row[word.place] = word.values[stored]
			}
		default:
			row[word.place] = a.Int(row[word.place])
		}
	}
}

// Row stores a value of a layout, and makes it if it is nil. What names the layout, in the checkpoint and in errors.
func (a *Archive) Row(what string, l *schema.Layout, row *schema.Row, need Fit) {
	if *row == nil {
		*row = slices.Clone(l.Zero)
	}
	a.words(what, l, *row, need)
	if a.Reading {
		a.Check(l.Holds(*row))
	}
}

// Trait stores a trait's part of an entity's row.
func (a *Archive) Trait(t *world.Trait, row schema.Row) { a.Value(t, t.In(row)) }

// Value stores a value of a trait.
func (a *Archive) Value(t *world.Trait, value schema.Row) {
	a.Row("trait "+t.Name, t.Layout, &value, MustFit)
}
