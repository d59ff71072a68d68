package load

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// The keys of the extras that make pieces and surfaces.
const (
	oneWayKey    = "one_way"
	slipperyKey  = "slippery"
	conveyorKey  = "conveyor"
	prefabKey    = "prefab"
	removableKey = "removable"
)

// nameTag stands in for a key at the end of a name, before any other tags and a copy's number. It
// needs its hyphen and lower case, because models are full of names such as Wall_Prefab that mean nothing by it.
var nameTag = regexp.MustCompile(`^(.+)-(oneway|slippery|prefab|removable)([._]\d+)?$`)

// untag returns a name without its tags, and the tags.
func untag(name string) (plain string, tags []string) {
	for len(name) <= 2*level.MaxName {
		m := nameTag.FindStringSubmatch(name)
		if m == nil {
			break
		}
		name, tags = m[1]+m[3], append(tags, m[2])
	}
	return name, tags
}

// marks is what a node says of itself, by its extras or else its name. What it does not say is nil.
type marks struct {
	oneWay, prefab, removable *bool
	slippery                  *float64
	conveyor                  *geom.Vec3 // in the world
}

// readMarks returns a node's marks. A bad value is left out and is not fatal, as a game may have its own use for the key.
func readMarks(n *placed, up Axis) (m marks, problem error) {
	_, tags := untag(n.Name)
	for _, alias := range n.Aliases {
		_, more := untag(alias)
		tags = append(tags, more...)
	}
	if n.Extras == "" && tags == nil {
		return m, nil
	}
	p := newProperties(n.Extras)
	for _, tag := range tags {
		if p.values[tag] == nil {
			p.values[tag] = []string{"true"}
		}
	}
	flag := func(key string) *bool { return property(p, key, "true or false", parseBool) }
	m = marks{
		oneWay: flag(oneWayKey), prefab: flag(prefabKey), removable: flag(removableKey),
		slippery: property(p, slipperyKey, "true, false or a number from 0 to 1", parseShare), conveyor: p.conveyor(n.world, up),
	}
	return m, cmp.Or(p.err, p.misspelt(oneWayKey, slipperyKey, conveyorKey, prefabKey, removableKey))
}

// parseAmount takes a number, or true for 1 and false for 0.
func parseAmount(text string) (float64, bool) {
	switch set, ok := parseBool(text); {
	case !ok:
		return parseNumber(text)
	case set:
		return 1, true
	}
	return 0, true
}

func parseShare(text string) (float64, bool) {
	x, ok := parseAmount(text)
	return x, ok && x >= 0 && x <= 1
}

// conveyor returns a conveyor's velocity in the world. It is given as a speed towards the node's front, or as three numbers in the node's axes.
func (p *properties) conveyor(world scene.Affine, up Axis) *geom.Vec3 {
	for i, raw := range p.values[conveyorKey] {
		if raw[0] == '[' {
			p.values[conveyorKey][i] = strings.Trim(raw, "[]") // as if it had been typed as text
		}
	}
	want := fmt.Sprintf("a speed or three numbers, up to %d m/s", level.MaxConveyor)
	vel := property(p, conveyorKey, want, func(text string) (geom.Vec3, bool) {
		var xyz []float64
		for field := range strings.SplitSeq(strings.Trim(text, "[]()"), ",") {
			x, ok := parseAmount(strings.TrimSpace(field))
			if !ok {
				return geom.Vec3{}, false
			}
			xyz = append(xyz, x)
		}
		var vel geom.Vec3
		switch len(xyz) {
		case 1:
			vel = geom.Heading(yawOf(world, up)).Scale(xyz[0]).AtHeight(0)
		case 3:
			vel = scene.Affine{X: world.X.Unit(), Y: world.Y.Unit(), Z: world.Z.Unit()}.Direction(scene.Vec3(xyz))
		default:
			return vel, false
		}
		return vel, vel.Len() <= level.MaxConveyor
	})
	if vel != nil && math.Abs(vel.Y) > 10*vel.Ground().Len() {
		p.err = cmp.Or(p.err, fmt.Errorf("%s points straight up or down; Blender does not convert its axes, so write its (x, y, z) as (x, z, -y)", conveyorKey))
		return nil
	}
	return vel
}

// misspelt reports a key that is one slip of the finger from a known one.
func (p *properties) misspelt(known ...string) error {
	for _, key := range slices.Sorted(maps.Keys(p.values)) {
		for _, meant := range known {
			if p.values[fold(meant)] == nil && oneSlipApart(key, fold(meant)) {
				return fmt.Errorf("%.40q means nothing to Gait; did you mean %s?", key, meant)
			}
		}
	}
	return nil
}

// oneSlipApart reports whether two words differ by a letter that was added, dropped or changed, or by two that were swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// over returns an ancestor's surface, with what the marks say in its place.
func (m *marks) over(s level.Surface) level.Surface {
	return level.Surface{OneWay: *cmp.Or(m.oneWay, &s.OneWay), Slippery: *cmp.Or(m.slippery, &s.Slippery), Conveyor: *cmp.Or(m.conveyor, &s.Conveyor)}
}

// surfacing chooses the one surface of a solid that several nodes make up.
type surfacing struct {
	surface level.Surface
	first   *placed
	mixed   bool
}

func (c *surfacing) add(n *placed) {
	if n.Triangles() == 0 {
		return
	}
	if c.first == nil {
		c.first, c.surface = n, n.surface
	}
	c.mixed = c.mixed || n.surface != c.surface
}

// in returns the surface in the solid's frame.
func (c *surfacing) in(frame geom.Placement, s *scene.Scene, solid *placed) level.Surface {
	if c.mixed {
		s.Warnf("%s: %.40q is one solid, so all of it has the surface of %.40q", solid.Place, solid.Label(), c.first.Label())
	}
	surface := c.surface
	surface.Conveyor = frame.Unrotate(surface.Conveyor)
	return surface
}
