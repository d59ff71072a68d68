package contact

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// spareSeconds is how much deeper a client keeps its queue of inputs when the room will not wait for them.
const spareSeconds = 1.0 / 30

// Client is the client's half: a [predict.Neighbours].
type Client struct {
	Seat  *predict.Seat
	Scene *Scene
	// OnSettled, if set, follows each step. OnAdopted is told when the room's entity arrives for a body that the player threw.
	OnSettled func()
	OnAdopted func(thrown, entity int64)

	format format
	reach  float64
	// sections holds recent ones by their snapshot, and then one to read into.
	sections  []section
	contested bool
	predicted predictedSet
	painter   painter

	own     Member
	ownBody world.Body
	// ownNewest is the player as of its newest step, and checked the tick of the last check.
	ownNewest Character
	checked   int64
	// threw says that the last check found a stand-in, which a replay takes away until it has thrown it again.
	threw bool
}

// StartClient implements predict.Mechanic.
func (d *Declared) StartClient(s *predict.Seat) {
	s.StartNeighbours = func() predict.Neighbours {
		c := &Client{Seat: s, Scene: newScene(s.Stage), format: newFormat(d), sections: make([]section, snapshot.Depth(s.SnapshotHz)+1)}
		c.own = Member{ID: s.Character.Entity, Character: &Character{Body: &c.ownBody}}
		c.predicted.scene = c.Scene
		c.painter = painter{seat: s, set: &c.predicted, own: &c.own}
		if d.Bodies != nil {
			c.Scene.Solver = d.Bodies.StartPredicting(c)
			_, c.reach = d.Bodies.Budget()
		}
		return c
	}
}

func (c *Client) section(snapshot int64) *section {
	return &c.sections[snapshot&int64(len(c.sections)-2)]
}

// Read implements predict.Neighbours.
func (c *Client) Read(r *bits.Reader, number, age int64) {
	var base []entry
	if age > 0 {
		if c.section(number-age).snapshot != number-age {
			r.Fail(snapshot.ErrNoBaseline)
			return
		}
		base = c.section(number - age).entries
	}
	read, place := &c.sections[len(c.sections)-1], c.section(number)
	c.format.read(r, read, base, c.own.ID)
	if r.Err() == nil && place.snapshot <= number {
		read.snapshot = number
		*read, *place = *place, *read
	}
}

// Check implements predict.Neighbours.
func (c *Client) Check(number, tick int64) predict.Difference {
	s := c.section(number)
	if s.snapshot != number {
		return predict.Difference{}
	}
	c.contested = s.contested
	c.loadOwn(tick)
	c.threw = slices.ContainsFunc(c.predicted.all, func(p *predicted) bool { return Thrown(p.ID) })
	// What is this far off now may have been within reach since the last check.
	const parting = 20 // metres a second
	within := MaxReach + parting*float64(max(tick-c.checked, 0))/c.Seat.Hz
	c.checked = tick
	differs, near := c.predicted.take(s, tick, Grown(c.own.Bounds, within), c.adopt)
	found := predict.Difference{Any: differs, Near: near || s.blind}
	// Those who are behind the player in the room are not near enough to touch it, so they catch up without it.
	for behind := c.predicted.oldest(tick) + 1; differs && behind <= tick; behind++ {
		c.predicted.spreadChanges(behind, nil)
		c.predicted.begin(behind, nil, true, false)
		c.predicted.stepOthers(0, firstThrown)
		c.settle()
	}
	if differs && tick < c.Seat.Character.Newest() {
		c.spreadChanges(tick + 1) // so that Steps knows how many there are to begin with
	}
	return found
}

func (c *Client) adopt(thrown, entity int64) {
	c.painter.rename(thrown, entity)
	c.OnAdopted(thrown, entity)
}

func (c *Client) loadOwn(tick int64) {
	c.ownBody, c.own.Tick = world.BodyOf(c.Seat.Character.State(tick)), tick
	c.own.Character.Pinned = c.ownBody.Owned
	c.Scene.Moved(&c.own)
}

// Steps implements predict.Neighbours.
func (c *Client) Steps() int64 {
	if c.threw {
		return 0
	}
	steps := int64(1)
	for _, p := range c.predicted.all {
		if p.changed && (p.Body == nil || p.Body.Speed() > 0) {
			steps++
		}
	}
	return steps
}

// spreadChanges leaves the player as it starts the tick.
func (c *Client) spreadChanges(tick int64) {
	c.loadOwn(tick)
	old := c.own.Bounds
	c.loadOwn(tick - 1)
	own := c.predicted.courseOf(old, c.own.Bounds, max(c.own.speed(), c.Scene.Params(&c.own).RunSpeed))
	c.predicted.spreadChanges(tick, &own)
}

// BeforeStep implements predict.Neighbours.
func (c *Client) BeforeStep(tick int64, replay bool) {
	if replay {
		c.spreadChanges(tick)
	} else {
		c.loadOwn(tick - 1)
	}
	c.predicted.begin(tick, &c.own, replay, c.Seat.Character.Stale() > 0)
	c.predicted.stepOthers(0, c.own.ID)
	c.Scene.beforeStep(&c.own, c.Seat.Character.Step())
}

// AfterStep implements predict.Neighbours.
func (c *Client) AfterStep(tick int64) {
	row := c.Seat.Character.State(tick)
	stepped := world.BodyOf(row)
	c.ownBody = stepped
	c.Scene.afterStep(&c.own, c.Seat.Character.Step())
	c.predicted.stepOthers(c.own.ID, firstThrown)
	c.settle()
	if c.ownBody.State != stepped.State {
		world.SetBody(row, &c.ownBody)
	}
	if tick == c.Seat.Character.Newest() {
		c.ownNewest = *c.own.Character
	}
}

func (c *Client) settle() {
	c.Scene.settle()
	c.predicted.save()
	if c.OnSettled != nil {
		c.OnSettled()
	}
}

// Throw adds a body that the player's step has made. It stands in for the room's until that arrives.
func (c *Client) Throw(b Body) *Member { return c.predicted.throw(b) }

// SpareTicks implements predict.Neighbours.
func (c *Client) SpareTicks() int64 {
	if !c.contested {
		return 0
	}
	return int64(float64(spareSeconds*c.Seat.Hz) + 0.75)
}

// Reach implements predict.Neighbours.
func (c *Client) Reach() float64 { return c.reach }

// Draw implements predict.Neighbours.
func (c *Client) Draw(f *interpolate.Frame, how interpolate.Smoothing) {
	// A check, or a replay that is under way, leaves them at an earlier tick.
	newest := c.Seat.Character.Newest()
	if c.own.Tick != newest {
		c.own.Character.Seated, c.own.Character.Carried = c.ownNewest.Seated, c.ownNewest.Carried
		c.loadOwn(newest)
	}
	for _, p := range c.predicted.all {
		c.predicted.load(p, min(max(newest, p.first), p.last))
	}
	c.painter.draw(f, how)
}

// Thrown reports whether an id is a stand-in's, and no entity.
func Thrown(id int64) bool { return id >= firstThrown }

func pairOf(passes [][2]int64, a, b *Member) bool {
	return slices.Contains(passes, [2]int64{min(a.ID, b.ID), max(a.ID, b.ID)})
}
