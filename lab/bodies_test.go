package lab_test

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func withPhysics() lab.Options { return lab.Options{Game: gait.NewGame("bodies", "", physics.Use)} }

func scenarioOf(t *testing.T, text string) (lab.Scenario, error) {
	path := filepath.Join(t.TempDir(), "s.toml")
	Must(t, os.WriteFile(path, []byte(text), 0o600))
	return lab.ReadScenario(path, room.Config{})
}

func rowsOf(r *Run, kind lab.RowKind, body int, from float64) []lab.Row {
	r.T.Helper()
	return r.Find(from, func(row *lab.Row) bool { return row.Kind == kind && row.Body == body })
}

func lastOf(r *Run, kind lab.RowKind, body int) lab.Row {
	r.T.Helper()
	rows := rowsOf(r, kind, body, 0)
	return rows[len(rows)-1]
}

func TestEachKeyOfABodyHasItsEffect(t *testing.T) {
	t.Parallel()
	s, err := scenarioOf(t, `seconds = 3
body = [
	{ shape = "box", pos = [0, 0.5, 0], velocity = [5, 0, 0] },
	{ shape = "box", pos = [0, 0.5, 5], velocity = [5, 0, 0], friction = 0, mass = 4 },
	{ shape = "box", pos = [0, 0.5, 10], velocity = [5, 0, 0], spin = [0, 90, 0], friction = 0, damping = 2 },
	{ shape = "sphere", radius = 0.25, size = [1, 1, 1], pos = [0, 2.25, 15], bounce = 0.5 },
	{ shape = "capsule", radius = 0.3, height = 1.4, pos = [0, 0.7, 20] },
	{ shape = "box", size = [1, 3, 2], pos = [0, 1.5, 25], yaw = 90 },
]
at = [{ time = 2, do = "push", body = 1, impulse = [-20, 0, 0] }]`)
	Must(t, err)
	r := Play(t, s, withPhysics())
	near := func(what string, got, want float64) {
		t.Helper()
		if math.Abs(got-want) > 0.05*want {
			t.Errorf("%s is %g, not %g", what, got, want)
		}
	}
	gravity := r.World().Params().Gravity
	near("the slide with the default friction", lastOf(r, lab.BodyRow, 0).Pos.X, 25/(2*0.5*gravity))
	near("the slide with none, until a push stops it", lastOf(r, lab.BodyRow, 1).Pos.X, 10)
	near("the damped slide", lastOf(r, lab.BodyRow, 2).Pos.X, 5.0/2)
	near("the damped turn", lastOf(r, lab.BodyRow, 2).Rot.Y, math.Sin(math.Pi/8))
	top := slices.MaxFunc(rowsOf(r, lab.BodyRow, 3, math.Sqrt(4/gravity)), func(a, b lab.Row) int { return int(1e6 * (a.Pos.Y - b.Pos.Y)) })
	near("the bounce", top.Pos.Y-0.25, 2*0.5*0.5)
	near("the capsule's middle", lastOf(r, lab.BodyRow, 4).Pos.Y, 0.7)
	near("the tall box's middle", lastOf(r, lab.BodyRow, 5).Pos.Y, 1.5)
	near("its turn", lastOf(r, lab.BodyRow, 5).Rot.Y, math.Sqrt(0.5))

	rows := rowsOf(r, lab.BodyRow, 0, 0)
	for i, row := range rows {
		if row.Tick != float64(i+1) || row.Asleep != (i == len(rows)-1) {
			t.Fatalf("row %d of %d is %s", i, len(rows), row.AppendJSON(nil))
		}
	}
}

