package vision

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/occlusion"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// outline is the part of a character that sees or is seen, around its feet.
type outline struct {
	radius, bottom, top float64
}

// forecast works out whereabouts.
type forecast struct {
	scenery     *scenery
	stunts      *repertoire
	cameraReach float64
	ticksToNews func(*authority.Player) int64

	// These are about the character in hand.
	to      *whereabouts
	params  *move.Params
	outline outline
	player  int64
	// riding is how many seconds ahead it may be drawn with a platform.
	riding float64
	lost   bool

	floors []occlusion.Floor // scratch space
}

// start begins on a character. The player is the one whose own walls do not count.
func (f *forecast) start(to *whereabouts, p *move.Params, o outline, player int64) {
	f.to, f.params, f.outline, f.player = to, p, o, player
	to.zones, f.lost, f.riding = to.zones[:0], f.stunts.free.anywhere, 0
}

// finish adds the exits that can be taken from any place, and works out the loose fits for some velocity.
func (f *forecast) finish(seconds float64, vel geom.Vec3) {
	for _, exit := range f.stunts.free.exits {
		f.addExit(exit, 1, seconds)
	}
	if f.lost {
		f.to.zones = f.to.zones[:0]
		return
	}
	fits := &f.to.zones[0].fits
	for i := tight + 1; i < len(fits); i++ {
		c, ahead, spare := fits[tight].Cylinder, vel.Scale(slacks[i]), 0.1+slacks[i]
		way := ahead.Ground().Scale(0.5).Limit(2)
		c.Centre, c.Radius = c.Centre.Add(way), c.Radius+way.Len()+spare
		c.Bottom, c.Top = c.Bottom+min(ahead.Y, 0)-spare, c.Top+max(ahead.Y, 0)+float64(spare/8)
		fits[i].Cylinder, fits[i].filled = c, false
	}
}

func (f *forecast) addExit(at geom.Vec3, spread, seconds float64) {
	stage, body := &f.scenery.w.Stage, standingAt(at)
	f.add(&body, travelOf(stage.Rules, f.params, &body, stage.Hz, seconds).plus(travel{spread, spread, spread}), seconds, false)
}

// add adds the zone of a body that can travel so far by itself in some seconds, and perhaps those beyond the portals in its reach.
func (f *forecast) add(b *world.Body, t travel, seconds float64, portals bool) {
	const furthest = 1000 // metres
	p, stunt := f.params, f.stunts.anyTime(seconds)
	t.out += stunt.out
	if !(t.out+t.up+t.down < furthest) {
		f.lost = true
		return
	}
	t = f.climb(b, f.ride(b.Pos, t, seconds), seconds)
	t.up, t.down = t.up+stunt.up, t.down+stunt.down

	// Zones are reused, for the memory of their reaches.
	index := len(f.to.zones)
	f.to.zones = slices.Grow(f.to.zones, 1)[:index+1]
	feet := around(b.Pos, t, outline{p.Radius, 0, p.Height})
	for _, fixture := range f.stunts.fixtures {
		if !feet.Meets(&fixture.box) {
			continue
		}
		gap := max(fixture.box.Clamp(b.Pos).Sub(b.Pos).Ground().Len()-p.Radius, 0)
		left := float64(seconds * (1 - gap/(t.out+0.01)))
		extra := fixture.within(left)
		t = travel{t.out + extra.out, max(t.up, min(t.up, fixture.box.Max.Y-b.Pos.Y)+extra.up), t.down + extra.down}
		f.lost = f.lost || fixture.anywhere
		for i := 0; portals && i < len(fixture.exits); i++ {
			f.addExit(fixture.exits[i], fixture.box.Size().Len()/2, left)
		}
	}

	z, height := &f.to.zones[index], p.Height
	if b.Crouched {
		height = p.CrouchHeight
	}
	z.starts = [2]geom.Vec3{b.Pos.Add(geom.Vec3{Y: height - p.Radius}), b.Pos.Add(geom.Vec3{Y: max(f.outline.bottom, p.Radius)})}
	z.mover = occlusion.Mover{Player: f.player, Small: p.Radius < occlusion.LeastRadius, Starts: z.starts[:]}
	if f.stunts.free.throughWalls {
		z.mover.Starts = nil
	}
	z.fits[tight].Cylinder, z.fits[tight].filled = around(b.Pos, t, f.outline), false
}

func around(feet geom.Vec3, t travel, o outline) occlusion.Cylinder {
	return occlusion.Cylinder{Centre: feet.Ground(), Radius: t.out + o.radius, Bottom: feet.Y - t.down + o.bottom, Top: feet.Y + t.up + o.top}
}

