package main

import (
	"math/rand/v2"

	"github.com/gaitnet/gait/geom"
)

// scene is what each engine is given: bodies of 1 kg on a flat floor, none of which may sleep.
type scene struct {
	Name              string
	Hz, Steps         int
	Gravity, Friction float64
	Bodies            []body
}

// body is a cube, or a ball, of a width.
type body struct {
	Ball           bool
	Width          float64
	Pos, Vel, Spin geom.Vec3
	Rot            geom.Quat
}

// result is one run of a scene.
type result struct {
	// Micros is how long each step took.
	Micros []float64
	// Height is the bodies' mean height at the end, which shows that the engines did the same work.
	Height float64
}

func scenes() []scene {
	newScene := func(name string, bodies []body) scene {
		return scene{Name: name, Hz: 60, Steps: 240, Gravity: 9.81, Friction: 0.5, Bodies: bodies}
	}
	return []scene{
		newScene("200 boxes, tumbling into a pile", heap(200, 5, 1.8)),
		newScene("200 boxes, tumbling apart", heap(200, 15, 3)),
		newScene("a pyramid of 210", pyramid(20)),
		newScene("30 boxes, tumbling into a pile", heap(30, 3, 1.8)),
		newScene("a pyramid of 28", pyramid(7)),
		newScene("a rolling ball", []body{{Ball: true, Width: 0.5, Pos: geom.Vec3{Y: 1}, Vel: geom.Vec3{X: 8}, Rot: geom.Quat{W: 1}}}),
	}
}

// heap drops spinning boxes from a lattice that is side wide.
func heap(count, side int, spacing float64) (all []body) {
	r := rand.New(rand.NewPCG(1, 2))
	between := func() float64 { return float64(r.IntN(2001)-1000) / 1000 }
	random := func() geom.Vec3 { return geom.Vec3{X: between(), Y: between(), Z: between()} }
	for i := range count {
		place := geom.Vec3{X: float64(i % side), Y: float64(i/side/side + 1), Z: float64(i / side % side)}
		all = append(all, body{Width: 1, Pos: place.Scale(spacing), Spin: random().Scale(2), Rot: geom.AxisAngle(random(), 3*between())})
	}
	return all
}

func pyramid(rows int) (all []body) {
	for row := range rows {
		for i := range rows - row {
			all = append(all, body{Width: 1, Pos: geom.Vec3{X: float64(2*i+row) * 0.5625, Y: float64(row) + 0.5}, Rot: geom.Quat{W: 1}})
		}
	}
	return all
}
