package motor_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/move"
)

func lifted(m mesh, by float64) mesh {
	return m.mapped(func(p geom.Vec3) geom.Vec3 { return p.Add(at(0, by, 0)) }).flipped()
}

func TestACeilingSlowsNobodyWhoFitsUnderIt(t *testing.T) {
	t.Parallel()
	// A capsule on a slope needs this much between that and a ceiling like it.
	needs := func(grade float64) float64 { return 1 + 0.8*math.Hypot(1, grade) }
	const rise, tread, count = 0.18, 0.28, 30
	soffit := profile(-tread, 0, (count-1)*tread, count*rise) // through the nosings
	flight := stairs(count, rise, tread)
	cases := map[string]mesh{
		"stairwell":       join(flight, lifted(soffit, 2)),
		"tight stairwell": join(flight, lifted(soffit, needs(rise/tread)+0.02)),
		"stepped ceiling": join(flight, lifted(flight, needs(rise/tread)+rise+0.02)),
		"ramp":            join(ramp(30), lifted(ramp(30), 2)),
		"tight ramp":      join(ramp(44), lifted(ramp(44), needs(math.Tan(geom.Radians(44)))+0.02)),
	}
	rates := []int{20, 60}
	if sweep.Full() {
		rates = []int{10, 20, 30, 60, 128}
	}
	for name, m := range cases {
		l := m.bake(t)
		for _, hz := range rates {
			for _, heading := range []float64{0, 35} {
				for _, buttons := range []move.Buttons{0, move.Run} {
					a := newActor(t, l, hz, at(-2, 0, 0), noInertia)
					up, down := toward(heading, buttons), toward(heading+180, buttons)
					t.Run(name, func(t *testing.T) {
						for a.Pos.X < 22 {
							a.hold(up, 0, a.glides(t, up))
						}
						for a.Pos.X > -2 {
							a.hold(down, 0, a.glides(t, down))
						}
					})
				}
			}
		}
	}
}

func TestACeilingThatIsTooLowStillStopsADescent(t *testing.T) {
	t.Parallel()
	l := join(ramp(30), lifted(profile(0, 0, 20, 13), 1)).bake(t)
	atEachRate(t, func(t *testing.T, hz int) {
		a := newActor(t, l, hz, at(19, 19*math.Tan(geom.Radians(30)), 0))
		a.hold(toward(180, move.Run), 2)
		stopped := a.Pos
		a.hold(toward(180, move.Run), 0.5)
		if !near(stopped.X, 12.9, 0.2) || a.Pos.Sub(stopped).Len() > 0.002 || !a.Grounded || newReference(l).sunk(a.State) > 0.002 {
			t.Errorf("it stopped at %v, and then was %+v", stopped, a.State)
		}
	})
}
