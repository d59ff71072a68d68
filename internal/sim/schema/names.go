package schema

import "reflect"

// A string that is tagged `wire:"name"` is one of a few names that a game declares, and its word is its
// place among them. A game that declares none has no such word, so its layouts are as they have always been.

// nameKind marks the slot of such a string.
const nameKind = reflect.Invalid

type nameField struct {
	path   string
	offset uintptr
}

// AllowNames adds a word for each of those strings, at the end of the layout. The first name must be empty.
func (c *Struct) AllowNames(names []string) {
	for _, f := range c.unnamed {
		c.SetNames(c.Len(), names)
		c.slots = append(c.slots, slot{offset: f.offset, kind: nameKind, word: c.Len()})
		c.Fields, c.Zero = append(c.Fields, Field{Name: f.path, Max: int64(len(names) - 1), order: 2}), append(c.Zero, 0)
	}
	c.names, c.unnamed = names, nil
}

// SetNames says that a word is a place among some names, so that a checkpoint can keep its meaning when they change.
func (l *Layout) SetNames(word int, names []string) {
	if l.Names == nil {
		l.Names = map[int][]string{}
	}
	l.Names[word] = names
}
