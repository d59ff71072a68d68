package bodies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
)

// nodes keeps a room's bodies in step with those of its level.
type nodes struct {
	room *roomSide
	// seen has each of the level's bodies as it was when the room last looked, whether or not it is still there.
	seen []seenNode
}

type seenNode struct {
	name string
	kind uint32
	pos  geom.Vec3
	rot  geom.Quat
}

func (ns *nodes) store(a *checkpoint.Archive) {
	a.Values(codec.Each(&ns.seen, func(n *seenNode) codec.Fields { return codec.Fields{&n.name, &n.kind, &n.pos, &n.rot} }))
}

func (ns *nodes) forget(*authority.World) { ns.seen = nil }

// furnish spawns the level's bodies that the room has not seen. After a restore it also carries over
// the author's edits: those that are changed are brought up to date, and those that are gone are removed.
func (ns *nodes) furnish(w *authority.World) {
	old, bodies := ns.seen, w.Stage.Level.Bodies()
	made := map[int]*placed{} // by their index in old
	for _, e := range w.Entities.All {
		if p, ok := e.Body.(*placed); ok && p.Spec.Node.Number != 0 {
			made[int(p.Spec.Node.Number)-1] = p
		}
	}
	// Bodies with no name are matched in order.
	byName := map[string][]int{}
	for i, n := range old {
		byName[n.name] = append(byName[n.name], i)
	}

	var fresh []Spec
	ns.seen = make([]seenNode, len(bodies))
	for i := range bodies {
		node, spec := &bodies[i], ns.spec(i)
		ns.seen[i] = seenNode{node.Name, spec.Kind, node.Pos, node.Rot}
		same := byName[node.Name]
		byName[node.Name] = same[min(1, len(same)):]
		if len(same) == 0 || old[same[0]].kind != spec.Kind {
			fresh = append(fresh, spec)
		} else if p := made[same[0]]; p != nil && ns.update(p, spec, old[same[0]] != ns.seen[i]) {
			delete(made, same[0])
		}
	}
	for i := range old {
		if p := made[i]; p != nil {
			_ = authority.Despawn{Entity: p.ID}.Apply(w) // which cannot fail
		}
	}
	for _, spec := range fresh {
		if b := ns.build(spec); b != nil {
			ns.check(spec, spawnBody{rowOf(b)}.Apply(w))
		}
	}
}

// spec returns what one of the level's bodies is: its kind, with its own numbers over that.
func (ns *nodes) spec(index int) Spec {
	l := ns.room.w.Stage.Level
	node, spec := &l.Bodies()[index], DefaultSpec
	if kind := ns.kind(node.Kind); kind != nil {
		spec = kind.Spec
	}
	spec.Node = nodeOf(l, index)
	override(&spec.Mass, node.Mass)
	override(&spec.Friction, node.Friction)
	override(&spec.Bounce, node.Bounce)
	override(&spec.Damping, node.Damping)
	override(&spec.SpinDamping, node.SpinDamping)
	override(&spec.GravityScale, node.GravityScale)
	override(&spec.Sensor, node.Sensor)
	override(&spec.Fixed, node.Fixed)
	spec.Fixed = spec.Fixed || spec.Sensor
	if node.Layer != nil {
		spec.Layer = uint8(*node.Layer)
	}
	return spec
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

// kind returns the kind that a level names, in any case. It warns if there is none.
func (ns *nodes) kind(name string) *Kind {
	if name == "" {
		return nil
	}
	kinds := ns.room.Kinds
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.Name
	}
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	if i < 0 {
		ns.room.w.Warn(fmt.Sprintf("the level has bodies of the kind %q, but the game's kinds are %q: those with a shape are plain bodies, and the rest are left out", name, names))
		return nil
	}
	return kinds[i]
}

// build returns a body where its node is, or nil if it cannot be made.
func (ns *nodes) build(spec Spec) *Body {
	stage := &ns.room.w.Stage
	node := spec.Node.in(stage.Level)
	b, err := ns.room.New(stage, spec, rigid.State{Pos: node.Pos, Rot: node.Rot})
	if err != nil {
		ns.check(spec, err)
		return nil
	}
	return b
}

func (ns *nodes) check(spec Spec, err error) {
	if w := ns.room.w; err != nil {
		w.Warn(fmt.Sprintf("the level's body %q was left out: %v", spec.Node.in(w.Stage.Level).Name, err))
	}
}

// update gives a body its node's shape and numbers, and its place too if that has moved. It reports whether it could.
func (ns *nodes) update(p *placed, spec Spec, moved bool) bool {
	r, b := ns.room, ns.build(spec)
	if b == nil || b.Spec == p.Spec {
		return b != nil
	}
	p.setSpec(&b.Spec)
	r.showSpec(p.entity, &p.Spec)
	to := *p.Body
	if moved {
		to.State, to.Cuts, to.Ties.Holder = b.State, p.Cuts+1, Tie{}
	}
	_ = setBody{p.ID, rowOf(&to)}.Apply(r.w) // which cannot fail
	return true
}

// named returns the entity of the level's body that has a name, or 0.
func (r *roomSide) named(name string) int64 {
	for _, e := range r.w.Entities.All {
		if p, ok := e.Body.(*placed); ok && name != "" && p.Name == name {
			return e.ID
		}
	}
	return 0
}
