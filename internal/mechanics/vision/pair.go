package vision

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/occlusion"
)

// A character that was shown is not looked at again for a while. That is longer if it was in plain sight.
const inDoubtFor, inSightFor = 250 * time.Millisecond, 500 * time.Millisecond

// rayWork is the cost of a ray, as in occlusion.Space.Work.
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
	// tightUntil is the tick before which a loose fit is not worth another try.
	tightUntil int64
}

// judge gives verdicts.
type judge struct {
	scenery     *scenery
	forecast    forecast
	cameraReach float64
}

// review brings a verdict up to date.
func (j *judge) review(viewer *figure, p *pair) {
	w, subject := j.scenery.w, p.subject
	if !p.hidden && w.Tick < p.until {
		return
	}
	eye, seen := viewer.lookFrom(&j.forecast, j.cameraReach), subject.drawnAt(&j.forecast)
	single := len(eye.zones) == 1 && len(seen.zones) == 1
	if p.hidden && single && p.opened == j.scenery.opened && len(viewer.trail) > 1 && len(subject.trail) > 1 &&
		p.eye.Holds(&eye.zones[0].fits[tight].Cylinder) && p.seen.Holds(&seen.zones[0].fits[tight].Cylinder) {
		return
	}
	if p.hidden = false; j.scenery.Work <= 0 || len(eye.zones) == 0 || len(seen.zones) == 0 {
		return
	}

	j.scenery.Work -= rayWork
	hit, blocked := j.scenery.view.Ray(eye.zones[0].starts[0], seen.zones[0].starts[0])
	if !blocked {
		p.until = w.Tick + w.Ticks(inSightFor) - (viewer.ID+subject.ID)%w.Ticks(inDoubtFor) // so that reviews do not all come at once
		return
	}
	which := loose
	if !single || w.Tick < p.tightUntil || !j.separated(viewer, eye, seen, loose, hit.Fraction > 0.5) {
		if which = tight; w.Tick >= p.tightUntil {
			p.tightUntil = w.Tick + w.Ticks(inSightFor)
		}
		if !j.separated(viewer, eye, seen, tight, hit.Fraction > 0.5) {
			p.until = w.Tick + w.Ticks(inDoubtFor)
			return
		}
	}
	p.hidden, p.opened, p.eye, p.seen = true, j.scenery.opened, eye.zones[0].fits[which].Cylinder, seen.zones[0].fits[which].Cylinder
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
	eye := viewer.lookFrom(&j.forecast, j.cameraReach)
	z := &scratch.zones[0]
	z.starts[0], z.mover = centre, occlusion.Mover{Player: viewer.ID, Small: true, Starts: z.starts[:1]}
	z.fits[tight].Cylinder, z.fits[tight].filled = around(centre, travel{}, outline{radius, -radius, radius}), false
	return len(eye.zones) == 0 || !j.separated(viewer, eye, scratch, tight, true)
}
