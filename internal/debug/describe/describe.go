// Package describe puts a room's entities into words, for the inspector and the replay viewer.
package describe

import (
	"encoding/hex"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Trait is one part of an entity.
type Trait struct {
	Name   string  `json:"name"`
	Fields []Field `json:"fields"`
}

// Field is a name, and its value as text.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Entity says what an entity is.
type Entity struct {
	ID int64 `json:"entity"`
	// Kind is player, npc, prop, body, room or other.
	Kind string `json:"kind"`
	// Name is a player's identity, which a guest lacks, or a rigid body's kind. For the rest it is their first few traits.
	Name string `json:"name"`
}

const (
	maxName       = 100 // bytes
	traitsPerName = 3
	// roundTo is the steps to a unit that a number keeps.
	roundTo = 1e4
)

// Kinds names each kind of entity with a pose.
var Kinds = [...]string{world.Player: "player", world.NPC: "npc", world.Prop: "prop", world.Rigid: "body"}

// Room is a room that is read between two of its ticks.
type Room struct {
	world.Host
	sim     *authority.World
	physics physics // nil for a game with no bodies
	shapes  map[*rigid.Shape]*Shape
}

// Open takes what room.Room.World returns.
func Open(r *world.Room) Room {
	room := Room{Host: *world.Open(r), sim: authority.Of(r)}
	for _, mechanic := range room.sim.Rules.Mechanics {
		if p, ok := mechanic.(physics); ok {
			room.physics, room.shapes = p, map[*rigid.Shape]*Shape{}
		}
	}
	return room
}

// Character is an entity that has a pose.
type Character struct {
	Entity int64
	world.Pose
	Vel      geom.Vec3
	Grounded bool
}

// Character returns a rider where its platform is now, even if its input is late and it has yet to step there.
// A shooter has the look that others are shown.
func (r Room) Character(id int64) (Character, bool) {
	c := r.sim.InWorld(id)
	if c == nil {
		return Character{}, false
	}
	body := c.Body()
	r.Stage().Carry(&body.State, r.Now())
	if look := c.ShownLook; look != nil {
		body.Yaw, body.Pitch = look.Yaw, look.Pitch
	}
	return Character{id, r.Stage().Pose(&body, c.Kind), body.Vel, body.Grounded}, true
}

// Placements returns where the level's platforms are.
func (r Room) Placements() (all []geom.Frame) {
	for i := range r.Stage().Level.Platforms() {
		all = append(all, r.Stage().Frame(i+1, r.Now()))
	}
	return all
}

// Identify says what an entity is. A player's claims are left out, as a game may keep secrets in them.
func (r Room) Identify(id int64) Entity {
	if r.sim.Player(id) != nil {
		name := r.Identity(id).ID
		if len(name) > maxName {
			name = name[:maxName] + "…"
		}
		return Entity{id, "player", strings.ToValidUTF8(name, "?")}
	}
	e, layout := Entity{ID: id, Kind: "other"}, &r.Stage().Rules.Layout
	common := false // whether to leave out what every character has
	if pose, ok := r.Pose(id); ok && pose.Kind == world.Rigid {
		return Entity{id, Kinds[world.Rigid], r.kindOf(id)}
	} else if ok {
		e.Kind, common = Kinds[pose.Kind], true
	} else if id == world.TheRoom {
		e.Kind = "room"
	}
	var names []string
	for _, i := range layout.Declared {
		t := layout.Trait(i)
		if !layout.IsGames(i) || common && (t.OnCharacters || t.Writer != world.ByRoom) {
			continue
		}
		if row, _, _ := r.Read(id, i); row != nil && len(names) < traitsPerName {
			names = append(names, t.Name)
		}
	}
	e.Name = strings.Join(names, ", ")
	return e
}

// Traits returns an entity's body, if it has one, and the game's traits on it.
func (r Room) Traits(id int64) []Trait {
	traits, layout := []Trait{}, &r.Stage().Rules.Layout
	if c, ok := r.Character(id); ok {
		traits = append(traits, c.Body())
	} else if b, ok := r.Body(id); ok {
		traits = append(traits, b.Trait())
	}
	for _, i := range layout.Declared {
		if row, _, _ := r.Read(id, i); row != nil && layout.IsGames(i) {
			traits = append(traits, Trait{layout.Trait(i).Name, fields(layout.Trait(i).Struct, row)})
		}
	}
	return traits
}

// Body describes the character as one more trait.
func (c Character) Body() Trait {
	degrees := func(a float64) string { return strconv.FormatFloat(a*180/math.Pi, 'f', 1, 64) + "°" }
	all := []Field{
		{"Pos", vector(c.Pos)}, {"Vel", vector(c.Vel)}, {"Yaw", degrees(c.Yaw)}, {"Pitch", degrees(c.Pitch)},
		{"Locomotion", c.Locomotion.String()}, {"Grounded", Text(c.Grounded)}, {"Crouched", Text(c.Crouched)},
		{"Mode", c.Mode}, {"Motion", c.Motion}, {"Platform", strconv.Itoa(c.Platform)}, {"Cut", strconv.Itoa(int(c.Cut))},
		{"Radius", Text(Round(c.Size.Radius))}, {"Height", Text(Round(c.Size.Height))},
	}
	return Trait{"body", slices.DeleteFunc(all, func(f Field) bool { return f.Value == "" })}
}

func fields(s *schema.Struct, row schema.Row) []Field {
	value := s.Value(row, row, 0)
	byKey, isStruct := value.(map[string]any)
	if !isStruct {
		return []Field{{"value", Text(value)}}
	}
	list := []Field{}
	for f := range s.Type.Fields() {
		list = append(list, Field{f.Name, Text(byKey[schema.Key(f.Name)])})
	}
	return list
}

// Text formats a value from schema.Struct.Value. Strings are quoted, so that unprintable characters show.
func Text(value any) string {
	var parts []string
	switch v := value.(type) {
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return number(v)
	case string:
		return strconv.Quote(v)
	case []byte:
		return "0x" + hex.EncodeToString(v)
	case []any:
		for _, item := range v {
			parts = append(parts, Text(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+": "+Text(v[key]))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Round keeps four decimals, which tells apart any two positions that a body can have.
func Round(x float64) float64 {
	if x == math.Floor(x) {
		return x
	}
	return math.Round(x*roundTo) / roundTo
}

func vector(v geom.Vec3) string { return number(v.X) + ", " + number(v.Y) + ", " + number(v.Z) }

func number(x float64) string { return strconv.FormatFloat(Round(x), 'f', -1, 64) }
