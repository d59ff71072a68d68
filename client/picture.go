package client

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Character is a character as it should be drawn in this frame.
type Character struct {
	Entity gait.Entity
	gait.Pose
	// Velocity is the pose's.
	Velocity geom.Vec3
	// Tick and Fraction are the moment shown, on the character's own timeline.
	Tick     gait.Tick
	Fraction float64
	// Extrapolated says that the pose is a guess, past the newest snapshot.
	Extrapolated bool
	// Predicted says that it is drawn from a prediction: the player's own is, and so are others that it could touch.
	Predicted bool
	// Latest is the newest pose that the room has sent. It sends an owner only its cuts.
	Latest gait.Pose
	// Owned is set on the player's own character while the room lets it move that itself.
	Owned bool
	// Turned is how far the world has turned the player's own character since the last Update after which Own was
	// called: a turntable, root motion, a teleport or a spawn. Add it to a camera that looks where the character does.
	Turned float64
}

// picture works out what to draw in each frame. It is a [predict.Picture].
type picture struct {
	display  *Display
	entities *entities
	playback *clock.Playback

	frame interpolate.Frame
	// delay is how many ticks behind the arriving snapshots others are drawn.
	delay float64
	// smoother hides the player's corrections.
	smoother interpolate.Smoother

	own       Character
	others    []Character
	bodies    []world.DrawnBody
	platforms []geom.Frame
	// placements is platforms without their tilts.
	placements []geom.Placement
}

// begin starts a frame, in which the player's character is at a moment.
func (p *picture) begin(now, length time.Duration, own timeline.Moment, loss float64) {
	f, d := &p.frame, p.display
	p.delay = f.Ticks(d.Delay)
	if d.Delay == 0 {
		p.delay = p.playback.Delay(loss)
	}
	f.Next(length, p.playback.Arriving(f.Ticks(now))-p.delay, own, d.Extrapolation, d.Others.curve())
}

// drawOwn draws the player's character, which sets the time for the platforms. TurnTold says that the game has had the last Turned.
func (p *picture) drawOwn(c *predict.Character, predicted bool, input *heldInput, turnTold bool) {
	f, self := &p.frame, &p.entities.self
	pose, turn := c.PoseAt(f.Platforms)
	// A frame may have several Updates, as it does offline, and its camera must get all of their turns.
	untold := p.own.Turned
	if turnTold {
		untold = 0
	}
	self.Play(f)
	if self.Playing && (p.display.NoPrediction || !predicted) {
		p.show(&p.own, self)
		f.Platforms = timeline.Moment{Tick: int64(p.own.Tick), Fraction: p.own.Fraction}
	} else {
		p.smoother.Apply(&pose)
		if pose.Platform > len(f.Stage.Level.Platforms()) {
			pose.Platform = 0 // it is of the last level
		}
		body := c.Body()
		p.own = Character{
			Entity: self.id, Pose: gait.Pose(pose), Velocity: body.Vel, Tick: gait.Tick(f.Platforms.Tick), Fraction: f.Platforms.Fraction,
			Latest: gait.Pose(f.PoseOf(self.History.Newest(), f.Platforms)), Owned: body.Owned, Predicted: true,
		}
	}
	p.own.Turned = geom.WrapAngle(input.turnTo(turn) + untold)
}

// drawOthers draws the platforms and everyone else.
func (p *picture) drawOthers() {
	f, all := &p.frame, p.entities.others
	p.platforms, p.placements, p.bodies = p.platforms[:0], p.placements[:0], p.bodies[:0]
	for i := range f.Stage.Level.Platforms() {
		at := f.Stage.FrameAt(i+1, f.Platforms)
		p.platforms, p.placements = append(p.platforms, at), append(p.placements, at.Placement)
	}
	drawn, n := slices.Grow(p.others[:0], len(all))[:len(all)], 0
	for i := range all {
		e := &all[i]
		e.Play(f)
		// A predicted body was drawn later than its playhead can reach, so it goes as soon as it is known to be gone.
		e.predicted = e.predicted && e.History.Newest().Traits == 0
		switch {
		case e.predicted || !e.Playing || e.Newest().Traits&world.PoseTrait == 0:
		case e.Point.Pose.Kind == world.Rigid:
			p.bodies = append(p.bodies, p.body(e))
		default:
			p.show(&drawn[n], e)
			n++
		}
	}
	p.others = drawn[:n]
}

// show sets every field of c to the entity where its playhead is.
func (p *picture) show(c *Character, e *entity) {
	newest, whole := e.Newest(), math.Floor(e.Point.Tick)
	c.Pose = gait.Pose(e.Point.Pose)
	e.Smoother.Apply((*world.Pose)(&c.Pose))
	c.Latest = gait.Pose(*e.NewestPose(&p.frame, newest))
	c.Entity, c.Velocity, c.Owned, c.Predicted, c.Turned = e.id, e.Point.Velocity.Scale(p.frame.Hz), false, false, 0
	c.Pose.Velocity = c.Velocity
	c.Tick, c.Fraction, c.Extrapolated = gait.Tick(p.frame.Origin+int64(whole)), e.Point.Tick-whole, e.Point.Extrapolated
	if p.display.NoInterpolation {
		c.Pose, c.Tick, c.Fraction, c.Extrapolated = c.Latest, gait.Tick(newest.Tick), 0, false
		c.Pose.Velocity = c.Velocity
	}
}

// character returns an entity as it is drawn, or nil.
func (p *picture) character(id int64) *Character {
	if id == int64(p.entities.self.id) {
		return &p.own
	}
	i := sort.Search(len(p.others), func(i int) bool { return int64(p.others[i].Entity) >= id })
	if i == len(p.others) || int64(p.others[i].Entity) != id {
		return nil
	}
	return &p.others[i]
}

func (p *picture) Drawn(id int64) (*world.Pose, *geom.Vec3) {
	if c := p.character(id); c != nil {
		return (*world.Pose)(&c.Pose), &c.Velocity
	}
	return nil, nil
}

func (p *picture) Platforms() []geom.Frame { return p.platforms }
func (p *picture) Moment() timeline.Moment { return p.frame.Platforms }
func (p *picture) Len() int                { return 1 + len(p.others) }

func (p *picture) Entity(i int) int64 {
	if i == 0 {
		return int64(p.own.Entity)
	}
	return int64(p.others[i-1].Entity)
}

func (p *picture) Known(id int64) (world.Traits, schema.Row) {
	e := p.entities.find(id)
	if e == nil {
		return 0, nil
	}
	if p.display.NoInterpolation && e != &p.entities.self {
		// It is drawn from that sample, and a shot says so.
		if newest := e.History.At(e.known.newest); newest != nil && newest.Traits&world.PoseTrait != 0 {
			return newest.Traits, newest.Row
		}
	}
	return e.known.traits, e.known.row
}

func (p *picture) Between(id int64) (from, to int64, fraction float64) {
	e := p.entities.find(id)
	if p.display.NoInterpolation {
		return e.known.newest, e.known.newest, 1
	}
	return e.Point.From, e.Point.To, e.Point.Fraction
}
