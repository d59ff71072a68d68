package nav_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func kindsOf(path nav.Path) (kinds []nav.LinkKind) {
	for _, leg := range path.Legs {
		kinds = append(kinds, leg.Kind)
	}
	return kinds
}

// leaps reports whether the character gets from one end of a jump or a drop to the other.
func (w *walker) leaps(p *move.Params, leg nav.Leg) bool {
	flown := false
	for range 4 * w.hz {
		in := nav.Leap(p, &w.state, leg.To)
		if leg.Kind == nav.Jump && (!flown || w.state.Vel.Y > 0) {
			in.Buttons |= move.Jump
		}
		w.controller.Step(&w.state, in)
		flown = flown || !w.state.Grounded
		if miss := w.state.Pos.Sub(leg.To); flown && w.state.Grounded && miss.Ground().Len() < 0.15 {
			return miss.Len() < 0.5
		}
	}
	return false
}

// travels reports whether the character gets along a path that has jumps and drops.
func (w world) travels(t *testing.T, path nav.Path, hz int) bool {
	c, from := w.walker(t, hz), 0
	for _, leg := range path.Legs {
		if !c.walks(nav.Path{Points: path.Points[from : leg.At+1]}) || !c.leaps(&w.params, leg) {
			return false
		}
		from = leg.At + 1
	}
	return c.walks(nav.Path{Points: path.Points[from:]})
}

func TestJumpsAndDropsAreFoundAndTakenOnlyIfAsked(t *testing.T) {
	t.Parallel()
	const leaps = nav.Jump | nav.Drop
	for _, c := range []struct {
		name        string
		beyond      shape
		height      float64
		there, back nav.LinkKind
	}{
		{"a gap", floor(0, 2.5, -2, 12, 2), 0, nav.Jump, nav.Jump},
		{"a chasm", floor(0, 7, -2, 12, 2), 0, 0, 0},
		{"a ledge", box(at(0, 0, -2), at(12, 1, 2)), 1, nav.Jump, nav.Drop},
		{"a cliff", box(at(0, 0, -2), at(12, 3, 2)), 3, 0, nav.Drop},
		{"a precipice", box(at(0, 0, -2), at(12, 8, 2)), 8, 0, 0},
		{"a fence", slices.Concat(floor(0, 0, -2, 12, 2), box(at(0, 0, -2), at(0.05, 0.9, 2))), 0, nav.Jump, nav.Jump},
		{"a wall", slices.Concat(floor(0, 0, -2, 12, 2), wall(0, -2, 0, 2)), 0, 0, 0},
	} {
		eachFacing(t, c.name, func(t *testing.T, frame geom.Placement) {
			w, _ := build(t, placed(frame, 0, slices.Concat(floor(0, -6, -2, 0, 2), c.beyond))).mapped(t)
			a, b := frame.World(at(-4, 0, 0)), frame.World(at(10, c.height, 0))
			for r, want := range map[nav.Request]nav.LinkKind{{From: a, To: b}: c.there, {From: b, To: a}: c.back} {
				if path := w.ask(r); path.Status != nav.Unreachable {
					t.Errorf("with no links, the way is %v", path.Status)
				}
				r.Links = leaps
				path := w.ask(r)
				if want == 0 && path.Status != nav.Unreachable || want != 0 && (!slices.Equal(kindsOf(path), []nav.LinkKind{want}) || !w.travels(t, path, 30)) {
					t.Errorf("from %.1f the way is %v by %v: %.2f", r.From, path.Status, kindsOf(path), path.Points)
				}
			}
		})
	}
}

func TestLeapsSuitTheCharactersJump(t *testing.T) {
	t.Parallel()
	w, m := build(t, floor(0, -6, -2, 0, 2), box(at(0, 0, -2), at(6, 2, 2))).mapped(t)
	r := nav.Request{From: at(-4, 0, 0), To: at(4, 2, 0), Links: nav.Jump}
	if path := w.ask(r); path.Status != nav.Unreachable {
		t.Errorf("the way is %v", path.Status)
	}
	crate := block(at(-1.5, 0, -2), at(0, 1, 2))
	m.Replace(nil, crate)
	if path := w.ask(r); len(path.Legs) != 2 {
		t.Errorf("by a crate, the way is %v: %v", path.Status, path.Points)
	}
	m.Replace(crate, nil)
	w.params.JumpSpeed, r.Params = 7, &w.params
	if path := w.ask(r); len(path.Legs) != 1 || !w.travels(t, path, 60) {
		t.Errorf("for a high jumper, the way is %v: %v", path.Status, path.Points)
	}
}

