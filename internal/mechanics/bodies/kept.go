package bodies

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/world"
)

// This file lets the determinism check run predicted code again, among copies of the bodies that it could reach.

// keptScene is a scene of copies.
type keptScene struct {
	contact.Scene
	// copies has the memory of the members, and of those that it had before it was last emptied.
	copies []*keptMember
}

type keptMember struct {
	contact.Member
	body      Body
	character contact.Character
	state     world.Body
}

func (k *keptScene) empty(tick int64) { k.Tick, k.Members = tick, k.Members[:0] }

// add returns the copy of a member, which it makes unless it has one.
func (k *keptScene) add(m *contact.Member) *contact.Member {
	at, has := slices.BinarySearchFunc(k.Members, m.ID, func(m *contact.Member, id int64) int { return cmp.Compare(m.ID, id) })
	if has {
		return k.Members[at]
	}
	if len(k.copies) == len(k.Members) {
		k.copies = append(k.copies, new(keptMember))
	}
	c := k.copies[len(k.Members)]
	c.Member = *m
	if b := bodyOf(m); b != nil {
		c.body, c.Body = *b, &c.body
	} else {
		c.character, c.state = *m.Character, *m.Character.Body
		c.Character, c.character.Body = &c.character, &c.state
	}
	k.Members = slices.Insert(k.Members, at, &c.Member)
	return &c.Member
}

func reused[T any](old world.Kept) *T {
	if same, ok := any(old).(*T); ok {
		return same
	}
	return new(T)
}

func changeOf(b *Body) world.BodyChange {
	c := world.BodyChange{Entity: b.ID, Kind: b.Spec.Kind, Pos: b.Pos, Rot: b.Rot, Velocity: b.Vel, Spin: b.Spin, Holder: b.Ties.Holder.Entity}
	for seat, tie := range b.Ties.Riders {
		c.Riders[seat].Entity, c.Riders[seat].Leaving = tie.Entity, tie.Leaving
	}
	return c
}

// Changed implements world.Surroundings.
func (a *Around) Changed(to []world.BodyChange) []world.BodyChange {
	for i := range a.changes {
		to = append(to, changeOf(&a.changes[i]))
	}
	return to
}

type keptAround struct {
	scene   keptScene
	around  Around
	earlier int // changes
}

// Keep implements world.Surroundings.
func (a *Around) Keep(reuse world.Kept) world.Kept {
	k := reused[keptAround](reuse)
	k.scene.empty(a.scene.Tick)
	k.earlier, k.around = len(a.changes), Around{
		declared: a.declared, scene: &k.scene.Scene, self: k.scene.add(a.self), near: k.around.near[:0], changes: append(k.around.changes[:0], a.changes...),
	}
	for _, m := range a.near {
		k.around.near = append(k.around.near, k.scene.add(m))
	}
	return k
}

func (k *keptAround) Restore(stage *world.Stage) world.Surroundings {
	k.scene.Stage = stage
	k.around.Undo(k.earlier)
	return &k.around
}

// pusher is a body's forces as a step's one part: a [world.Pusher].
type pusher struct{ *Forces }

func (pusher) Seated() bool { return false }
func (pusher) Changes() int { return 0 }
func (pusher) Undo(int)     {}
func (p pusher) Push()      { p.run() }

func (p pusher) Changed(to []world.BodyChange) []world.BodyChange {
	return append(to, changeOf(p.Body))
}

// runWatched runs a body's forces where the stage's watcher sees them.
func (f *Forces) runWatched() {
	stage := f.scene.Stage
	if f.step == nil {
		f.step, _ = world.NewStep(stage) // its parameters have made a step already
		world.Open(f.step).Row = make([]int64, stage.Rules.Layout.Words)
	}
	s := world.Open(f.step)
	s.Entity, s.Tick, s.Around = f.Body.ID, f.scene.Tick, pusher{f}
	world.RunPart(f.step, world.Part{Kind: world.BodyForces, Name: f.Body.Kind.Name})
	f.keeping = nil
}

type keptForces struct {
	scene  keptScene
	forces Forces
	// pushed is the body that a run changes, and before what that starts from.
	pushed *Body
	before Body
}

// Keep copies the body and its riders. A ray can be of any length, so what one comes near is copied as it is cast.
func (p pusher) Keep(reuse world.Kept) world.Kept {
	k := reused[keptForces](reuse)
	k.scene.empty(p.scene.Tick)
	k.before, k.pushed, p.keeping = *p.Body, bodyOf(k.scene.add(p.scene.Find(p.Body.ID))), &k.scene
	for _, tie := range p.Body.Ties.Riders {
		if rider := p.scene.Find(tie.Entity); rider != nil {
			k.scene.add(rider)
		}
	}
	return k
}

func (k *keptForces) Restore(stage *world.Stage) world.Surroundings {
	k.scene.Stage, *k.pushed = stage, k.before
	k.forces.Body, k.forces.scene = k.pushed, &k.scene.Scene
	return pusher{&k.forces}
}
