package gait_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// hills is rough ground with cliffs, an edge to fall off, and platforms.
func hills(t *testing.T) *level.Level {
	const side = 24
	random := rand.New(rand.NewPCG(1, 2))
	var points [side][side]geom.Vec3
	for x := range side {
		for z := range side {
			height := float64(random.IntN(90)) / 97
			if random.IntN(12) == 0 {
				height *= 5
			}
			points[x][z] = geom.Vec3{X: float64(x-side/2) / 0.7, Y: height, Z: float64(z-side/2) / 0.7}
		}
	}
	var source level.Source
	for x := range side - 1 {
		for z := range side - 1 {
			a, b, c, d := points[x][z], points[x+1][z], points[x+1][z+1], points[x][z+1]
			source.Triangles = append(source.Triangles, level.Triangle{a, c, b}, level.Triangle{a, d, c})
		}
	}
	slab := level.Cuboid(geom.Box{Min: geom.Vec3{X: -3, Y: -0.3, Z: -2}, Max: geom.Vec3{X: 3, Z: 2}})
	source.Platforms = []level.Platform{
		{Triangles: slab, Path: level.Spin(geom.Vec3{X: 1, Y: 0.9}, 7.3)},
		{Triangles: slab, Path: level.Shuttle(geom.Vec3{X: -9, Y: 0.2, Z: 5}, geom.Vec3{X: 8, Y: 3, Z: 6}, 4.1, 1)},
		{Triangles: slab, Path: geom.Curve{{Placement: geom.Placement{Pos: geom.Vec3{Y: 4, Z: -6}}}, {Time: 2, Placement: geom.Placement{Pos: geom.Vec3{Z: -6}, Yaw: 1}}}, Driven: true, Name: "press"},
	}
	l, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// fairground is a game that keeps doing things to its players and to an NPC, and counts what came of them.
func fairground(seen map[string]int) *gait.Game {
	g := gait.NewGame("fairground", "")
	roll := gait.NewMotion(g, "roll", geom.Curve{{}, {Time: 0.7, Placement: geom.Placement{Pos: geom.Vec3{X: 0.3, Z: 2.9}, Yaw: 0.8}}}, gait.Overrides)
	g.Trigger("pad", gait.Trigger{
		Boxes:   []geom.Box{{Min: geom.Vec3{X: 4, Z: -3}, Max: geom.Vec3{X: 6, Y: 2, Z: 3}}},
		Enter:   func(s *gait.Step, _ level.Marker) { s.Launch(s.Facing().Scale(3.3).AtHeight(7)) },
		Outcome: func(*gait.Room, gait.Entity, level.Marker) { seen["pad"]++ },
	})
	g.OnCrush(func(*gait.Room, gait.Entity, string) { seen["crush"]++ })
	g.OnStart(func(r *gait.Room) { _, _ = r.SpawnNPC(geom.Vec3{Y: 5}, 0) })
	g.EachTick(gait.AfterSteps, "meddle", func(r *gait.Room) {
		const every = 101
		if r.Now()%every != 0 {
			return
		}
		n := r.Now() / every
		r.Drive("press", float64(n/2%2))
		for e := range r.Entities() {
			if pose, _ := r.Pose(e); pose.Platform != 0 {
				seen["ride"]++
			}
			if len(r.Path(e)) > 0 {
				seen["path"]++
			}
			switch way := geom.Heading(float64(n)); n % 5 {
			case 0:
				r.Impulse(e, way, 2.3, 11)
			case 1:
				r.Ahead(func() { roll.StartOn(r, e) })
			case 2:
				r.MoveTo(e, gait.Goal{To: way.Scale(8).AtHeight(0.5), Closest: true})
			}
		}
	})
	return g
}

// mathsHash sums up the safe maths and the random sources, which the fairground has little use for.
func mathsHash(t *testing.T) string {
	sum, g := sha256.New(), gait.NewGame("maths", "")
	add := func(r gait.Random) {
		x, y := r.Between(-1, 1), r.Between(-30, 30)
		for _, v := range [...]float64{
			geom.Exp(y), geom.Log(x + 1), geom.Pow(x+1, y), geom.Hypot(x, y), geom.Sin(y), geom.Cos(y), geom.Tan(y), geom.Asin(x), geom.Acos(x),
			geom.Atan(y), geom.Atan2(x, y), float64(geom.Int(geom.Pow(9, y) * x)), float64(geom.Int(geom.Log(x))), float64(r.IntN(1000)),
		} {
			sum.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(v)))
		}
	}
	g.EachStep(gait.BeforeMove, "step", func(s *gait.Step) { add(s.Random()) })
	g.EachTick(gait.AfterSteps, "room", func(r *gait.Room) { add(r.Random()) })
	g.OnStart(func(r *gait.Room) { _, _ = r.SpawnNPC(geom.Vec3{}, 0) })
	if _, err := lab.Run(lab.Scenario{Seconds: 30}, lab.Options{Game: g, Unchecked: true}); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// CI runs this on amd64 v1, amd64 v3, arm64 and wasm. A change to the step or
// the netcode changes the hash: take the new one from any target.
func TestAHundredThousandTicksGiveOneHashEverywhere(t *testing.T) {
	if testing.Short() {
		t.Skip("long")
	}
	const want = "247f697d74555b49 defbcc5ae8d36d63"
	if got, want := mathsHash(t), "7719b52203f03595"; got != want {
		t.Errorf("the maths hash to %q, not %q", got, want)
	}
	every, line := sha256.New(), []byte{}
	seen := map[string]int{}
	result, err := lab.Run(lab.Scenario{
		Seconds: 100_000.0 / 60,
		Room:    lab.Room{AllowMoveTo: true},
		Link:    lab.Link{RTT: 0.15, Jitter: 0.03, Loss: 0.05, Duplicate: 0.01},
		Players: []lab.Player{{Bot: "romp", FPS: 20, Spawn: &geom.Vec3{Y: 5}}, {Bot: "weave", FPS: 20, Spawn: &geom.Vec3{Y: 5}, Trace: new(false)}},
	}, lab.Options{Game: fairground(seen), Level: hills(t), Unchecked: true, Trace: func(row lab.Row) {
		line = row.AppendJSON(line[:0])
		// This hash is older than that key, and shows that a game which uses no contact plays as it did.
		if at := bytes.Index(line, []byte(`,"predicted":`)); row.Kind == lab.DrawnRow {
			line = append(line[:at], '}')
		}
		every.Write(line)
	}})
	if err != nil || !result.OK {
		t.Fatal(err, result.Problems)
	}
	if len(seen) != 4 {
		t.Errorf("the run does not cover a pad, a crush, a ride and a path: %v", seen)
	}
	if got := fmt.Sprintf("%s %.8x", result.StateHash, every.Sum(nil)); got != want {
		t.Errorf("the state and the trace hash to %q, not %q", got, want)
	}
}
