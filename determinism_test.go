package gait_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// hills is rough ground with cliffs and an edge to fall off.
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
	l, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// CI runs this on amd64 v1, amd64 v3, arm64 and wasm. A change to the step or
// the netcode changes the hash: take the new one from any target.
func TestAHundredThousandTicksGiveOneHashEverywhere(t *testing.T) {
	if testing.Short() {
		t.Skip("long")
	}
	const want = "b29f1518674c174f b4f5cab35f12c661"
	every, line := sha256.New(), []byte{}
	result, err := lab.Run(lab.Scenario{
		Seconds: 100_000.0 / 60,
		Link:    lab.Link{RTT: 0.15, Jitter: 0.03, Loss: 0.05, Duplicate: 0.01},
		Players: []lab.Player{{Bot: "romp", FPS: 20, Spawn: &geom.Vec3{Y: 5}}, {Bot: "weave", FPS: 20, Spawn: &geom.Vec3{Y: 5}, Trace: new(false)}},
	}, lab.Options{Level: hills(t), Trace: func(row lab.Row) {
		line = row.AppendJSON(line[:0])
		every.Write(line)
	}})
	if err != nil || !result.OK {
		t.Fatal(err, result.Problems)
	}
	if got := fmt.Sprintf("%s %.8x", result.StateHash, every.Sum(nil)); got != want {
		t.Errorf("the state and the trace hash to %q, not %q", got, want)
	}
}