func TestTheCapsuleTakesTheLeapsOfRealLevels(t *testing.T) {
	t.Parallel()
	if !sweep.Full() {
		t.Skip("bakes whole levels")
	}
	for _, name := range []string{"playground/playground.glb", "dive/level.glb", "recast/nav_test.obj"} {
		whole := newWorld(t, testlevels.Load(t, name), move.DefaultParams())
		w, _ := whole.mapped(t)
		legs, failed := 0, 0
		for i, r := range requests(whole.mesh, 300) {
			r.Links = nav.Jump | nav.Drop
			path := w.ask(r)
			legs += len(path.Legs)
			if path.Status != nav.Complete || !w.travels(t, path, []int{20, 30, 60}[i%3]) {
				failed++
				t.Errorf("%s: path %d is %v, by %v: %.2f", name, i, path.Status, kindsOf(path), path.Points)
			}
		}
		t.Logf("%s: %d leaps; %d of 300 paths failed", name, legs, failed)
	}
}

func TestLaddersLiftsAndOtherLinksJoinFloors(t *testing.T) {
	t.Parallel()
	key := func(seconds, y float64) geom.Key {
		return geom.Key{Time: seconds, Placement: geom.Placement{Pos: at(-1, y, 8)}}
	}
	w, m := fromSource(t, level.Source{
		Triangles: slices.Concat(floor(0, -10, -10, 0, 10), box(at(0, 0, -10), at(10, 6, 10))),
		Platforms: []level.Platform{{
			Name: "lift", Triangles: level.Cuboid(geom.Box{Min: at(-1, -0.2, -1), Max: at(1, 0, 1)}),
			Path: geom.Curve{key(0, 0), key(1, 0), key(4, 6), key(5, 6), key(8, 0)},
		}},
		Markers: []level.Marker{
			{Name: "ladder", Placement: geom.Placement{Pos: at(0, 0, -8), Yaw: geom.Radians(90)}, Box: geom.Box{Min: at(-0.5, 0, -0.6), Max: at(0.5, 6, 0)}, Extras: `{"nav_link": "ladder"}`},
			{Name: "slide", Placement: geom.Placement{Pos: at(8, 6, 0)}, Extras: `{"nav_link": "custom", "nav_to": "foot"}`},
			{Name: "foot", Placement: geom.Placement{Pos: at(-8, 0, 0)}},
		},
	})
	low, high := at(-5, 0, 0), at(5, 6, 0)
	for _, kind := range []nav.LinkKind{nav.Ladder, nav.Lift, nav.Custom} {
		up, down := w.ask(nav.Request{From: low, To: high, Links: kind}), w.ask(nav.Request{From: high, To: low, Links: kind})
		if len(down.Legs) != 1 || (len(up.Legs) == 1) != (kind != nav.Custom) {
			t.Fatalf("by %v, the way up is %+v, and down %+v", kind, up, down)
		}
		leg := down.Legs[0]
		if leg.Kind != kind || leg.From != down.Points[leg.At] || leg.To != down.Points[leg.At+1] || leg.From.Y != 6 || leg.To.Y != 0 {
			t.Errorf("by %v, the way down is %+v", kind, down)
		}
		if kind == nav.Lift && (leg.Platform != 1 || leg.Stand.Len() > 1e-9 || leg.Board.Sub(at(-1, 6, 8)).Len() > 1e-9 || leg.Alight.Sub(at(-1, 0, 8)).Len() > 1e-9) {
			t.Errorf("the lift is %+v", leg)
		}
	}
	// A wall across the upper landing puts the lift out of use.
	m.Replace(nil, block(at(0.05, 6, 5), at(0.1, 9, 10)))
	if path := w.ask(nav.Request{From: low, To: high, Links: nav.Lift}); path.Status != nav.Unreachable {
		t.Errorf("the way by a lift that is walled off is %v", path.Points)
	}
}
