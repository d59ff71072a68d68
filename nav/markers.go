package nav

import (
	"errors"
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// addMarkers adds the areas and links of the level's markers. Only extras make one, so no marker does by its name alone.
func (m *Map) addMarkers() (first error) {
	for _, marker := range m.level.Markers() {
		c, err := m.changeOf(marker)
		if c != nil {
			m.add(c)
		}
		if err != nil && first == nil {
			first = fmt.Errorf("nav: marker %.40q: %w", marker.Name, err)
		}
	}
	return first
}

func (m *Map) changeOf(marker level.Marker) (*Change, error) {
	cost, _ := marker.Number("nav_cost")
	if name, ok := marker.Text("nav_area"); ok {
		return Area{Name: name, Placement: marker.Placement, Box: marker.Box, PerMetre: cost}.Change()
	}
	kind, ok := marker.Text("nav_link")
	if !ok {
		return nil, nil
	}
	l := Link{Kind: ParseLinkKind(kind), Name: marker.Name, From: marker.Pos, Cost: cost}
	end, hasEnd := marker.Text("nav_to")
	other, found := m.level.Marker(end)
	switch {
	case l.Kind == 0 || l.Kind == Lift:
		return nil, fmt.Errorf("nav_link is %.40q, but must be jump, drop, ladder or custom", kind)
	case hasEnd && !found:
		return nil, fmt.Errorf("nav_to is %.40q, but no marker has that name", end)
	case hasEnd:
		l.To = other.Pos
	case l.Kind == Ladder:
		// It faces the way that its climber does, so the floor at its top is beyond it.
		box := marker.Box
		middle := box.Center()
		l.From = marker.World(geom.Vec3{X: middle.X, Y: box.Min.Y, Z: box.Min.Z})
		l.To = marker.World(geom.Vec3{X: middle.X, Y: box.Max.Y, Z: box.Max.Z + m.params.Radius})
	default:
		return nil, errors.New("a link needs nav_to, the name of the marker at its other end")
	}
	if l.BothWays, ok = marker.Bool("nav_both_ways"); !ok {
		l.BothWays = l.Kind == Ladder
	}
	return l.Change()
}
