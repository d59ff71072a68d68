package load

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// bodyKey marks a node as a body. Its value is true, or the name of a kind.
const bodyKey = "rigid_body"

var shapeKinds = map[string]level.ShapeKind{
	"box": level.BoxShape, "sphere": level.SphereShape, "capsule": level.CapsuleShape,
	"hull": level.HullShape, "convexhull": level.HullShape, "compound": level.CompoundShape,
}

// properties reads a node's extras as people type them into Blender: keys in any case and
// with any separators, and numbers and booleans that may be text. Its first error sticks.
type properties struct {
	values map[string][]string // JSON, under folded keys
	err    error
}

func newProperties(extras string) *properties {
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(extras), &members) // extras are an object, or else empty
	p := &properties{values: map[string][]string{}}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if value := string(members[key]); value != "null" {
			p.values[fold(key)] = append(p.values[fold(key)], value)
		}
	}
	return p
}

// fold makes "gravityscale" of "Gravity Scale", "gravity_scale" and the like.
func fold(key string) string { return strings.ReplaceAll(words(key), " ", "") }

// property parses the value under a key, without its quotes. It returns nil if there is none, or it is bad.
func property[T comparable](p *properties, key, want string, parse func(text string) (T, bool)) *T {
	var found *T
	for _, raw := range p.values[fold(key)] {
		text := raw
		_ = json.Unmarshal([]byte(raw), &text) // changes only a string
		value, ok := parse(strings.TrimSpace(text))
		switch {
		case !ok || raw[0] == '[' || raw[0] == '{':
			p.err = cmp.Or(p.err, fmt.Errorf("%s must be %s, not %.40s", key, want, raw))
			return nil
		case found != nil && *found != value:
			p.err = cmp.Or(p.err, fmt.Errorf("%s is given twice, with different values", key))
		}
		found = &value
	}
	return found
}

func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	if float64(float32(x)) == x && x != math.Trunc(x) {
		// Blender keeps 0.3 as a float32, and writes it as 0.30000001192092896.
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
	}
	return x, err == nil && geom.Finite(x)
}

func parseWhole(text string) (int, bool) {
	x, ok := parseNumber(text)
	return int(x), ok && x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	x, ok := parseNumber(text)
	return x == 1, ok && (x == 0 || x == 1)
}

// bodyMark is what the value of bodyKey says.
type bodyMark struct {
	body bool
	kind string
}

func (p *properties) mark() *bodyMark {
	return property(p, bodyKey, "true, false or the name of a kind", func(text string) (bodyMark, bool) {
		if body, ok := parseBool(text); ok {
			return bodyMark{body: body}, true
		}
		_, number := parseNumber(text)
		return bodyMark{true, text}, !number && len(text) <= level.MaxName
	})
}

// shape returns 0 if the node leaves the choice open.
func (p *properties) shape() level.ShapeKind {
	kind := property(p, "shape", "box, sphere, capsule, hull or compound", func(text string) (level.ShapeKind, bool) {
		kind, ok := shapeKinds[fold(text)]
		return kind, ok
	})
	if kind == nil {
		return 0
	}
	return *kind
}

// body returns a body with no name, place or shape.
func (p *properties) body() level.Body {
	number := func(key string) *float64 { return property(p, key, "a number such as 0.5", parseNumber) }
	flag := func(key string) *bool { return property(p, key, "true or false", parseBool) }
	b := level.Body{
		Mass: number("mass"), Friction: number("friction"), Bounce: number("bounce"),
		Damping: number("damping"), SpinDamping: number("spin_damping"), GravityScale: number("gravity_scale"),
		Layer: property(p, "layer", "a whole number", parseWhole), Sensor: flag("sensor"), Fixed: flag("fixed"),
	}
	if mark := p.mark(); mark != nil {
		b.Kind = mark.kind
	}
	return b
}