func TestRowsHaveTheirDocumentedKeys(t *testing.T) {
	t.Parallel()
	s := Pair(CleanLink)
	s.Seconds, s.Bodies, s.Players[1].Spawn = 3, []lab.Body{{Shape: "sphere", Pos: XYZ(2, 1, 0)}}, new(XYZ(50, 0, 0))
	r := Play(t, s, withPhysics())
	for kind, want := range map[lab.RowKind]string{
		lab.BodyRow:      "asleep body pos rot row t tick",
		lab.DrawnBodyRow: "body pos predicted rot row t tick viewer",
		lab.DrawnRow:     "cut extrapolated player pos predicted row t tick viewer yaw",
	} {
		var fields map[string]any
		Must(t, json.Unmarshal(lastOf(r, kind, 0).AppendJSON(nil), &fields))
		if got := strings.Join(slices.Sorted(maps.Keys(fields)), " "); got != want {
			t.Errorf("a %s row has %s", kind, got)
		}
		if rot, has := fields["rot"].([]any); has && !slices.Equal(rot, []any{0.0, 0.0, 0.0, 1.0}) {
			t.Errorf("a %s row has the rotation %v", kind, rot)
		}
	}
	for _, row := range r.Find(2, func(row *lab.Row) bool { return row.Kind == lab.DrawnBodyRow || row.Kind == lab.DrawnRow }) {
		if want := row.Viewer == row.Player; row.Predicted != want { // a body's row has player 0, who is beside it
			t.Fatalf("%s", row.AppendJSON(nil))
		}
	}
}

func TestAGamesBodiesAreNumberedAfterTheFiles(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("thrower", "")
	stone := physics.NewKind(g, "stone", physics.Box(0.2, 0.2, 0.2))
	g.OnLevel(func(r *gait.Room) { _, _ = stone.Spawn(r, physics.State{Pos: XYZ(-9, 1, 0)}) })
	gait.NewPredictedCommand[gait.None, gait.None](g, "throw").Handle(func(s *gait.Step, _ gait.None) error {
		stone.Throw(s, physics.State{Pos: s.Eye(), Velocity: XYZ(4, 0, 0)})
		return nil
	})
	s := Solo(BadLink, lab.Action{Time: 3, Do: "command", Name: "throw"})
	s.Seconds, s.Bodies = 6, []lab.Body{{Shape: "box", Pos: XYZ(0, 1, 9)}}
	r := Play(t, s, lab.Options{Game: g})
	if file, game := lastOf(r, lab.BodyRow, 0), lastOf(r, lab.BodyRow, 1); file.Pos.Z < 8 || game.Pos.X > -8 || r.Result().Bodies != 3 {
		t.Errorf("of %d bodies, the first are at %v and %v", r.Result().Bodies, file.Pos, game.Pos)
	}
	// The throw has one number from its first frame, which is before the room has it.
	drawn := rowsOf(r, lab.DrawnBodyRow, 2, 0)
	if made := rowsOf(r, lab.BodyRow, 2, 0)[0].T; drawn[0].T > 3.04 || made < 3.05 || len(drawn) < 177 || r.Result().PredictedBodyError.Max > 0.01 {
		t.Errorf("it was made at %g s, and drawn %d times from %g s, with errors of %+v", made, len(drawn), drawn[0].T, r.Result().PredictedBodyError)
	}
}

func TestBodiesOutlastARoomAndAConnection(t *testing.T) {
	t.Parallel()
	play := func(actions ...lab.Action) *Run {
		s := Pair(BadLink, actions...)
		s.Players[1].Spawn = new(XYZ(60, 0, 0))
		s.Bodies = []lab.Body{{Shape: "box", Pos: XYZ(3, 0.5, 0)}, {Shape: "sphere", Pos: XYZ(-3, 9, 0), Velocity: XYZ(0, 0, 1), Bounce: 0.7, Damping: 0.1}}
		s.At = append(s.At, lab.Action{Time: 7, Do: "place", Body: new(1), To: new(XYZ(-3, 0.5, 0))})
		return Play(t, s, withPhysics())
	}
	calm := map[float64]geom.Vec3{}
	for _, row := range rowsOf(play(), lab.BodyRow, 1, 0) {
		if row.T < 7 {
			calm[row.Tick] = row.Pos
		}
	}
	for _, a := range []lab.Action{{Do: "migrate", Seconds: 0.5}, {Do: "crash", After: 1, Seconds: 0.5}, {Do: "reconnect", After: 1}} {
		a.Time = 2.5
		r := play(a)
		for _, row := range rowsOf(r, lab.BodyRow, 1, 0) {
			if want, known := calm[row.Tick]; known && row.T < 7 && row.Pos != want {
				t.Fatalf("after a %s the ball is at %v in tick %g, not %v", a.Do, row.Pos, row.Tick, want)
			}
		}
		for body, want := range []geom.Vec3{XYZ(3, 0.5, 0), XYZ(-3, 0.5, 0)} {
			rows := rowsOf(r, lab.DrawnBodyRow, body, 9.5)
			if len(rows) < 60 || slices.ContainsFunc(rows, func(row lab.Row) bool { return row.Pos.Sub(want).Len() > 0.02 }) {
				t.Errorf("after a %s body %d ends in %d frames, such as %s", a.Do, body, len(rows), rows[0].AppendJSON(nil))
			}
		}
	}
}

