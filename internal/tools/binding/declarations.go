// Package binding is what the bindings to JavaScript and to C share: the list of a game's declarations,
// the picture to draw in a frame, and the notices of what has changed.
package binding

import (
	"fmt"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// MaxWaiting bounds the commands that wait for a result, even while the caller runs no frames.
const MaxWaiting = 256

// Kind is a kind of declaration.
type Kind string

// The kinds.
const (
	Trait      Kind = "trait"
	Command    Kind = "command"
	Event      Kind = "event"
	Controls   Kind = "controls"
	Mode       Kind = "mode"
	Motion     Kind = "motion"
	Projectile Kind = "projectile"
	Body       Kind = "body"
	Refusal    Kind = "refusal"
	Rig        Kind = "rig"
	Clip       Kind = "clip"
	Part       Kind = "part"
)

// Kinds lists every kind.
var Kinds = []Kind{Trait, Command, Event, Controls, Mode, Motion, Projectile, Body, Refusal, Rig, Clip, Part}

// Declaration is one thing that a game has named.
type Declaration struct {
	Kind Kind
	Name string
	// Number is its place in [Game.All], and Index its place in the rules' list of that kind.
	Number, Index int
	// Schema is that of a trait, of controls or of a payload. Only a command has a ReplySchema.
	Schema, ReplySchema *schema.Struct
	// Owned is for a trait that its owner writes, and Targeted for a command that takes a target.
	Owned, Targeted bool
}

func (d *Declaration) String() string { return fmt.Sprintf("%s %q", d.Kind, d.Name) }

// Settable reports whether a client may call Set.
func (d *Declaration) Settable() bool { return d.Owned || d.Kind == Controls }

// Set sets controls, or a trait that the owner writes.
func (d *Declaration) Set(guest world.Guest, value schema.Row) {
	if d.Kind == Controls {
		guest.SetControl(d.Index, value)
	} else {
		guest.Write(world.FirstTrait+d.Index, value)
	}
}

// Read returns an entity's trait, as the two rows that it is drawn between. They are nil if the entity has none.
func (d *Declaration) Read(guest world.Guest, entity int64) (from, to schema.Row, fraction float64) {
	return guest.Read(entity, world.FirstTrait+d.Index)
}

// Game is all that a game declares. It never changes.
type Game struct {
	Rules *world.Rules
	All   []*Declaration

	byName map[named]*Declaration
}

type named struct {
	kind Kind
	name string
}

// NewGame lists the declarations of sealed rules.
func NewGame(rules *world.Rules) *Game {
	g := &Game{Rules: rules, byName: map[named]*Declaration{}}
	for i, t := range rules.Traits {
		if !t.BuiltIn {
			g.add(Declaration{Kind: Trait, Name: t.Name, Index: i, Schema: t.Struct, Owned: t.Writer == world.ByOwner})
		}
	}
	refusals := world.CommonRefusals()
	for i, c := range rules.Commands {
		g.add(Declaration{Kind: Command, Name: c.Name, Index: i, Schema: c.Payload, ReplySchema: c.Reply, Targeted: c.Targeted})
		refusals = append(refusals, c.Refusals...)
	}
	for i, e := range rules.Events {
		g.add(Declaration{Kind: Event, Name: e.Name, Index: i, Schema: e.Payload})
	}
	for i, c := range rules.Controls {
		g.add(Declaration{Kind: Controls, Name: c.Name, Index: i, Schema: c.Struct})
	}
	for _, m := range rules.Modes {
		g.add(Declaration{Kind: Mode, Name: m.Name})
	}
	for _, m := range rules.Motions {
		g.add(Declaration{Kind: Motion, Name: m.Name})
	}
	for _, d := range rules.Drawables {
		g.add(Declaration{Kind: Kind(d.Kind), Name: d.Name})
	}
	for _, m := range rules.Mechanics {
		if kinds, ok := m.(world.BodyKinds); ok {
			for _, name := range kinds.KindNames() {
				g.add(Declaration{Kind: Body, Name: name})
			}
		}
	}
	for _, r := range refusals {
		g.share(Refusal, string(r))
	}
	if rules.Rigs != nil {
		rigs, clips, parts := rules.Rigs.Declared()
		g.share(Rig, rigs...)
		g.share(Clip, clips...)
		g.share(Part, parts...)
	}
	return g
}

// share adds each name once, as several commands may have one refusal, and several rigs a clip of one name.
//
//go:noinline
func (g *Game) share(kind Kind, names ...string) {
	for _, name := range names {
		if g.Named(kind, name) == nil {
			g.add(Declaration{Kind: kind, Name: name})
		}
	}
}

// Inlining add would make a browser's download larger.
//
//go:noinline
func (g *Game) add(d Declaration) {
	d.Number = len(g.All)
	g.All, g.byName[named{d.Kind, d.Name}] = append(g.All, &d), &d
}

// Named returns the declaration that has a kind and a name, or nil.
func (g *Game) Named(kind Kind, name string) *Declaration {
	if name == "" { // as are most characters' modes, in every frame
		return nil
	}
	return g.byName[named{kind, name}]
}
