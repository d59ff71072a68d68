package solids

import (
	"errors"
	mathbits "math/bits"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// A message is the room's tick, and then records. Each record starts with one of these.
const (
	solidRecord = iota
	endOfMessage
	changeRecord
	dropRecord
	driveRecord
	partRecord
	// heardRecord says that the client has now been told of the changes up to the message's tick.
	heardRecord
	// readyRecord says that it has what is next to its character, as of a count of cuts.
	readyRecord
)

const (
	tickOrder  = 14
	driveSteps = 1 << 16
)

var errMalformed = errors.New("a message about solids is malformed")

// coder writes the fields of a message's records, or if it has a reader reads them. Each method returns the value either way.
// IDs and places are relative to the last in the message, and each form is spelled out only once.
type coder struct {
	w   *bits.Writer
	r   *bits.Reader
	now int64

	lastID  int64
	lastPos geom.Vec3
	forms   []world.SolidForm
}

func (c *coder) start(now int64) {
	c.now, c.lastID, c.lastPos, c.forms = int64(c.uint(uint64(now), tickOrder)), 0, geom.Vec3{}, c.forms[:0]
}

func (c *coder) uint(v uint64, order int) uint64 {
	if c.r != nil {
		return c.r.Uint(order)
	}
	c.w.Uint(v, order)
	return v
}

func (c *coder) int(v int64, order int) int64 {
	u := c.uint(uint64(v<<1^v>>63), order)
	return int64(u>>1) ^ -int64(u&1)
}

func (c *coder) bits(v uint64, n int) uint64 {
	if c.r != nil {
		return c.r.Bits(n)
	}
	c.w.Bits(v, n)
	return v
}

func (c *coder) bool(v bool) bool {
	if c.r != nil {
		return c.r.Bool()
	}
	return c.w.Bool(v)
}

// below codes a number from 0 up to a limit.
func (c *coder) below(v, limit int) int {
	u := c.uint(uint64(v), 0)
	if c.r != nil && u >= uint64(limit) {
		c.r.Fail(errMalformed)
		return 0
	}
	return int(u)
}

func (c *coder) text(v string, limit int) string {
	if c.r != nil {
		return string(c.r.Bytes(nil, limit))
	}
	c.w.Bytes([]byte(v))
	return v
}

// round is short for a number that ends in zero bits, as those of things built on a grid do.
func (c *coder) round(v int64) int64 {
	if !c.bool(v != 0) {
		return 0
	}
	shift := c.bits(uint64(min(mathbits.TrailingZeros64(uint64(v)), 15)), 4)
	return c.int(v>>shift, 2) << shift
}

func (c *coder) metres(v float64) float64 {
	return float64(float64(c.round(int64(v*grid.PerMetre))) / grid.PerMetre)
}

func (c *coder) vec(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: c.metres(v.X), Y: c.metres(v.Y), Z: c.metres(v.Z)}
}

func (c *coder) tick(v int64) int64 { return c.now + c.int(v-c.now, 4) }

// tickOr is for a tick that is mostly one far off.
func (c *coder) tickOr(v, usual int64) int64 {
	if c.bool(v == usual) {
		return usual
	}
	return c.tick(v)
}

func (c *coder) id(v int64) int64 {
	const low = callBits + perCallBits
	high := c.lastID>>low + c.int(v>>low-c.lastID>>low, 0)
	c.lastID = high<<low | (c.lastID+c.int(v&(1<<low-1)-c.lastID&(1<<low-1), 6))&(1<<low-1)
	c.lastID &= 2*builtByPlayer - 1
	return c.lastID
}

func (c *coder) placement(p geom.Placement) geom.Placement {
	c.lastPos = c.lastPos.Add(c.vec(p.Pos.Sub(c.lastPos)))
	p = geom.Placement{Pos: c.lastPos, Yaw: yawOf(c.round(stepsOf(p.Yaw)))}
	if c.r != nil {
		c.r.Fail(checkPlacement(p))
	}
	return p
}

func (c *coder) form(f world.SolidForm) world.SolidForm {
	if known := c.below(1+slices.Index(c.forms, f), len(c.forms)+1); known > 0 {
		return c.forms[known-1]
	}
	if c.bool(f.Prefab != "") {
		f.Prefab = c.text(f.Prefab, level.MaxName)
	} else {
		f.Size, f.Ramp = c.vec(f.Size), c.bool(f.Ramp)
	}
	if s := &f.Surface; c.bool(*s != level.Surface{}) {
		s.OneWay, s.Slippery, s.Conveyor = c.bool(s.OneWay), c.metres(s.Slippery), c.vec(s.Conveyor)
	}
	f.Kind, f.Builder = c.text(f.Kind, MaxKind), int64(c.uint(uint64(f.Builder), 0))
	c.forms = append(c.forms, f)
	return f
}

// origin codes what a solidRecord has and a changeRecord lacks.
func (c *coder) origin(e *entry) {
	e.SolidForm, e.Placement, e.born = c.form(e.SolidForm), c.placement(e.Placement), c.tickOr(e.born, longAgo)
}

// changes codes the rest of both.
func (c *coder) changes(e *entry) {
	e.Data, e.gone = uint32(c.uint(uint64(e.Data), 0)), c.tickOr(e.gone, never)
	for i := 0; c.bool(i < len(e.glides)); i++ {
		if c.r != nil {
			e.glides = append(e.glides, glide{})
		}
		g := &e.glides[i]
		g.tick, g.ticks, g.carrier = c.tick(g.tick), 1+int64(c.uint(uint64(g.ticks-1), 2)), collide.ID(c.bits(uint64(g.carrier), 10))
		g.from, g.to = c.placement(g.from), c.placement(g.to)
	}
}

func (c *coder) drive(d collide.Drive) collide.Drive {
	share := func(v float64) float64 {
		return float64(float64(min(c.round(int64(v*driveSteps))&(2*driveSteps-1), driveSteps)) / driveSteps)
	}
	return collide.Drive{Platform: c.below(d.Platform, level.MaxPlatforms+1), Tick: c.tick(d.Tick), From: share(d.From), To: share(d.To)}
}

func (c *coder) part(index int, change partChange) (int, partChange) {
	return c.below(index, level.MaxPieces), partChange{tick: c.tick(change.tick), gone: c.bool(change.gone)}
}
