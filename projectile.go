package gait

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/rewind"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Ballistics describes a projectile. The zero value is a usable rocket.
type Ballistics struct {
	// Speed is in metres a second; 25 if zero. Gravity pulls it down.
	Speed, Gravity float64
	// Lifetime is when it ends if it has hit nothing; 3 s if zero. It may be up to four cooldowns.
	Lifetime time.Duration
	// Cooldown is the least time between launches; 800 ms if zero.
	Cooldown time.Duration
	// These are as in [Weapon].
	AimWithin float64
	Handling  *Handling
	Spend     func(*Step) bool
	// Earshot is how the end of a hidden shooter's projectile is heard by those who cannot see it.
	Earshot Earshot
	// OnHit, if set, runs on the room where each one ends. The hit's Entity is 0 unless that is on a character or
	// a body, and its Point is just clear of a wall or a body, so that a blast can start there.
	OnHit func(r *Room, shooter Entity, hit Hit)
}

// Flight is a projectile in flight, as it is to be drawn. By and Launched name it for all its flight.
type Flight struct {
	By Entity
	// Launched is less than 0, and no tick, for another player's in a room that hides characters behind walls.
	Launched Tick
	// Entity is the room's prop. The player's own has none until the room's has been seen.
	Entity        Entity
	Pos, Velocity geom.Vec3
}

// Projectile is a weapon whose shots take time. The room flies each as a prop, through its own present.
//
// The shooter sees one leave at once. That is ahead of the time at which it draws all else, so
// its own flies at two thirds of the speed until it has merged with the room's.
//
// It is a predicted command and an effect with the weapon's name, and three traits whose names start with that.
type Projectile struct {
	ballistics Ballistics
	fire       *PredictedCommand[Aim, None]
	impacts    *Effect[Hit]
	// A shooter has its latest launches, and for each the tick at which it ended. A prop has its flight.
	launches *PredictedTrait[launches]
	endings  *Trait[endings]
	flights  *Trait[flight]
}

// mostInFlight is how many projectiles one shooter can have in the air.
const mostInFlight = 4

type (
	launch struct {
		// Tick is 0 for none, as no step has that.
		Tick       Tick
		From       geom.Vec3 `gait:"-1e7..1e7,step=1/256"`
		Yaw, Pitch float64   `gait:"angle=65536"`
	}
	launches struct {
		Latest [mostInFlight]launch
		Next   uint8 `gait:"0..3"`
	}
	// endings has, for each of launches.Latest, the low bits of its tick and how many ticks it flew.
	endings struct{ Launched, Flew [mostInFlight]uint16 }
	flight  struct {
		By     Entity
		Place  uint8 `gait:"0..3"`
		Launch launch
	}
)

// NewProjectile declares a projectile weapon. It needs no other game code.
func NewProjectile(g *Game, name string, b Ballistics) *Projectile {
	b.Speed, b.Lifetime, b.Cooldown = cmp.Or(b.Speed, 25), cmp.Or(b.Lifetime, 3*time.Second), cmp.Or(b.Cooldown, 800*time.Millisecond)
	if !(b.Speed > 0 && b.Speed <= 1000) || !geom.Finite(b.Gravity) || b.Lifetime < 0 || b.Lifetime > min(mostInFlight*b.Cooldown, time.Minute) {
		g.rules().Fault(fmt.Sprintf("projectile %q", name), errors.New("its speed must be above 0 and at most 1,000, its gravity finite, and its lifetime at most four cooldowns and a minute"))
	}
	checkEarshot(g.rules(), fmt.Sprintf("projectile %q", name), b.Earshot.settled())
	firing := firing{b.Spend, b.AimWithin, b.Handling}
	p := &Projectile{
		ballistics: b,
		fire:       newFireCommand[None](g, name, firing, b.Cooldown, 0),
		impacts:    &Effect[Hit]{newEvent[Hit](g, &world.Event{Name: name, Lifetime: effectLifetime, Effect: true, Private: true})},
		launches:   NewPredictedTrait(g, name+"-launches", launches{}, OwnerOnly()),
		endings:    NewTrait(g, name+"-endings", endings{}, OwnerOnly(), OnCharacters()),
		flights:    NewTrait(g, name+"-flight", flight{}),
	}
	p.fire.decl.FromEye = true
	p.fire.Handle(func(s *Step, aim Aim) error {
		// Only the call can say where a parent has taken the character, and it does not if it was aimed before the attachment.
		if step := s.open(); step.Body.Attached && !step.Call.Claim.HasEye(&step.Body) {
			return CannotFire
		}
		way, fired := firing.fire(s, aim)
		if !fired {
			return CannotFire
		}
		own := p.launches.Edit(s)
		own.Latest[own.Next], own.Next = launch{s.Now(), s.Eye(), way.Yaw, way.Pitch}, (own.Next+1)%mostInFlight
		return nil
	})
	p.fire.Outcome(p.spawn)
	g.EachTick(AfterSteps, name, p.advance)
	g.OnLevel(p.endAll)
	g.rules().Declare(name, func() {
		r := g.rules()
		r.Drawables, r.Missiles = append(r.Drawables, p.drawable(name)), append(r.Missiles, p.missile())
	})
	return p
}

