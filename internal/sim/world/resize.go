package world

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/move"
)

// Growth says how a character may take a larger size.
type Growth uint8

// The ways to grow.
const (
	// MakingRoom lets it be pushed away from what it touches.
	MakingRoom Growth = iota
	// InPlace is for one that the game, a vehicle or its owner's physics moves.
	InPlace
	// Unchecked is for one that has yet to spawn.
	Unchecked
)

// Resize gives a character the size that it has been asked to have, if there is room for that
// at the controller's tick. It leaves the controller with the character's parameters.
func (s *Stage) Resize(b *Body, c *motor.Controller, how Growth) *move.Params {
	o := &b.Overrides
	if o.Any && s.resolve(o).wanted != o.Size {
		was, from := o.Size, s.SizeOf(b)
		o.Size = s.resolve(o).wanted
		c.Use(s.ParamsOf(b))
		if !mayResize(b, c, from, s.SizeOf(b), how) {
			o.Size = was
		}
	}
	o.Any = o.Any && *o != Overrides{Any: true}
	p := s.ParamsOf(b)
	c.Use(p)
	return p
}

func mayResize(b *Body, c *motor.Controller, from, to move.Size, how Growth) bool {
	if b.Attached {
		// Its body is not where it is carried, so there is no telling whether it has room.
		return to.Radius <= from.Radius && to.Height <= from.Height && to.CrouchHeight <= from.CrouchHeight
	}
	return how == Unchecked || c.Grow(&b.State, from, how == MakingRoom)
}

// Ask sets what [Stage.Override] returned. [Stage.Resize] must follow.
func (b *Body) Ask(asked move.Params) { b.Overrides.Any, b.Overrides.Asked = true, asked }

// AskedRow returns a body's row with nothing in it but a value of Asked. A grant to the body is of such a row.
func AskedRow(asked move.Params) schema.Row {
	var b Body
	b.Overrides.Asked = asked
	row := slices.Clone(bodies.Zero)
	SetBody(row, &b)
	return row
}

// SetParams changes the stepping character's parameters, unless they would not be valid.
func (s *Step) SetParams(change func(*move.Params)) error {
	p := s.Asked(&s.Body.Overrides)
	if change != nil {
		change(&p)
	}
	asked, err := s.Override(p)
	if err == nil {
		s.Body.Ask(asked)
		s.resize()
	}
	return err
}

// resize brings the step's Params and its controller up to date with its body.
func (s *Step) resize() {
	how := MakingRoom
	if s.mover == Unmoved || s.mover == Hovering || s.Around != nil && s.Around.Seated() {
		how = InPlace
	}
	s.use(s.Resize(&s.Body, s.Controller, how))
}

// useParams is resize for a body that has been put back as it was.
func (s *Step) useParams() { s.use(s.ParamsOf(&s.Body)) }

func (s *Step) use(p *move.Params) {
	if p != s.using {
		s.Params, s.using = *p, p
	}
	s.Controller.Use(p)
}

// For returns the controller, set to move a character as of a tick.
func (s *Step) For(b *Body, tick int64) *motor.Controller {
	s.Controller.SetTick(tick)
	s.Controller.Use(s.ParamsOf(b))
	return s.Controller
}
