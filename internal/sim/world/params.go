package world

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// Overrides is how one character's parameters differ from the room's. Being part of
// its body, they are predicted, compared, sent and saved as that is.
type Overrides struct {
	// Any is false if the rest is all zero, as it is for most characters.
	Any bool
	// Asked is what the game has set. A field that is zero is the room's, and askedZero stands for zero.
	Asked move.Params `gait:"-1e7..1e7,step=1/1000000"`
	// Size is the capsule that it has, or zero for the room's. It is the one that was asked for, once that fits.
	Size move.Size `gait:"0..100,step=1/1000000"`
}

const (
	// paramSteps and maxParam are as in the tags of Overrides.
	paramSteps, maxParam = 1e6, 1e7
	askedZero            = -1 / paramSteps
	// maxResolved bounds a stage's cache, which starts afresh when it is full.
	maxResolved = 1 << 13

	paramCount = unsafe.Sizeof(move.Params{}) / 8
)

// ParamValues returns every number in some parameters, all of which are float64.
func ParamValues(p *move.Params) *[paramCount]float64 {
	return (*[paramCount]float64)(unsafe.Pointer(p))
}

// roundParam rounds as a row does.
func roundParam(x float64) float64 { return math.Floor(float64(x*paramSteps)+0.5) / paramSteps }

// Override returns the Asked of a character that is to have some parameters, or why it cannot.
func (s *Stage) Override(p move.Params) (asked move.Params, err error) {
	err = p.Validate()
	if err != nil {
		return asked, err
	}
	rooms, to := ParamValues(&s.Params), ParamValues(&asked)
	for i, value := range ParamValues(&p) {
		switch {
		case value == rooms[i]:
		case math.Abs(value) > maxParam:
			return move.Params{}, fmt.Errorf("move: Bounds is %v, but a character's own must be within 10,000 km", p.Bounds)
		case roundParam(value) == 0:
			to[i] = askedZero
		default:
			to[i] = roundParam(value)
		}
	}
	return asked, nil
}

// Asked returns the parameters that the game has set for a character, whether or not their size fits yet.
func (s *Stage) Asked(o *Overrides) move.Params {
	p := s.Params
	to := ParamValues(&p)
	for i, value := range ParamValues(&o.Asked) {
		if value == askedZero {
			to[i] = 0
		} else if value != 0 {
			to[i] = value
		}
	}
	return s.mended(p)
}

// InForce returns the parameters that a character moves by. Unlike [Stage.ParamsOf], any goroutine may call it.
func (s *Stage) InForce(o *Overrides) move.Params {
	p, size := s.Asked(o), s.sizeOr(o.Size)
	p.Radius, p.Height, p.CrouchHeight = size.Radius, size.Height, size.CrouchHeight
	return s.mended(p)
}

// mended makes parameters valid. Each change to them was, but rounding can undo that, and
// so can two changes that cross, or a restore into a room with other parameters.
func (s *Stage) mended(p move.Params) move.Params {
	p.Height = max(p.Height, 2*p.Radius)
	p.CrouchHeight, p.StepHeight = geom.Clamp(p.CrouchHeight, 2*p.Radius, p.Height), min(p.StepHeight, p.Height)
	p.MaxSlope = min(p.MaxSlope, geom.Radians(85))
	if p.Validate() != nil {
		p.Bounds = s.Params.Bounds
		if p.Validate() != nil {
			return s.Params
		}
	}
	return p
}

// SizeOf returns the capsule that a character has.
func (s *Stage) SizeOf(b *Body) move.Size { return s.sizeOr(b.Overrides.Size) }

func (s *Stage) sizeOr(own move.Size) move.Size {
	if own.Radius == 0 {
		return move.Size{Radius: s.Params.Radius, Height: s.Params.Height, CrouchHeight: s.Params.CrouchHeight}
	}
	return own
}

// resolved is all that follows from one value of Overrides.
type resolved struct {
	params move.Params
	// wanted is the Size that it will have once it has room.
	wanted move.Size
}

// resolvedKey is the bits of Asked and Size, which hash faster than floats.
type resolvedKey [paramCount + 3]uint64

// ParamsOf returns the parameters that a character moves by. They are shared, and never change.
func (s *Stage) ParamsOf(b *Body) *move.Params {
	if !b.Overrides.Any {
		return &s.Params
	}
	return &s.resolve(&b.Overrides).params
}

func (s *Stage) resolve(o *Overrides) *resolved {
	key := (*resolvedKey)(unsafe.Pointer(&o.Asked))
	r := s.resolved[*key]
	if r != nil {
		return r
	}
	r = &resolved{params: s.InForce(o)}
	if size := s.Asked(o).Size(); size != s.Params.Size() {
		r.wanted = move.Size{Radius: roundParam(size.Radius), Height: roundParam(size.Height), CrouchHeight: roundParam(size.CrouchHeight)}
	}
	if s.resolved == nil || len(s.resolved) == maxResolved {
		s.resolved = map[resolvedKey]*resolved{}
	}
	s.resolved[*key] = r
	return r
}
