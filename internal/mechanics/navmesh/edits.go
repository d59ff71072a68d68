package navmesh

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/nav"
)

// mostAdded bounds the areas that game code adds to a level, and the links.
const mostAdded = 4096

type changer interface{ Change() (*nav.Change, error) }

// added is an area or a link from game code.
type added[T changer] struct {
	value  T
	change *nav.Change
}

func add[T changer](m *Mesh, list *[]*added[T], value T) error {
	change, err := value.Change()
	if err != nil {
		return err
	}
	if len(*list) == mostAdded {
		return fmt.Errorf("the navmesh has %d of those, which is its limit", mostAdded)
	}
	m.swap(nil, change)
	*list = append(*list, &added[T]{value, change})
	return nil
}

// swap must come before the lists change, as the map is first made from those.
func (m *Mesh) swap(was, now *nav.Change) {
	if m.Exists() {
		m.current().Replace(was, now)
	}
	m.reshaped = true
	if now == nil {
		now = was
	}
	m.note(now.Bounds())
}

// AddArea adds an area to the level's mesh.
type AddArea struct{ Area nav.Area }

// Code implements authority.Edit.
func (a *AddArea) Code(c *authority.Coder) { c.Values(areaFields(&a.Area)) }

// Apply implements authority.Edit.
func (a AddArea) Apply(w *authority.World) error { return add(Of(w), &Of(w).areas, a.Area) }

// AddLink adds a link to it.
type AddLink struct{ Link nav.Link }

// Code implements authority.Edit.
func (a *AddLink) Code(c *authority.Coder) { c.Values(linkFields(&a.Link)) }

// Apply implements authority.Edit.
func (a AddLink) Apply(w *authority.World) error {
	if count := len(w.Stage.Level.Platforms()); a.Link.Platform > count {
		return fmt.Errorf("a link is on platform %d, but the level has %d", a.Link.Platform, count)
	}
	return add(Of(w), &Of(w).links, a.Link)
}

// Remove removes the areas and links with a name that those two have added.
type Remove struct{ Name string }

// Code implements authority.Edit.
func (r *Remove) Code(c *authority.Coder) { c.Values(&r.Name) }

// Apply implements authority.Edit.
func (r Remove) Apply(w *authority.World) error {
	m := Of(w)
	if m.Exists() {
		m.current()
	}
	drop := func(name string, change *nav.Change) bool {
		if name == r.Name {
			m.swap(change, nil)
		}
		return name == r.Name
	}
	m.areas = slices.DeleteFunc(m.areas, func(a *added[nav.Area]) bool { return drop(a.value.Name, a.change) })
	m.links = slices.DeleteFunc(m.links, func(l *added[nav.Link]) bool { return drop(l.value.Name, l.change) })
	return nil
}
