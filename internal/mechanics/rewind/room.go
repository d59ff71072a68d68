package rewind

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/mechanics/attachment"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

// Settings are a room's.
type Settings struct {
	// Most is how far back targets are put.
	Most time.Duration
}

// roomSide is the room's half.
type roomSide struct {
	w      *authority.World
	most   int64 // in ticks
	past   authority.Slot[past]
	trails trails

	attachments  *attachment.Declared
	hitsCarriers bool
}

// past is what must be remembered of a character.
type past struct {
	// before is where it was before each of its last two steps, the older first.
	before [2]world.Target
	// spawnedAt is its count of cuts at its last spawn.
	spawnedAt uint8
}

// StartRoom implements authority.Starter.
func (*Declared) StartRoom(w *authority.World) authority.Mechanic {
	r := &roomSide{w: w, most: w.Ticks(authority.SettingsOf[Settings](w).Most), past: authority.NewSlot[past](w), attachments: attachment.Of(w.Rules)}
	r.trails.start(w, max(r.most, w.Ticks(world.MaxInputDelay)))
	w.On.Stepping.Add(r.judgeEyes)
	w.On.Stepped.Add(r.stepped)
	w.On.Cut.Add(r.cut)
	return authority.Mechanic{
		Name: "rewind", State: r,
		Has: func(*authority.Character) bool { return true },
		StoreCharacter: func(a *checkpoint.Archive, c *authority.Character) {
			p := r.past.Of(c)
			a.Values(checkpoint.Target(&p.before[0]), checkpoint.Target(&p.before[1]), &p.spawnedAt)
			if a.Version > 1 {
				checkpoint.Size(&a.Codec, &p.before[0].Size, a.Stage)
				checkpoint.Size(&a.Codec, &p.before[1].Size, a.Stage)
			}
		},
	}
}

func (r *roomSide) stepped(c *authority.Character) {
	p, from, to := r.past.Of(c), c.Driver.Start(), &r.w.Step.Body
	p.before = [2]world.Target{p.before[1], from.Target(c.ID)}
	if to.Warps != from.Warps {
		p.before[1].Feet = to.Pos
	}
}

func (r *roomSide) cut(c *authority.Character) {
	p := r.past.Of(c)
	p.before = [2]world.Target{targetOf(c), targetOf(c)}
	if c.State.Why == world.Spawned {
		p.spawnedAt = c.State.Cuts()
	}
}

func targetOf(c *authority.Character) world.Target {
	body := c.Body()
	return body.Target(c.ID)
}

// Sight returns the other characters and the bodies from a character's eye: as its player drew them for a rewound call, or else as they are now.
func Sight(room *world.Room, viewer int64, call *world.Call) *world.Sight {
	return authority.Query[sights](room).sightOf(viewer, call)
}

// InFlight returns what a shooter's projectile can hit now.
func InFlight(room *world.Room, shooter int64) *world.Sight {
	return authority.Query[sights](room).inFlight(shooter)
}

// HitCarriers lets projectiles hit what carries their shooter, as they did when no attached character could launch one.
func HitCarriers(w *authority.World) { authority.StateOf[roomSide](w).hitsCarriers = true }

type sights interface {
	sightOf(viewer int64, call *world.Call) *world.Sight
	inFlight(shooter int64) *world.Sight
}

func (r *roomSide) sightOf(viewer int64, call *world.Call) *world.Sight {
	w := r.w
	if p := w.Player(viewer); p != nil && call != nil && call.Command.Rewound {
		return r.newShot(p, call).rewound()
	}
	now := timeline.Moment{Tick: w.Tick}
	sight := &world.Sight{Stage: &w.Stage, Platforms: now, At: now, Poses: *world.Open(&w.Game)}
	if e := w.Entities.Find(viewer); e != nil && e.Character != nil {
		sight.Eye = w.Stage.EyeOf(targetOf(e.Character))
	}
	for id := range w.Entities.IDs {
		if other := w.InWorld(id); id != viewer && canBeHit(other) {
			target := targetOf(other)
			target.Playback = w.Stage.Playback(other.Row, sight.Platforms)
			sight.Targets = append(sight.Targets, target)
		}
	}
	if r.trails.contact != nil {
		for _, m := range r.trails.contact.Scene.Members {
			if m.Body != nil {
				pos, rot, _ := m.Body.Place()
				sight.AddBody(viewer, world.BodyTarget{Entity: m.ID, Pos: pos, Rot: rot, Shootable: m.Body})
			}
		}
	}
	return sight
}

func canBeHit(c *authority.Character) bool { return c != nil && c.Kind != world.Prop && !c.State.Dead }

// inFlight leaves out all who travel with an attached shooter. The projectile left from where they were drawn, and they have moved on since.
func (r *roomSide) inFlight(shooter int64) *world.Sight {
	sight := r.sightOf(shooter, nil)
	if root := r.rootOf(shooter); root != shooter && !r.hitsCarriers {
		sight.Targets = slices.DeleteFunc(sight.Targets, func(t world.Target) bool { return r.rootOf(t.Entity) == root })
	}
	return sight
}

// rootOf returns the free entity at the top of a chain of attachments.
func (r *roomSide) rootOf(id int64) int64 {
	for e := r.w.Entities.Find(id); e != nil; e = r.w.Entities.Find(id) {
		m, attached := r.attachments.MountOf(e.Traits, e.Row)
		if !attached {
			break
		}
		id = m.Parent
	}
	return id
}
