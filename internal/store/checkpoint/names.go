package checkpoint

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
)

// A checkpoint knows what a game declares by name, so it can be read by a build that declares more.

// names lets a name be spelt out only the first time.
type names struct {
	list   []string
	places map[string]int
}

func (n *names) code(c *codec.Codec, name string) string {
	i, seen := n.places[name]
	if !seen {
		i = len(n.list)
	}
	i = c.Below(i, len(n.list)+1)
	if i == len(n.list) {
		if n.places == nil {
			n.places = map[string]int{}
		}
		n.list, n.places[name] = append(n.list, c.Text(name)), i
	}
	return n.list[i]
}

// Named stores a declaration's place by its name, and reports whether the game has it.
func Named[T any](a *Archive, kind string, index *int, declared []T, nameOf func(T) string) bool {
	if !a.Reading {
		a.names.code(&a.Codec, nameOf(declared[*index]))
		return true
	}
	name := a.names.code(&a.Codec, "")
	*index = slices.IndexFunc(declared, func(d T) bool { return nameOf(d) == name })
	if *index < 0 {
		*index = 0
		a.Fail(fmt.Errorf("it has %s %q, which the game no longer declares", kind, name))
	}
	return a.Err() == nil
}

// Numbered checks declarations that state refers to by their place, so new ones must come last.
func Numbered[T any](a *Archive, kind string, declared []T, nameOf func(T) string) {
	var names []string
	for _, d := range declared {
		names = append(names, nameOf(d))
	}
	stored := slices.Clone(names)
	a.Values(&stored)
	for i, name := range stored {
		if i >= len(names) || names[i] != name {
			a.Fail(fmt.Errorf("%s %q is gone or has another place: declare new ones after the old", kind, name))
		}
	}
}

func (a *Archive) trait(index *int) bool {
	return Named(a, "trait", index, a.Stage.Rules.Layout.Traits, func(t *world.Trait) string { return t.Name })
}

// TraitList stores the indexes of some of the game's traits, RoomOnly or not, and calls each for every one.
func (a *Archive) TraitList(list *[]int, each func(index int)) {
	layout := &a.Stage.Rules.Layout
	codec.List(&a.Codec, list, func(i *int) {
		place := slices.Index(layout.Declared, *i)
		if Named(a, "trait", &place, layout.Declared, func(i int) string { return layout.Trait(i).Name }) {
			*i = layout.Declared[place]
			a.Check(layout.IsGames(*i))
			each(*i)
		}
	})
}

// Traits stores a set of those that are in a row.
func (a *Archive) Traits(set *world.Traits, each func(index int, t *world.Trait)) {
	list := slices.Collect(set.All())
	a.TraitList(&list, func(i int) {
		if t := a.Stage.Rules.Layout.Trait(i); t.RoomOnly {
			a.Fail(fmt.Errorf("trait %q was written by its owner, and is now RoomOnly", t.Name))
		} else {
			*set |= 1 << i
			each(i, t)
		}
	})
}
