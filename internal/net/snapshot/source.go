package snapshot

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Source is the room's side of one entity.
type Source struct {
	ID int64
	// index is its place in the scene's tables. Unlike the ID, it is reused.
	index int32
	owner *Source
	owned []*Source
	// carrier is the character with which it is hidden: usually itself.
	carrier *Source
	view    *View

	history History
	// bodies is a player's body in each sample, laid out as the history is.
	bodies []packedBody
	traits world.Traits
	// changed is, for each trait, the last snapshot in which it changed.
	changed []int64
	// openChanged is the last in which any did that is not hidden with the pose.
	openChanged int64
	// ownLag is how far its steps trail the room. For an owner-moved character, that differs from its pose's lag.
	ownLag int64
	exact  geom.Vec3
	// flight is a rigid body's velocities before rounding, as of the last snapshot.
	flight *Flight

	// character is set if it has a pose that could be hidden.
	character                bool
	always, removed, waiting bool
	watchers                 atomic.Int32
}

// status is the hot part of a source: all that a view usually reads. The scene keeps them in
// one array, so that a whole room's fit in a processor's cache.
type status struct {
	at point
	// quiet counts the snapshots since its public state last changed.
	quiet uint16
	// pace is from 0 at rest to 255 at a run.
	pace uint8
	// global is set if it is seen from any distance, and held if the room's cap defers it in this snapshot.
	global, held bool
	// traitsChanged is set if it has just gained or lost a trait, or been removed.
	traitsChanged bool
	// listed is set if a player other than its owner may see it, and viewer if it has a View.
	listed, viewer bool
}

// longAgo is the value at which counts of snapshots saturate.
const longAgo = math.MaxUint16

// addAge adds snapshots to a count, saturating.
func addAge(count uint16, snapshots int64) uint16 {
	return uint16(min(int64(count)+snapshots, longAgo))
}

// point is a position on the map, precise enough to decide what is in view.
type point struct{ x, z float32 }

func (p point) distanceSq(q point) float32 {
	x, z := p.x-q.x, p.z-q.z
	return float32(x*x) + float32(z*z)
}

// State is an entity as the room has it.
type State struct {
	// Tick is the tick of its pose, and Stepped the tick of its body.
	Tick, Stepped int64
	Traits        world.Traits
	Row           schema.Row
	Pose          world.NetPose
	// Exact is the pose's position before rounding. At is its position on the map, in world space even on a platform.
	Exact geom.Vec3
	At    geom.Vec2
	// Vel and Spin are a rigid body's velocities, in metres and radians a second about the world's axes.
	Vel, Spin geom.Vec3
	// Gravity is how fast it gains speed downwards in free fall.
	Gravity float64
}

// Capture records an entity for the snapshot that has begun.
func (sc *Scene) Capture(s *Source, state *State) {
	l, st, traits, last := sc.Layout, &sc.status[s.index], state.Traits, s.history.Newest()
	if last == nil {
		last = &blank
	}
	if s.view == nil {
		traits &^= world.BodyTrait
	} else {
		sc.bodyOf(s, sc.snapshot).pack(state.Row[:sc.bodyWords])
	}
	now := *last
	now.Snapshot, now.Tick, now.Lag, now.Traits, now.Pose = sc.snapshot, state.Tick, sc.tick-state.Tick, traits, state.Pose

	cut := now.Pose.Cut != last.Pose.Cut || last.Traits&world.PoseTrait == 0
	switch ticks := now.Tick - last.Tick; {
	case now.Pose.Kind == world.Rigid:
		sc.follow(s, last, &now, state)
	case cut || now.Pose.Platform != last.Pose.Platform || last.Pose.Kind == world.Rigid:
		now.motion, now.tumble = motion{}, tumble{}
	case ticks > 0:
		now.motion = now.motion.follow(state.Exact.Sub(s.exact).Scale(float64(sc.TickHz)/float64(ticks)), now.Pose.Yaw)
		if sc.Hides != nil && now.motion.speed == 0 {
			now.motion.course = 0 // it would tell which way the character last walked
		}
	}

	rewritten := (traits ^ last.Traits) &^ world.Character
	for i := range (traits & last.Traits &^ world.Character).All() {
		if t := l.Traits[i]; !slices.Equal(t.In(last.Row), t.In(state.Row)) {
			rewritten |= 1 << i
		}
	}
	if rewritten != 0 {
		s.history.revise(&now, state.Row)
	}
	st.quiet = addAge(st.quiet, 1)
	if rewritten&l.Others != 0 || now.Pose != last.Pose || now.motion != last.motion || now.tumble != last.tumble || now.Lag != last.Lag {
		st.quiet = 0
	}
	for i := range rewritten.All() {
		s.changed[i] = sc.snapshot
	}
	if rewritten&^l.HiddenWithPose != 0 {
		s.openChanged = sc.snapshot
	}

	global := sc.Radius == 0 || s.always || traits&world.PoseTrait == 0
	st.traitsChanged = traits != s.traits
	if st.traitsChanged || global != st.global || cut && !global {
		sc.fresh = append(sc.fresh, s)
	}
	if cut && s.view != nil {
		s.view.stale = true
	}
	st.at, st.global, st.listed = point{float32(state.At.X), float32(state.At.Y)}, global, traits&(l.Others|l.Ruled) != 0
	speed := int(now.motion.speed)
	if now.Pose.Kind == world.Rigid {
		speed = int(state.Vel.Len() * speedSteps)
	}
	st.pace = uint8(min(speed*255/(6*speedSteps), 255))
	s.exact, s.traits, s.ownLag = state.Exact, traits, sc.tick-state.Stepped
	s.character = traits&world.PoseTrait != 0 && now.Pose.Kind != world.Rigid
	s.history.put(&now)
}

// History returns the entity's recent samples.
func (s *Source) History() *History { return &s.history }

// Owner returns the entity of the player who owns it, or 0.
func (s *Source) Owner() int64 {
	if s.owner == nil {
		return 0
	}
	return s.owner.ID
}

// HideWith makes an entity hidden from those that a character is hidden from.
func (s *Source) HideWith(character *Source) { s.carrier = character }

// SetAlways says whether the entity is sent to everyone, however far away.
func (s *Source) SetAlways(always bool) { s.always = always }

// Always reports what SetAlways last said.
func (s *Source) Always() bool { return s.always }

// Removed reports whether Scene.Remove was called on it.
func (s *Source) Removed() bool { return s.removed }
