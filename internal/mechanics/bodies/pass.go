package bodies

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/world"
)

// pass is the bodies' part in each tick of one scene: a [contact.Solver].
type pass struct {
	*Declared
	scene *contact.Scene
	// throw adds a body that a step has thrown to the scene, or returns nil.
	throw func(*Body) *contact.Member

	solver   rigid.Solver
	around   Around
	forces   Forces
	contacts contacts
	// walkers is the characters that are due, in order.
	walkers []walker

	// Scratch space. Still is the members that are near, and do not step.
	still, near []*contact.Member
	bodies      []*rigid.Body
	proxies     []rigid.Character
}

func (d *Declared) newPass(scene *contact.Scene, throw func(*Body) *contact.Member) *pass {
	return &pass{
		Declared: d, scene: scene, throw: throw, around: Around{declared: d, scene: scene}, forces: Forces{scene: scene},
		solver: rigid.Solver{Gravity: scene.Stage.Params.Gravity, Hz: scene.Stage.Hz},
	}
}

func (p *pass) NewBody() contact.Body { return &Body{declared: p.Declared, stage: p.scene.Stage} }

func (p *pass) Prepare() {
	p.walkers = p.walkers[:0]
	for _, m := range p.scene.Due {
		if m.Character != nil {
			p.walkers = slices.Grow(p.walkers, 1)[:len(p.walkers)+1]
			p.walkers[len(p.walkers)-1].start(p.scene, m)
		}
	}
}

func (p *pass) Around(m *contact.Member) world.Surroundings {
	i, _ := slices.BinarySearchFunc(p.walkers, m.ID, func(w walker, id int64) int { return cmp.Compare(w.ID, id) })
	p.around.self, p.around.near = m, p.walkers[i].near
	return &p.around
}

func (p *pass) AfterStep(*contact.Member) {
	for i := range p.around.changes {
		changed := &p.around.changes[i]
		m := p.scene.Find(changed.ID)
		if m != nil {
			b := bodyOf(m)
			b.State, b.Ignore, b.Relations = changed.State, changed.Ignore, changed.Relations
		} else {
			m = p.throw(new(*changed))
		}
		if m != nil && !m.Due {
			p.scene.Join(m)
		}
	}
	p.around.changes = p.around.changes[:0]
}

func (p *pass) Solve() {
	p.contacts.began = p.contacts.began[:0]
	p.gather()
	// A character may stand on, or ride in, a body that is ahead of it and does not step.
	if !p.listBodies() && !slices.ContainsFunc(p.walkers, func(w walker) bool { return len(w.near) > 0 }) {
		return
	}
	p.proxies = p.proxies[:0]
	for _, m := range p.still {
		if m.Character != nil && m.Character.Solid() {
			p.proxies = append(p.proxies, rigid.Character{ID: m.ID, Capsule: p.scene.Capsule(m), Layer: 1 << CharacterLayer})
		}
	}
	for i := range p.walkers {
		if w := &p.walkers[i]; w.prepare(p.scene, &p.Settings) {
			p.proxies = append(p.proxies, w.proxy)
		}
	}
	slices.SortFunc(p.proxies, func(a, b rigid.Character) int { return cmp.Compare(a.ID, b.ID) })
	for _, m := range p.scene.Due {
		if b := bodyOf(m); b != nil {
			checkTies(p.scene, m, b)
			p.forces.apply(b)
		}
	}

	found := p.solver.Step(p.scene.Stage.Solids, p.scene.Tick, p.bodies, p.proxies)

	for _, m := range p.scene.Due {
		if b := bodyOf(m); b != nil && (b.Pos != b.boundedAt.Pos || b.Rot != b.boundedAt.Rot) {
			p.scene.Moved(m)
		}
	}
	p.contacts.update(p.scene, found)
	for i := range p.walkers {
		w := &p.walkers[i]
		if at, ok := slices.BinarySearchFunc(p.proxies, w.ID, func(c rigid.Character, id int64) int { return cmp.Compare(c.ID, id) }); ok {
			w.proxy = p.proxies[at]
		}
		w.finish(p.scene)
	}
}

// gather adds the dormant bodies that this tick could wake, and lists the members nearby that are at other ticks.
func (p *pass) gather() {
	sc := p.scene
	p.still = p.still[:0]
	fastest := 0.0
	for i := 0; i < len(sc.Due) && len(sc.Due) < len(sc.Members); i++ {
		if b := bodyOf(sc.Due[i]); b == nil {
			fastest = max(fastest, sc.Due[i].Character.Vel.Len())
		} else if !b.Asleep() {
			fastest = max(fastest, b.Speed()+float64(b.Spin.Len()*b.Shape.Radius()))
		}
	}
	// What is hit can leave at twice the speed of what hit it.
	margin := 0.25 + 2*fastest/float64(sc.Stage.Hz)
	for i := 0; i < len(sc.Due) && len(sc.Due) < len(sc.Members); i++ {
		p.near = sc.Near(p.near[:0], contact.Grown(sc.Due[i].Bounds, margin))
		for _, m := range p.near {
			if m.Dormant {
				sc.Join(m)
			} else if !m.Due {
				p.still = append(p.still, m)
			}
		}
	}
	sc.SortDue()
	slices.SortFunc(p.still, func(a, b *contact.Member) int { return cmp.Compare(a.ID, b.ID) })
	p.still = slices.Compact(p.still)
}

// listBodies lists those for the solver, and reports whether any of them steps.
func (p *pass) listBodies() (anyDue bool) {
	p.bodies = p.bodies[:0]
	for _, list := range [...][]*contact.Member{p.scene.Due, p.still} {
		for _, m := range list {
			if b := bodyOf(m); b != nil {
				b.ID, b.Held, anyDue = m.ID, !m.Due, anyDue || m.Due
				p.bodies = append(p.bodies, &b.Body)
			}
		}
	}
	if len(p.still) > 0 {
		slices.SortFunc(p.bodies, func(a, b *rigid.Body) int { return cmp.Compare(a.ID, b.ID) })
	}
	return anyDue
}
