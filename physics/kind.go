package physics

import (
	"errors"
	"fmt"
	"iter"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Kind is a sort of body: a shape, its numbers, and the game's code for it. Declare all of it before the game starts.
type Kind struct {
	game *gait.Game
	decl *bodies.Kind
}

// NewKind declares a kind. What is wrong with it is reported by [gait.Game.Err].
func NewKind(g *gait.Game, name string, shape Shape, options ...Option) *Kind {
	k := &Kind{g, &bodies.Kind{Name: name, Spec: bodies.DefaultSpec}}
	var err error
	k.decl.Shape, err = rigid.NewShape(shape.form())
	if err = errors.Join(err, applyOptions(&k.decl.Spec, options)); err != nil {
		k.fault(err)
		return k
	}
	numbered := true
	declare(g, k.what(), func(r *world.Rules, d *bodies.Declared) { numbered = d.Add(r, k.decl) })
	if !numbered {
		k.fault(errors.New("its name has the same hash as another kind's: rename one"))
	}
	return k
}

func (k *Kind) what() string    { return fmt.Sprintf("body %q", k.decl.Name) }
func (k *Kind) fault(err error) { rulesOf(k.game).Fault(k.what(), err) }

// declare makes a change that takes one of the game's functions.
func (k *Kind) declare(missing bool, change func(*world.Rules)) {
	if missing {
		k.fault(errors.New("its function is nil"))
		return
	}
	declare(k.game, k.what(), func(r *world.Rules, _ *bodies.Declared) { change(r) })
}

// has goes by the number, as a room may have been given another copy of the same game.
func (k *Kind) has(b *bodies.Body) bool {
	return b != nil && b.Kind != nil && b.Spec.Kind == k.decl.Spec.Kind
}

// Name returns the kind's name.
func (k *Kind) Name() string { return k.decl.Name }

// Seats gives the kind places for riders' feet, in the body's frame, where +Z is ahead. The first is the driver's.
func (k *Kind) Seats(places ...geom.Vec3) {
	if len(places) > MaxSeats {
		k.fault(fmt.Errorf("it has %d seats, and %d is the most", len(places), MaxSeats))
		return
	}
	for i, place := range places {
		if k.decl.Shape != nil && !(place.Len() <= k.decl.Shape.Radius()+1) {
			k.fault(fmt.Errorf("seat %d is at %v, which is not on its shape", i, place))
		}
	}
	k.declare(false, func(*world.Rules) { k.decl.Seats = append([]geom.Vec3(nil), places...) })
}

// OnSpawn adds a hook that runs on the room for each new body of the kind, a thrown one too.
func (k *Kind) OnSpawn(run func(r *gait.Room, b Body)) {
	k.declare(run == nil, func(*world.Rules) { k.decl.OnSpawn = append(k.decl.OnSpawn, hook(run)) })
}

// OnFall adds a hook that runs when one has fallen out of the level. Unless a hook teleports it back, it is despawned.
func (k *Kind) OnFall(run func(r *gait.Room, b Body)) {
	k.declare(run == nil, func(*world.Rules) { k.decl.OnFall = append(k.decl.OnFall, hook(run)) })
}

func hook(run func(*gait.Room, Body)) func(*world.Room, int64) {
	return func(r *world.Room, id int64) { run((*gait.Room)(r), Body{bodies.InRoom{Room: r}, id}) }
}

// Spawn makes a body of the kind. The options replace the kind's, for this one.
func (k *Kind) Spawn(r *gait.Room, at State, options ...Option) (Body, error) {
	b, err := spawn(r, k.decl.Spec, at, options)
	if err != nil {
		err = fmt.Errorf("%s: %w", k.what(), err)
	}
	return b, err
}

// Spawn makes a sphere, a capsule or a box of no kind, in a game that has the plugin [Use].
func Spawn(r *gait.Room, shape Shape, at State, options ...Option) (Body, error) {
	b, err := spawn(r, bodies.DefaultSpec, at, append([]Option{Shaped(shape)}, options...))
	if err != nil {
		err = fmt.Errorf("no body was made: %w", err)
	}
	return b, err
}

func spawn(r *gait.Room, spec bodies.Spec, at State, options []Option) (Body, error) {
	access, declared := accessOf(r)
	if declared == nil {
		return Body{}, errors.New("the game has no bodies: give it the plugin physics.Use")
	}
	if err := errors.Join(applyOptions(&spec, options), at.check()); err != nil {
		return Body{}, err
	}
	b, err := declared.New(hostOf(r).Stage(), spec, at.exact())
	if err != nil {
		return Body{}, err
	}
	id, err := access.Spawn(b)
	if err != nil {
		return Body{}, err
	}
	return Body{access, id}, nil
}

func hostOf(r *gait.Room) world.Host { return *world.Open((*world.Room)(r)) }

// accessOf returns the way to a room's bodies, and their declarations, which are nil if the game has none.
func accessOf(r *gait.Room) (bodies.InRoom, *bodies.Declared) {
	return bodies.InRoom{Room: (*world.Room)(r)}, world.Find[bodies.Declared](hostOf(r).Stage().Rules)
}

// Find returns the body that an entity is.
func Find(r *gait.Room, e gait.Entity) (Body, bool) {
	if access, declared := accessOf(r); declared != nil && access.Read(int64(e)) != nil {
		return Body{access, int64(e)}, true
	}
	return Body{}, false
}

// All yields a room's bodies, in order.
func All(r *gait.Room) iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for e := range r.Entities() {
			if b, ok := Find(r, e); ok && !yield(b) {
				return
			}
		}
	}
}

// All yields a room's bodies of the kind, in order.
func (k *Kind) All(r *gait.Room) iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for b := range All(r) {
			if b.Is(k) && !yield(b) {
				return
			}
		}
	}
}