// ride adds what the platforms and conveyors in reach could do. It leaves their heights in floors.
func (f *forecast) ride(feet geom.Vec3, t travel, seconds float64) travel {
	s, p := f.scenery, f.params
	f.floors = f.floors[:0]
	if s.view.LevelOnly() {
		return t
	}
	var most travel
	near := around(feet, t, outline{p.Radius, -p.SnapDistance, p.Height + rise(p.JumpSpeed, p.Gravity, seconds)})
	solids, ticks := s.view.Near(near.Box()), int64(max(seconds, f.riding)*float64(s.w.Stage.Hz))+1
	for i := range solids {
		solid := &solids[i]
		if !near.Meets(&solid.Reach) {
			continue
		}
		carried := within(solid.Rotate(solid.Surface.Conveyor).Scale(seconds))
		if s.moves(solid) {
			bounds := solid.Shape.Bounds()
			box, local := solid.WorldBox(bounds), bounds.Clamp(solid.Local(feet))
			for _, later := range [...]int64{ticks / 4, ticks / 2, ticks * 3 / 4, ticks} {
				then := s.w.Stage.Solids.FrameAt(solid, s.w.Tick+later)
				box, carried = box.Union(then.WorldBox(bounds)), carried.or(within(then.World(local).Sub(solid.World(local))))
			}
			if !near.Meets(&box) {
				continue
			}
			f.floors = append(f.floors, occlusion.Floor{Box: box})
		}
		most = most.or(carried)
	}
	return t.plus(most)
}

// climb adds what floors and jumps could do.
func (f *forecast) climb(b *world.Body, t travel, seconds float64) travel {
	const steepest = 2 // of stairs, as a gradient
	p, y := f.params, b.Pos.Y
	jump := func(seconds float64) float64 { return rise(p.JumpSpeed, p.Gravity, seconds) }
	hop := t.up
	if b.Grounded || b.Jumping.Coyote > 0 || b.Attached {
		hop += jump(seconds)
	} else {
		t.up += jump(seconds / 3) // it may land on a body, or on someone
	}
	slope := float64(t.out*max(steepest, geom.Tan(p.MaxSlope))) + p.StepHeight
	near := around(b.Pos, travel{t.out, hop + slope, max(t.down, slope)}, outline{radius: p.Radius})
	var known bool
	f.floors, known = f.scenery.Floors(f.floors, &near)
	if !known || geom.Cos(p.MaxSlope) < occlusion.FloorCosine {
		return travel{t.out, near.Top - y + jump(seconds), y - near.Bottom}
	}
	if f.stunts.builds && f.player != 0 {
		f.floors = append(f.floors, occlusion.Floor{Box: geom.BoxAt(b.Pos).Include(b.Pos.Add(geom.Vec3{Y: t.out}))}) // a ramp that the room has yet to hear of
	}
	// It can walk up and then jump, or land on something and have less time for both.
	walked, hopped := min(f.highest(y), near.Top), min(f.highest(y+hop), near.Top)
	lowest := max(f.lowest(y-t.down), near.Bottom)
	up := max(t.up, hop, walked+jump(seconds)-y, hopped+jump(seconds/3)-y)

	// A jump keeps the speed at which it was going uphill, which in a dash is great.
	dash := (f.stunts.anyTime(interval).out - f.stunts.anyTime(0).out) / interval
	speed := max(topSpeed(p, b)+dash, b.Vel.Ground().Len())
	for i := range f.floors {
		if floor := &f.floors[i]; floor.Gradient > 0 && speed > 0 && floor.Min.Y <= walked && floor.Max.Y >= lowest {
			gap := max(floor.Clamp(b.Pos).Sub(b.Pos).Ground().Len()-p.Radius, 0)
			up = max(up, geom.Clamp(floor.Min.Y-y, 0, float64(gap*floor.Gradient))+rise(p.JumpSpeed+float64(speed*floor.Gradient), p.Gravity, max(seconds-gap/speed, 0)))
		}
	}
	return travel{t.out, up, max(t.down, y-lowest)}
}

// highest returns the top of the floors that can be walked up to from a height or below it.
func (f *forecast) highest(from float64) float64 {
	top := math.Inf(-1)
	for again := true; again; {
		again = false
		for _, floor := range f.floors {
			if floor.Max.Y > top && floor.Min.Y <= max(from, top)+f.params.StepHeight {
				top, again = floor.Max.Y, true
			}
		}
	}
	return top
}

// lowest returns the bottom of the floors that can be walked down to from a height or above it.
func (f *forecast) lowest(from float64) float64 {
	bottom := math.Inf(1)
	for again := true; again; {
		again = false
		for _, floor := range f.floors {
			if floor.Min.Y < bottom && floor.Max.Y >= min(from, bottom-f.params.SnapDistance) {
				bottom, again = floor.Min.Y, true
			}
		}
	}
	return bottom
}
