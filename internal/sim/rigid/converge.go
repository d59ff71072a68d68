package rigid

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// effort is how hard an island is solved. It depends on nothing but the island.
type effort struct {
	// tolerance is the change in speed, in one iteration, below which the island has converged.
	tolerance float64
	// rounds is the most iterations.
	rounds int
}

// effortFor spends most where an error would show: in what is nearly still, and where heavy bodies meet light ones.
// A small island is cheap, and is solved well whatever it is doing.
func effortFor(constraints []constraint) effort {
	const (
		small                             = 12 // constraints
		busySpeed                         = 0.4
		busyRounds, calmRounds, maxRounds = 2, 4, 50
	)
	if len(constraints) == 0 {
		return effort{}
	}
	sum, ratio := 0.0, 1.0
	for i := range constraints {
		c := &constraints[i]
		sum += c.commotion
		if c.a.awake && c.b.awake && c.b.body != nil {
			a, b := c.a.inverseMass.X, c.b.inverseMass.X
			ratio = convex.Max(ratio, convex.Max(a, b)/convex.Min(a, b))
		}
	}
	speed := convex.Min(math.Sqrt(sum/float64(len(constraints))), 2)
	rounds := calmRounds
	if speed > busySpeed {
		rounds = busyRounds
	}
	count := float64(len(constraints))
	crowd := convex.Clamp(count/small-1, 0, 1)
	// These many more solves of a constraint are shared out among them.
	spare := geom.Lerp(400, 100, crowd) * math.Sqrt(convex.Min(ratio, 400))
	return effort{geom.Lerp(0.001, 0.002+float64(0.02*speed), crowd), min(rounds+int(spare/count), maxRounds)}
}

// converge iterates until little changes, and returns by how much it missed the tolerance.
// Each iteration goes on in the direction of the last for as long as that helps, as in Nesterov's method.
func (is *island) converge() (miss float64) {
	before, run := math.MaxFloat64, 0.0
	for round := 1; round <= is.rounds; round++ {
		worst, total := 0.0, 0.0
		for i := range is.constraints {
			change := is.constraints[i].solve()
			worst, total = convex.Max(worst, change), total+change
		}
		miss = math.Sqrt(worst) - is.tolerance
		if miss <= 0 {
			return 0
		}
		if total > before {
			run = 0
		}
		// No iteration may be left with a guess, and a share of 0 only prepares for the next.
		if left := is.rounds - round; left > 1 || left == 1 && run > 0 {
			is.extrapolate(run / (run + 2))
		}
		before, run = total, run+1
	}
	return miss
}

// extrapolate adds a share of the last iteration's change.
func (is *island) extrapolate(share float64) {
	for i := range is.members {
		m := &is.members[i]
		linear, angular := m.solved.linear, m.solved.angular
		m.solved.linear, m.solved.angular = linear.Lerp(m.last.linear, -share), angular.Lerp(m.last.angular, -share)
		m.last.linear, m.last.angular = linear, angular
	}
	for i := range is.constraints {
		now, last := &is.constraints[i].impulse, &is.constraints[i].last
		p, q := &now.points, &last.points
		p[0], q[0] = geom.Lerp(p[0], q[0], -share), p[0]
		p[1], q[1] = geom.Lerp(p[1], q[1], -share), p[1]
		p[2], q[2] = geom.Lerp(p[2], q[2], -share), p[2]
		p[3], q[3] = geom.Lerp(p[3], q[3], -share), p[3]
		now.rub, last.rub = now.rub.Lerp(last.rub, -share), now.rub
	}
}
