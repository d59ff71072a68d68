// Package scrapyard is a game for tests, in which all that can happen to bodies keeps happening.
// Its characters kick, carry, throw and ride of their own accord, so any bot or NPC can play it.
package scrapyard

import (
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// Yard is the game, and what has happened in its room.
type Yard struct {
	*gait.Game
	// Seen counts the ticks that ended with each of the [Sights].
	Seen map[string]int

	kinds map[string]*physics.Kind
}

// Sights are what a run must have had, to have tried everything.
var Sights = []string{"asleep", "bouncing", "held", "seated", "driven", "just thrown", "stacked", "on a platform"}

// Options say how a build of the game differs.
type Options struct {
	NPCs int
	// Reversed declares the kinds in the other order.
	Reversed bool
}

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// New returns the game, for [Level].
func New(o Options) *Yard {
	y := &Yard{Game: gait.NewGame("scrapyard", ""), Seen: map[string]int{}, kinds: map[string]*physics.Kind{}}
	y.declareKinds(o.Reversed)
	y.EachStep(gait.BeforeMove, "whim", y.whim)
	y.OnLevel(y.furnish)
	y.OnStart(func(r *gait.Room) {
		for i := range o.NPCs {
			_, _ = r.SpawnNPC(xyz(float64(i), 0, -1), 0)
		}
	})
	y.EachTick(gait.AfterSteps, "tend", y.tend)
	return y
}

func (y *Yard) declareKinds(reversed bool) {
	type kind struct {
		name    string
		shape   physics.Shape
		options []physics.Option
	}
	options := func(all ...physics.Option) []physics.Option { return all }
	bell := func(x float64) physics.Part { return physics.Part{Shape: physics.Sphere(0.25), Pos: xyz(x, 0, 0)} }
	all := []kind{
		{"ball", physics.Sphere(0.4), options(physics.Bounce(0.7), physics.Damping(0.3, 1))},
		{"crate", physics.Box(0.7, 0.7, 0.7), options(physics.Mass(8))},
		{"log", physics.Capsule(0.2, 1.3), options(physics.Mass(5), physics.Damping(0, 2))},
		{"rock", physics.Hull(xyz(0, 0.5, 0), xyz(0.4, -0.2, 0.1), xyz(-0.3, -0.2, 0.4), xyz(-0.2, -0.2, -0.4), xyz(0.3, 0.1, -0.3)), options(physics.Mass(12))},
		{"dumbbell", physics.Compound(bell(-0.4), bell(0.4), physics.Part{Shape: physics.Box(0.8, 0.1, 0.1)}), options(physics.Mass(6), physics.Damping(0, 2))},
		{"grenade", physics.Sphere(0.1), options(physics.Bounce(0.5))},
		{"kart", physics.Box(1.3, 0.4, 2.1), options(physics.Mass(150))},
		{"fan", physics.Box(2, 3, 2), options(physics.Sensor())},
	}
	if reversed {
		slices.Reverse(all)
	}
	for _, k := range all {
		made := physics.NewKind(y.Game, k.name, k.shape, k.options...)
		made.OnFall(func(_ *gait.Room, b physics.Body) { _ = b.Teleport(physics.State{Pos: xyz(0, 4, 0)}) })
		y.kinds[k.name] = made
	}
	y.kinds["kart"].Seats(xyz(0, 0.2, 0.4), xyz(0, 0.2, -0.5))
	y.kinds["kart"].Vehicle(physics.DefaultVehicle())
	y.kinds["grenade"].Forces(func(f physics.Forces) { f.Push(geom.Heading(float64(f.Now()) / 9).AtHeight(0)) })
	y.kinds["fan"].OnContact(func(r *gait.Room, c physics.Contact) {
		b, _ := physics.Find(r, c.Other)
		b.Impulse(xyz(0, 6, 0).Scale(min(b.Mass(), 20)))
	})
}

func (y *Yard) furnish(r *gait.Room) {
	put := func(kind string, places ...geom.Vec3) {
		for _, pos := range places {
			_, _ = y.kinds[kind].Spawn(r, physics.State{Pos: pos}) // the sights would miss it
		}
	}
	put("ball", xyz(1, 3, 2))
	put("crate", xyz(-3, 0.35, 3), xyz(-3, 1.05, 3), xyz(-2.9, 1.75, 3), xyz(4, 0.6, 4), xyz(-4, 0.6, -4))
	put("log", xyz(3, 2, -4))
	put("rock", xyz(4.2, 2, -3))
	put("dumbbell", xyz(-1, 1, -3))
	put("kart", xyz(1.5, 0.5, 0.5))
	put("fan", xyz(0, 1.5, 4))
}

// whim has a character do something to the bodies near it, now and then.
func (y *Yard) whim(s *gait.Step) {
	roll := s.Random().IntN(400)
	if roll > 8 {
		return
	}
	held, holds := physics.Held(s)
	ridden, rides := physics.Ridden(s)
	switch near := physics.Near(s, 1.5); {
	case roll == 0:
		y.kinds["grenade"].Throw(s, physics.State{Pos: s.Eye(), Velocity: s.Facing().Scale(6).AtHeight(3)})
	case rides:
		if roll < 3 {
			ridden.Alight(s.Entity())
		}
	case holds:
		held.Release()
		held.SetVelocity(s.Facing().Scale(4).AtHeight(3), xyz(1, 2, 3))
	case len(near) == 0:
	case near[0].Board(s.Entity(), 0) || near[0].Board(s.Entity(), 1):
	case roll < 4 || !near[0].Grab(s.Entity()):
		near[0].ImpulseAt(s.Facing().Scale(4).AtHeight(3).Scale(near[0].Mass()), s.Eye())
	}
}

// tend steers the NPCs, clears old grenades away, stacks the crates again, and notes what it sees.
func (y *Yard) tend(r *gait.Room) {
	for e := range r.Entities() {
		if pose, _ := r.Pose(e); pose.Kind == gait.NPC && (int64(r.Now())+int64(e)*7)%50 == 0 {
			yaw := r.Random().Between(-3, 3)
			r.Steer(e, gait.Input{Move: geom.Heading(yaw), Yaw: yaw})
		}
	}
	stacked := 0.0
	for _, b := range slices.Collect(physics.All(r)) {
		y.note(r, b)
		if by, at := b.Thrown(); by != 0 && r.Now() > at+90 {
			r.Despawn(b.Entity())
		} else if b.Is(y.kinds["crate"]) && r.Now()%900 == 0 && stacked < 3 {
			_ = b.Teleport(physics.State{Pos: xyz(-3, float64(0.7*stacked)+0.35, 3)})
			stacked++
		}
	}
}

func (y *Yard) note(r *gait.Room, b physics.Body) {
	s := b.State()
	by, at := b.Thrown()
	for i, is := range [...]bool{
		s.Asleep && !b.Is(y.kinds["fan"]),
		b.Is(y.kinds["ball"]) && s.Velocity.Y > 1 && s.Pos.Y < 0.6,
		b.Holder() != 0,
		b.Rider(0) != 0 || b.Rider(1) != 0,
		b.Rider(0) != 0 && s.Velocity.Len() > 2,
		by != 0 && r.Now() <= at+1,
		b.Is(y.kinds["crate"]) && s.Asleep && s.Pos.Y > 1,
		s.Pos.Sub(xyz(4, 0.55, 4)).Len() < 0.5 && s.Spin.Y > 0.5,
	} {
		if is {
			y.Seen[Sights[i]]++
		}
	}
}

// Unseen returns the sights that there have not been.
func (y *Yard) Unseen() []string {
	return slices.DeleteFunc(slices.Clone(Sights), func(sight string) bool { return y.Seen[sight] > 0 })
}
