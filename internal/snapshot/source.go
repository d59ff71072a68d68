package snapshot

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
)

// Source is the room's side of one entity. It codes the entity once for each
// baseline in use, and views splice those bits into their packets.
type Source struct {
	// Each view that holds the entity reads these in every snapshot, so they come first and together.
	at geom.Vec2
	// public is the traits that anyone is sent, and changed the last snapshot in which they did.
	public  world.Traits
	changed int64
	owner   *Source
	// global says that distance does not matter, and held that the room's cap puts it off.
	global, held bool
	// haste is from 1 at rest to 2 at a run.
	haste float32
	// wanted is set by a view that needs it while it is held.
	wanted atomic.Bool
	// short holds the records of its public traits that fit in a word, by the low bits of their age.
	short [8]short

	ID    int64
	index int // among the scene's, and used again
	view  *View
	owned []*Source

	history History
	traits  world.Traits
	// privateChanged is the last snapshot in which another trait, but for the body, changed.
	privateChanged int64
	// An owner-moved character's pose has a tick of its own, apart from that of its steps.
	ownLag int64
	exact  geom.Vec3
	// fresh says that views may have to take it in before their next routine look.
	fresh, always, removed, waiting bool
	watchers                        atomic.Int32

	mutex sync.Mutex
	long  []*long
	inUse int
}

// short is a record in its low bits, and then its length and its age. It is 0 for none.
type short = uint64

const shortBits = 48

// delta names one way to code an entity.
type delta struct {
	age          int64 // of the baseline, in snapshots; 0 for none
	base, traits world.Traits
}

type long struct {
	delta
	bits bits.Writer
}

// State is an entity as the room has it.
type State struct {
	// Tick is that of its pose, and Stepped that of its body.
	Tick, Stepped int64
	Traits        world.Traits
	Row           schema.Row
	Pose          world.Shown
	// Exact is the pose's position before rounding, and At that on the world's map.
	Exact geom.Vec3
	At    geom.Vec2
}

// Capture records an entity for the snapshot that has begun.
func (sc *Scene) Capture(s *Source, state *State) {
	l, last := sc.Layout, s.history.Newest()
	if last == nil {
		last, s.fresh = &Sample{}, true
	}
	traits := state.Traits
	if s.view == nil {
		traits &^= world.BodyTrait
	}
	now := *last
	now.Snapshot, now.Tick, now.Lag, now.Traits, now.Pose = sc.snapshot, state.Tick, sc.tick-state.Tick, traits, state.Pose

	cut := now.Pose.Cut != last.Pose.Cut || last.Traits&world.PoseTrait == 0
	if cut || now.Pose.Platform != last.Pose.Platform {
		now.motion = motion{}
	} else if ticks := now.Tick - last.Tick; ticks > 0 {
		now.motion = now.motion.follow(state.Exact.Sub(s.exact).Scale(float64(sc.TickHz)/float64(ticks)), now.Pose.Yaw)
	}

	rewritten := (traits ^ last.Traits) &^ world.PoseTrait
	for i := range (traits & last.Traits &^ world.PoseTrait).All() {
		if t := l.Traits[i]; !slices.Equal(t.In(last.Row), t.In(state.Row)) {
			rewritten |= 1 << i
		}
	}
	if rewritten != 0 {
		s.history.revise(&now, state.Row)
	}
	if rewritten&l.Others != 0 || now.Pose != last.Pose || now.motion != last.motion || now.Lag != last.Lag {
		s.changed = sc.snapshot
	}
	if rewritten&^(l.Others|world.BodyTrait) != 0 {
		s.privateChanged = sc.snapshot
	}

	global := sc.Radius == 0 || s.always || traits&world.PoseTrait == 0
	s.fresh = s.fresh || traits != s.traits || global != s.global || cut && !global
	s.at, s.exact, s.traits, s.public, s.global, s.ownLag = state.At, state.Exact, traits, traits&l.Others, global, sc.tick-state.Stepped
	s.haste = 1 + min(float32(now.motion.speed)/(6*speedSteps), 1)
	s.short, s.inUse = [len(s.short)]short{}, 0
	s.history.put(&now)
}

// History returns what was captured lately.
func (s *Source) History() *History { return &s.history }

// Owner returns the entity of the player who owns it, or 0.
func (s *Source) Owner() int64 {
	if s.owner == nil {
		return 0
	}
	return s.owner.ID
}

// SetAlways says whether the entity is sent to everyone, however far away.
func (s *Source) SetAlways(always bool) { s.always = always }

// Removed reports whether the scene has let go of it.
func (s *Source) Removed() bool { return s.removed }

func (s *Source) write(f *Format, w *bits.Writer, d delta) {
	now, base := s.history.Newest().seenAs(d.traits), Sample{}
	if d.age > 0 {
		base = s.history.At(s.history.newest - d.age).seenAs(d.base)
	}
	if d.traits&world.BodyTrait != 0 {
		now.Lag = s.ownLag
	}
	f.write(w, &base, &now, d.age)
}

// code returns a record, coding it unless some view already has. Views may call it at the same time.
func (s *Source) code(f *Format, scratch *bits.Writer, d delta) (short, *bits.Writer) {
	common := d.traits == s.public && d.base == s.public
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, l := range s.long[:s.inUse] {
		if l.delta == d {
			return 0, &l.bits
		}
	}
	scratch.Reset()
	s.write(f, scratch, d)
	if slot := &s.short[d.age&7]; common && scratch.Len() <= shortBits && (*slot == 0 || int64(*slot>>56) == d.age) {
		word := scratch.Word() | uint64(scratch.Len())<<shortBits | uint64(d.age)<<56
		atomic.StoreUint64(slot, word)
		return word, nil
	}
	if s.inUse == len(s.long) {
		s.long = append(s.long, &long{bits: bits.NewWriter(256)})
	}
	l := s.long[s.inUse]
	s.inUse++
	l.delta = d
	l.bits.Reset()
	l.bits.Splice(scratch)
	return 0, &l.bits
}
