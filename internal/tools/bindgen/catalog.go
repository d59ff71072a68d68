// Package bindgen is a game's declarations as C and C# see them: an id for each,
// and a C struct for each value. It converts values, and writes the source of those types.
package bindgen

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
)

// Declaration is one thing that a game has named, with its id and its C structs.
type Declaration struct {
	*binding.Declaration
	// ID is a hash of the kind, the name and the shapes. So it outlives changes to the
	// rest of the game, and one from stale types is unknown, rather than something else.
	ID int32
	// Value and Reply are nil where the declaration has no such schema.
	Value, Reply *Value
}

// Catalog has an id and C structs for all that a game declares. It never changes.
type Catalog struct {
	Game *binding.Game
	// All is in the order of the game's declarations.
	All []*Declaration

	byID   map[int32]*Declaration
	shapes shapes
}

// NewCatalog returns the catalog of sealed rules.
func NewCatalog(rules *world.Rules) *Catalog {
	c := &Catalog{Game: binding.NewGame(rules), byID: map[int32]*Declaration{}}
	c.shapes = shapes{seen: map[identity]*shape{}, catalog: c}
	for _, declared := range c.Game.All {
		d := &Declaration{Declaration: declared}
		hash := fnv.New32a()
		fmt.Fprint(hash, d)
		if d.Schema != nil {
			d.Value = c.shapes.value(d.Schema, d.Name)
			fmt.Fprint(hash, d.Value.shape.signature)
		}
		if d.ReplySchema != nil {
			d.Reply = c.shapes.value(d.ReplySchema, d.Name+" reply")
			fmt.Fprint(hash, d.Reply.shape.signature)
		}
		// A C enum holds an int.
		for d.ID = int32(hash.Sum32() >> 2); d.ID == 0 || c.byID[d.ID] != nil; {
			d.ID++
		}
		c.All, c.byID[d.ID] = append(c.All, d), d
	}
	return c
}

// Find returns the declaration that has an id, which must be of one of some kinds.
func (c *Catalog) Find(id int32, kinds ...binding.Kind) (*Declaration, error) {
	d := c.byID[id]
	if d == nil {
		return nil, fmt.Errorf("game %q has no id %#x: if the game has changed, run \"library\" again for its types", c.Game.Rules.Name, id)
	}
	if !slices.Contains(kinds, d.Kind) {
		return nil, fmt.Errorf("that is the id of %v, and not of a %s", d, kinds[0])
	}
	return d, nil
}

// Name returns the name that goes with an id, or nothing.
func (c *Catalog) Name(id int32) string {
	if d := c.byID[id]; d != nil {
		return d.Name
	}
	return ""
}

// ID returns the id that goes with a name, or 0.
func (c *Catalog) ID(kind binding.Kind, name string) int32 {
	if d := c.Game.Named(kind, name); d != nil {
		return c.All[d.Number].ID
	}
	return 0
}

func (c *Catalog) ofKind(kind binding.Kind) []*Declaration {
	return slices.DeleteFunc(slices.Clone(c.All), func(d *Declaration) bool { return d.Kind != kind })
}