// Fire launches one from the player's eye.
func (p *Projectile) Fire(v *View, aim Aim) *Pending[None] { return p.fire.Send(v, aim) }

// Listen calls f where each one ends, for all who see it.
func (p *Projectile) Listen(v *View, f func(Hit)) {
	p.impacts.Listen(v, func(_ Entity, hit Hit) { f(hit) })
}

// at returns where a launch has got to after so many seconds, and its velocity.
func (p *Projectile) at(l *launch, seconds float64) (pos, velocity geom.Vec3) {
	start, fall := geom.Look(l.Yaw, l.Pitch).Scale(p.ballistics.Speed), geom.Vec3{Y: -float64(p.ballistics.Gravity * seconds)}
	return l.From.Add(start.Add(fall.Scale(0.5)).Scale(seconds)), start.Add(fall)
}

func (p *Projectile) spawn(r *Room, c Call[Aim]) (none None) {
	own, _ := p.launches.Get(r, c.From)
	f := flight{By: c.From, Place: (own.Next + mostInFlight - 1) % mostInFlight}
	f.Launch = own.Latest[f.Place]
	if shot := c.call.Shot; shot.SecretSpread > 0 {
		way := p.ballistics.Handling.way(r, shot)
		f.Launch.Yaw, f.Launch.Pitch = way.Yaw, way.Pitch
	}
	e, err := r.Spawn()
	if err != nil {
		r.host().Warn("a projectile was dropped: " + err.Error())
		p.end(r, &f, 0)
		return none
	}
	r.SetPose(e, Pose{Pos: f.Launch.From, Yaw: f.Launch.Yaw, Pitch: f.Launch.Pitch})
	_ = p.flights.Set(r, e, f) // it is the entity's only trait
	return none
}

func (p *Projectile) end(r *Room, f *flight, flew Tick) {
	p.endings.Edit(r, f.By, func(e *endings) { e.Launched[f.Place], e.Flew[f.Place] = uint16(f.Launch.Tick), uint16(flew) })
}

// endAll tells the shooters of a change of level, which has taken the props away.
func (p *Projectile) endAll(r *Room) {
	for shooter, own := range p.launches.All(r) {
		for place, l := range own.Latest {
			p.end(r, &flight{By: shooter, Place: uint8(place), Launch: l}, 0)
		}
	}
}

// advance moves each projectile to where it should be by now. Its first move is longer if the shooter's steps are behind the room.
func (p *Projectile) advance(r *Room) {
	const clearance = 0.05
	for e, f := range p.flights.All(r) {
		pose, _ := r.Pose(e)
		age := min(r.Now()-f.Launch.Tick, r.Ticks(p.ballistics.Lifetime))
		to, velocity := p.at(&f.Launch, float64(age)/float64(r.host().Stage().Hz))
		way := to.Sub(pose.Pos)
		hit, struck := sightOf(rewind.InFlight(r.context(), int64(f.By))).Ray(pose.Pos, way, way.Len())
		if !struck && age < r.Ticks(p.ballistics.Lifetime) {
			r.SetPose(e, Pose{Pos: to, Yaw: velocity.Ground().Yaw(), Pitch: geom.Atan2(velocity.Y, velocity.Ground().Len())})
			continue
		}
		if !struck {
			hit.Point = to
		} else if victim, _ := r.Pose(hit.Entity); hit.Entity == 0 || victim.Kind == Body {
			hit.Point = hit.Point.Sub(way.Unit().Scale(min(clearance, hit.Distance)))
		}
		hit.Distance = hit.Point.Sub(f.Launch.From).Len()
		p.announce(r, e, f.By, hit)
		p.end(r, &f, age)
		r.Despawn(e)
		if p.ballistics.OnHit != nil {
			p.ballistics.OnHit(r, f.By, hit)
		}
	}
}
