package bodies

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// roomSide is the room's half.
type roomSide struct {
	*Declared
	w       *authority.World
	contact *contact.Room
	pass    *pass
	nodes   nodes
	// thrown is the bodies that the step in hand has made, and fallen those that it has taken out of the level.
	thrown, fallen []*Body
	// observe, if set, sees each body after each step that it is awake for.
	observe func(b *Body, tick int64)

	near []*contact.Member
	row  schema.Row
}

// StartRoom implements authority.Starter.
func (d *Declared) StartRoom(w *authority.World) authority.Mechanic {
	r := &roomSide{Declared: d, w: w, contact: authority.StateOf[contact.Room](w), row: make(schema.Row, exacts.Len())}
	r.pass = d.newPass(r.contact.Scene, r.throw)
	r.contact.Scene.Solver, r.contact.Stepped = r.pass, append(r.contact.Stepped, r.stepped)
	r.nodes.room = r
	w.On.LevelChanged.Add(r.nodes.forget)
	w.On.Furnishing.Add(r.nodes.furnish)
	w.On.Vanishing.Add(r.vanishing)
	w.On.Reshaped.Add(r.reshaped)
	w.On.Refitted.Add(func(*authority.World) {
		for _, m := range r.contact.Scene.Members {
			r.wake(m)
		}
	})
	return authority.Mechanic{
		Name: "bodies", State: r, Store: r.store,
		Edits: map[string]authority.Edit{"spawn body": new(spawnBody), "set body": new(setBody)},
	}
}

// placed is a body in a room: an [authority.Body].
type placed struct {
	*Body
	room   *roomSide
	member *contact.Member
	entity *authority.Entity
	// shown is the tick of its last snapshot, and awake says that observers last saw it awake.
	shown int64
	awake bool
}

func (p *placed) Pose() world.Pose { return poseOf(&p.State, p.Cuts) }

func (p *placed) Capture(s *snapshot.State) {
	// One that a player who is behind the room has woken goes back to that player's tick, which watchers must not.
	if !p.member.Dormant {
		s.Tick = max(p.member.Tick, p.shown)
	}
	p.shown, s.Stepped = s.Tick, s.Tick
	s.Pose, s.Exact, s.At, s.Vel, s.Spin = world.RigidPose(p.Pos, p.Rot, p.Cuts, p.Asleep()), p.Pos, p.Pos.Ground(), p.Vel, p.Spin
	s.Gravity = p.stage.Params.Gravity * p.GravityScale
}

func (p *placed) Exact() (schema.Row, int64) {
	p.Pack(p.room.row)
	return p.room.row, p.member.Tick
}

func (r *roomSide) find(id int64) *placed {
	if e := r.w.Entities.Find(id); e != nil && e.Body != nil {
		return e.Body.(*placed)
	}
	return nil
}

// now returns the tick that a body is at if it is made or woken between two steps.
func (r *roomSide) now() int64 {
	if r.w.Ticking && r.contact.Advanced != r.w.Tick {
		return r.w.Tick - 1
	}
	return r.w.Tick
}

// add makes an entity for a body.
func (r *roomSide) add(b *Body, tick int64) (*placed, error) {
	if err := (authority.Spawn{}).Apply(r.w); err != nil {
		return nil, err
	}
	e := r.w.Entities.Find(r.w.Entities.LastID)
	r.showSpec(e, &b.Spec)
	return r.place(e, b, tick), nil
}

// showSpec writes the trait that tells everyone what a body is.
func (r *roomSide) showSpec(e *authority.Entity, spec *Spec) {
	row := r.row[:specs.Len()]
	specs.Pack(spec, row)
	_ = authority.Write{Entity: e.ID, Trait: r.specTrait, Value: row}.Apply(r.w) // it is the entity's first trait, or one that it has
}

func (r *roomSide) place(e *authority.Entity, b *Body, tick int64) *placed {
	b.ID = e.ID
	p := &placed{Body: b, room: r, entity: e, member: r.contact.AddBody(e.ID, tick, b), awake: true}
	e.Body, e.Traits = p, e.Traits|world.PoseTrait
	return p
}

func (r *roomSide) throw(b *Body) *contact.Member {
	p, err := r.add(b, r.contact.Scene.Tick-1)
	if err != nil {
		r.w.Warn("a thrown body was dropped: " + err.Error())
		return nil
	}
	r.thrown = append(r.thrown, b)
	return p.member
}

// wake has a member step again, if it is a body.
func (r *roomSide) wake(m *contact.Member) {
	if b := bodyOf(m); b != nil {
		b.Changed()
		if m.Dormant {
			m.Dormant, m.Tick = false, r.now()
		}
	}
}

// wakeAround wakes the bodies that a member may be holding up, as it is about to go.
func (r *roomSide) wakeAround(m *contact.Member) {
	r.near = r.contact.Scene.Near(r.near[:0], contact.Grown(m.Bounds, 0.1))
	for _, other := range r.near {
		r.wake(other)
	}
}

func (r *roomSide) vanishing(goes func(*authority.Entity) bool) {
	var stranded []int64
	for _, e := range r.w.Entities.All {
		if p, isBody := e.Body.(*placed); isBody && goes(e) {
			r.wakeAround(p.member)
			stranded = appendStranded(stranded, r.contact.Scene, p.Body)
		}
	}
	for _, rider := range stranded {
		_ = authority.Respawn{Entity: rider}.Apply(r.w) // which cannot fail
	}
}