func TestTheRoomActsOnANumberedBody(t *testing.T) {
	t.Parallel()
	s := Solo(CleanLink,
		lab.Action{Time: 2, Do: "set_velocity", Body: new(0), Velocity: XYZ(1, 0, 0)}, lab.Action{Time: 3, Do: "despawn", Body: new(0)},
		lab.Action{Time: 4, Do: "despawn", Body: new(0)}, lab.Action{Time: 4, Do: "despawn", Body: new(1)})
	s.Bodies = []lab.Body{{Shape: "box", Pos: XYZ(2, 0.5, 0), Friction: new(0.0)}}
	r := Start(t, s, withPhysics())
	r.RunUntil(5)
	want := []string{"at 4.000 s the room has no body 0 to despawn", "at 4.000 s the room has no body 1 to despawn"}
	if last := lastOf(r, lab.BodyRow, 0); math.Abs(last.Pos.X-3) > 0.05 || lastOf(r, lab.DrawnBodyRow, 0).T > 3.5 || !slices.Equal(r.Result().Problems, want) {
		t.Errorf("it ends as %s, and the problems are %q", last.AppendJSON(nil), r.Result().Problems)
	}
}

func TestAFaultInABodyIsNamed(t *testing.T) {
	t.Parallel()
	const box = "[[body]]\nshape = 'box'\n"
	for text, want := range map[string]string{
		"[[body]]\nmass = 1":                           "body[0].shape is required",
		"[[body]]\nshape = 'cube'":                     `s.toml:3: body[0].shape is "cube", but must be one of: sphere, box, capsule`,
		"[[body]]\nshape = 'sphere'\nradius = 0":       "s.toml:4: body[0].radius is 0, but must be from 0.005 to 100",
		"[[body]]\nshape = 'capsule'\nheight = 0.5":    "s.toml:4: body[0].height is wrong: a capsule's height must be from 1 to 200",
		box + "size = [1, 0, 1]":                       "s.toml:4: body[0].size is wrong: a box's side must be from 0.01",
		box + "size = [1, 1]":                          "s.toml:4: body[0].size",
		box + "mass = 0":                               "body[0].mass is 0",
		box + "friction = -1":                          "body[0].friction is -1",
		box + "bounce = 1.5":                           "body[0].bounce is 1.5",
		box + "damping = nan":                          "body[0].damping is NaN",
		box + "pos = [0, inf, 0]":                      "body[0].pos",
		box + "pos = [0, 1e30, 0]":                     "s.toml:4: body[0].pos is too far off",
		box + "velocity = [201, 0, 0]":                 "body[0].velocity comes to 201 m/s, but a body's most is 200",
		box + "spin = [0, 1e5, 0]":                     "body[0].spin comes to 100000 degrees a second",
		box + "bonce = 1":                              `the nearest known one is "bounce"`,
		"[[at]]\ndo = 'push'\nimpulse = [1, 0, 0]":     `at[0].body is required by "push"`,
		"[[at]]\ndo = 'despawn'\nbody = 0\nplayer = 0": `at[0].player does not apply to "despawn"`,
		"[expect]\ncorrections_over.20cm = 1":          "expect.corrections_over.20cm is an unknown key",
		"room.entities = 1\n" + box + box:              "lab: body[1]: ",
	} {
		s, err := scenarioOf(t, "seconds = 1\n"+text)
		if err == nil {
			_, err = lab.New(s, withPhysics())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
	for _, s := range []lab.Scenario{{Seconds: 1, Bodies: []lab.Body{{Shape: "box"}}}, {Seconds: 1, At: []lab.Action{{Do: "despawn", Body: new(0)}}}} {
		if _, err := lab.New(s, lab.Options{}); err == nil || !strings.HasSuffix(err.Error(), "[0]: the game has no bodies: give it the plugin physics.Use") {
			t.Errorf("with no physics: %v", err)
		}
	}
}
