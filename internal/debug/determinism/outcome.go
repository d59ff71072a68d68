package determinism

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Outcome is all that a part can change or return.
type Outcome struct {
	unrounded
	refusal world.Refusal
	row     schema.Row
	// effects has each one's index and then its payload.
	effects schema.Row
	bodies  []world.BodyChange
}

// unrounded is the part of an outcome that is not in the row, so a difference shows before it has grown.
type unrounded struct {
	Result world.Answer
	Body   world.Body
	Step   struct {
		SpeedFactor   float64
		GravityFactor float64
		Input         move.Input
		Random        world.Dice
	}
}

// Take reads the outcome so far from a step, reusing its memory.
func (o *Outcome) Take(s *world.Step) {
	o.Result, o.Body, o.refusal = s.Answer, s.Body, ""
	o.Step.SpeedFactor, o.Step.Input, o.Step.Random = s.Factor, s.Input, s.Dice
	o.Step.GravityFactor = 1 - s.Adjusted.Lightness
	if s.Call != nil {
		o.refusal = s.Call.Refusal
	}
	o.row, o.effects = append(o.row[:0], s.Row...), o.effects[:0]
	for _, e := range s.Effects {
		o.effects = append(append(o.effects, int64(e.Index)), e.Payload...)
	}
	if o.bodies = o.bodies[:0]; s.Around != nil {
		o.bodies = s.Around.Changed(o.bodies)
	}
}

// same is quick, but says no if there is a NaN.
func (o *Outcome) same(p *Outcome) bool {
	return o.unrounded == p.unrounded && o.refusal == p.refusal && slices.Equal(o.row, p.row) && slices.Equal(o.effects, p.effects) &&
		slices.Equal(o.bodies, p.bodies)
}

// Field is one value of an outcome.
type Field struct {
	// Of is the trait, or what stands in for one: body, rigid, result, step or an effect.
	Of, Name string
	Value
}

// Value is a number, or text and a number that stands for it.
type Value struct {
	Number float64
	Text   string
}

// Equal is true of two NaNs.
func (v Value) Equal(w Value) bool {
	return v.Text == w.Text && (v.Number == w.Number || math.IsNaN(v.Number) && math.IsNaN(w.Number))
}

func (v Value) String() string {
	if v.Text != "" {
		return v.Text
	}
	return strconv.FormatFloat(v.Number, 'f', -1, 64)
}

func textValue(text string) Value {
	sum := uint32(0)
	for i := range len(text) {
		sum = sum*31 + uint32(text[i])
	}
	return Value{float64(sum), strconv.Quote(text)}
}

func boolValue(b bool) Value {
	if b {
		return Value{1, "true"}
	}
	return Value{0, "false"}
}

// Fields appends every value. Two outcomes have the same fields as far as their first difference.
func (o *Outcome) Fields(r *world.Rules, to []Field) []Field {
	to = append(to, Field{"result", "Refusal", textValue(string(o.refusal))})
	for i := range (r.Layout.Predicted &^ world.BodyTrait).All() {
		t := r.Layout.Traits[i]
		to = appendRow(to, t.Name, t.Layout, t.In(o.row))
	}
	findLeaves.Do(func() {
		leaves, bodyLeaves = leavesOf(reflect.TypeFor[unrounded](), "", nil), leavesOf(reflect.TypeFor[world.BodyChange](), ".rigid", nil)
	})
	to = append(appendLeaves(to, leaves, &o.unrounded), Field{"rigid", "Changes", Value{Number: float64(len(o.bodies))}})
	for i := range o.bodies {
		to = appendLeaves(to, bodyLeaves, &o.bodies[i])
	}
	for rest := o.effects; len(rest) > 0; {
		e := r.Events[rest[0]]
		to = appendRow(append(to, Field{"step", "Effect", textValue(e.Name)}), e.Name, &e.Payload.Layout, rest[1:])
		rest = rest[1+e.Payload.Len():]
	}
	return append(to, Field{"step", "Effect", Value{Text: "none"}})
}

func appendRow(to []Field, of string, l *schema.Layout, row schema.Row) []Field {
	for f, span := range l.Spans() {
		var v Value
		switch given := f.Value(row[span[0]:span[1]]).(type) {
		case float64:
			v.Number = given
		case string:
			v = textValue(given)
		case bool:
			v = boolValue(given)
		}
		to = append(to, Field{of, f.Name, v})
	}
	return to
}

func appendLeaves(to []Field, leaves []leaf, pointer any) []Field {
	values := reflect.ValueOf(pointer).Elem()
	for _, l := range leaves {
		to = append(to, Field{l.of, l.name, l.read(values)})
	}
	return to
}

// leaf is a number or a bool within a struct.
type leaf struct {
	of, name string
	path     []int
}

// The leaves are found at their first use. An initialiser would link this package into every browser client.
var (
	leaves, bodyLeaves []leaf
	findLeaves         sync.Once
)

func leavesOf(t reflect.Type, name string, path []int) (all []leaf) {
	path = slices.Clip(path)
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			all = append(all, leavesOf(t.Field(i).Type, name+"."+t.Field(i).Name, append(path, i))...)
		}
	case reflect.Array:
		for i := range t.Len() {
			all = append(all, leavesOf(t.Elem(), name+"["+strconv.Itoa(i)+"]", append(path, i))...)
		}
	default:
		of, name, _ := strings.Cut(name[1:], ".")
		all = []leaf{{strings.ToLower(of), name, path}}
	}
	return all
}

func (l leaf) read(v reflect.Value) Value {
	for _, i := range l.path {
		if v.Kind() == reflect.Array {
			v = v.Index(i)
		} else {
			v = v.Field(i)
		}
	}
	switch {
	case v.CanFloat():
		return Value{Number: v.Float()}
	case v.CanInt():
		return Value{Number: float64(v.Int())}
	case v.CanUint():
		return Value{Number: float64(v.Uint())}
	}
	return boolValue(v.Bool())
}