// stepped follows each step of a group.
func (r *roomSide) stepped() {
	sc := r.contact.Scene
	for _, m := range sc.Due {
		if p := r.find(m.ID); p != nil {
			r.review(p)
		}
	}
	r.runHooks(&r.thrown, "OnSpawn", func(k *Kind) []func(*world.Room, int64) { return k.OnSpawn })
	for _, c := range r.pass.contacts.began {
		r.report(c)
	}
	fallen := slices.Clone(r.fallen)
	r.runHooks(&r.fallen, "OnFall", func(k *Kind) []func(*world.Room, int64) { return k.OnFall })
	for _, b := range fallen {
		if r.hasFallen(b) {
			_ = authority.Despawn{Entity: b.ID}.Apply(r.w) // which cannot fail
		}
	}
}

func (r *roomSide) hasFallen(b *Body) bool {
	return b.Bounds().Max.Y < r.w.Stage.Solids.Lowest-r.w.Stage.Params.FallMargin && !b.Fixed
}

// review notes what a step has made of a body.
func (r *roomSide) review(p *placed) {
	if r.observe != nil && (p.awake || !p.Asleep()) {
		r.observe(p.Body, p.member.Tick)
	}
	p.awake, p.member.Dormant, p.member.Rides = !p.Asleep(), r.dormant(p), !p.Asleep() && r.rides(p)
	r.showTies(p)
	if r.hasFallen(p.Body) {
		r.fallen = append(r.fallen, p.Body)
	}
}

// dormant reports whether nothing about a body can change until another member comes near.
func (r *roomSide) dormant(p *placed) bool {
	sc := r.contact.Scene
	if !p.Asleep() || p.Ties != (Ties{}) || p.Ignore != 0 || slices.ContainsFunc(p.Touching[:], func(id int64) bool { return id != 0 && !atRest(sc, id) }) {
		return false
	}
	// A wheel may stand on a platform from some way above it.
	reach := contact.Grown(p.member.Bounds, 1)
	near := r.w.Stage.Solids.At(timeline.Moment{Tick: sc.Tick}).Near(reach)
	return !slices.ContainsFunc(near, func(s collide.Solid) bool {
		return (!s.ID.Still() || s.Surface.Conveyor != geom.Vec3{}) && s.Reach.Overlaps(reach)
	})
}

// rides reports whether a body is on a platform, or just over one.
func (r *roomSide) rides(p *placed) bool {
	const clearance = 0.5 // metres, for wheels and small hops
	solids, radius := r.w.Stage.Solids.At(timeline.Moment{Tick: r.contact.Scene.Tick}), p.Shape.Radius()+clearance
	if solids.LevelOnly() {
		return false
	}
	ball := level.Capsule{Feet: p.Pos.Sub(geom.Vec3{Y: radius}), Radius: radius}
	return slices.ContainsFunc(solids.Near(collide.SweptBox(ball, geom.Vec3{})), func(s collide.Solid) bool {
		if s.ID.Still() {
			return false
		}
		s.Surface.OneWay = false // or nothing would overlap it
		_, touches := s.Overlap(ball)
		return touches
	})
}

// showTies keeps the trait that tells everyone of them.
func (r *roomSide) showTies(p *placed) {
	write := authority.Write{Entity: p.ID, Trait: r.tiesTrait}
	if p.Ties != (Ties{}) {
		write.Value = r.row[:ties.Len()]
		ties.Pack(&p.Ties, write.Value)
	} else if !p.entity.Traits.Has(r.tiesTrait) {
		return
	}
	if err := write.Apply(r.w); err != nil {
		r.w.Warn(err.Error())
	}
}

// runHooks runs one sort of hook for some bodies, and empties their list.
func (r *roomSide) runHooks(all *[]*Body, name string, hooks func(*Kind) []func(*world.Room, int64)) {
	for _, b := range *all {
		r.runHook(b, name, hooks)
	}
	*all = slices.Delete(*all, 0, len(*all))
}

func (r *roomSide) runHook(b *Body, name string, hooks func(*Kind) []func(*world.Room, int64)) {
	if b.Kind == nil {
		return
	}
	defer r.w.Acted(r.w.Act(world.Actor{Kind: name + " of body", Name: b.Kind.Name}))
	for _, run := range hooks(b.Kind) {
		if r.find(b.ID) != nil {
			run(&r.w.Game, b.ID)
		}
	}
}

func (r *roomSide) report(c Contact) {
	w, kind := r.w, c.Body.Kind
	if kind.Effect != 0 && r.find(c.Body.ID) != nil {
		e := wire.Event{Index: kind.Effect - 1, Subject: c.Body.ID, Tick: r.contact.Scene.Tick, Payload: c.payload()}
		w.Aside(func() { w.Network.Emit(w, e, func(int64) bool { return true }) })
	}
	defer w.Acted(w.Act(world.Actor{Kind: "OnContact of body", Name: kind.Name}))
	for _, run := range kind.OnContact {
		if r.find(c.Body.ID) != nil && (c.Other == 0 || w.Entities.Find(c.Other) != nil) {
			run(&w.Game, c)
		}
	}
}
