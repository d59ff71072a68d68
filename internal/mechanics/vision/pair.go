package vision

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/occlusion"
)

// A character that was shown is not looked at again for a while. That is longer if it was in plain sight.
const inDoubtFor, inSightFor = 250 * time.Millisecond, 500 * time.Millisecond

// rayWork is the cost of a ray, as in occlusion.Space.Spend.
const rayWork = 60

// pair is one viewer's verdict on one character.
type pair struct {
	subject *figure
	hidden  bool
	// until is the tick up to which a verdict of shown stands.
	until int64

	// A verdict of hidden stands while each stays in the cylinder for which it was proved, and no wall has gone.
	eye, seen occlusion.Cylinder
	opened    int
	// fit is the one that was proved. A looser one is not worth a try before a tick.
	fit      int
	loosenAt int64
	// backwards says that what hides the character is nearer to it than to the viewer.
	backwards bool
}

// judge gives verdicts.
type judge struct {
	scenery  *scenery
	forecast forecast
}

// review brings a verdict up to date.
func (j *judge) review(viewer *figure, p *pair) {
	if viewer.cut || p.subject.cut {
		*p = pair{subject: p.subject}
	}
	w := j.scenery.w
	if !p.hidden && w.Tick < p.until {
		return
	}
	eye, seen := viewer.lookFrom(&j.forecast), p.subject.drawnAt(&j.forecast)
	single := len(eye.zones) == 1 && len(seen.zones) == 1
	switch {
	case p.hidden && single && p.opened == j.scenery.opened && p.eye.Holds(&eye.zones[0].fits[tight].Cylinder) && p.seen.Holds(&seen.zones[0].fits[tight].Cylinder):
		return
	case !j.scenery.Spend(0) || len(eye.zones) == 0 || len(seen.zones) == 0:
		p.hidden = false
		return
	case !p.hidden && j.inPlainSight(p, eye, seen):
		p.until = w.Tick + w.Ticks(inSightFor) - (viewer.ID+p.subject.ID)%w.Ticks(inDoubtFor) // so that reviews do not all come at once
		return
	case !p.hidden || !single:
		p.fit = tight
	case w.Tick >= p.loosenAt:
		p.fit = min(p.fit+1, len(slacks)-1)
	}
	for ; !j.separated(viewer, eye, seen, p.fit, p.backwards); p.fit-- {
		p.loosenAt = w.Tick + w.Ticks(inSightFor)
		if p.fit == tight {
			p.hidden, p.until = false, w.Tick+w.Ticks(inDoubtFor)
			return
		}
	}
	p.hidden, p.opened, p.eye, p.seen = true, j.scenery.opened, eye.zones[0].fits[p.fit].Cylinder, seen.zones[0].fits[p.fit].Cylinder
}

// inPlainSight spares most searches that would find a way.
func (j *judge) inPlainSight(p *pair, eye, seen *whereabouts) bool {
	j.scenery.Spend(rayWork)
	hit, blocked := j.scenery.view.Ray(eye.zones[0].starts[0], seen.zones[0].starts[0])
	p.backwards = hit.Fraction > 0.5
	return !blocked
}

// separated reports whether no zone of one can be seen from any of the other's. The search may as well go backwards.
func (j *judge) separated(viewer *figure, eye, seen *whereabouts, which int, backwards bool) bool {
	space := j.scenery.Space
	for e := range eye.zones {
		for s := range seen.zones {
			from, to := eye.zones[e].reach(space, which), seen.zones[s].reach(space, which)
			if backwards {
				from, to = to, from
			}
			if !space.Separates(from, to, viewer.ID) {
				return false
			}
		}
	}
	return true
}

// couldSee reports whether any of a ball may be in sight.
func (j *judge) couldSee(viewer *figure, centre geom.Vec3, radius float64, scratch *whereabouts) bool {
	eye := viewer.lookFrom(&j.forecast)
	z := &scratch.zones[0]
	z.mover = occlusion.Mover{} // its centre may be on a wall, and so on either side
	z.fits[tight].Cylinder, z.fits[tight].filled = around(centre, travel{}, outline{radius, -radius, radius}), false
	return len(eye.zones) == 0 || !j.separated(viewer, eye, scratch, tight, true)
}
