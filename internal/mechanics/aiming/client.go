package aiming

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// A look counts for the longer of these after the next, as a game may aim by the camera that it last drew.
	lookMemory, lookFrames = 100 * time.Millisecond, 2
	// maxLooks covers that for a mouse that reports 8,000 times a second.
	maxLooks = 1024
)

// clientSide refuses a shot along which its player has not been looking.
type clientSide struct {
	*Declared
	seat  *predict.Seat
	frame int
	// looks is the latest, oldest first.
	looks []timedLook
}

type timedLook struct {
	tick  int64
	frame int
	dir   geom.Vec3
}

// StartClient implements predict.Mechanic.
func (d *Declared) StartClient(s *predict.Seat) {
	c := &clientSide{Declared: d, seat: s}
	s.AfterDraw = append(s.AfterDraw, c.endFrame)
	s.OnLook, s.OnAim, s.LooksHeld = append(s.OnLook, c.remember), append(s.OnAim, c.check), true
}

func (c *clientSide) remember(yaw, pitch float64) {
	if len(c.looks) == maxLooks {
		c.looks = c.looks[1:]
	}
	c.looks = append(c.looks, timedLook{c.seat.Picture.Moment().Tick, c.frame, geom.Look(yaw, pitch)})
}

func (c *clientSide) endFrame() {
	c.frame++
	since := c.seat.Picture.Moment().Tick - world.Ticks(lookMemory, c.seat.Stage.Hz)
	for len(c.looks) > 1 && c.looks[1].tick < since && c.looks[1].frame < c.frame-lookFrames {
		c.looks = c.looks[1:]
	}
}

func (c *clientSide) check(call *predict.Call, aim predict.Aim) {
	within, tied := c.within[call.Index]
	if !tied {
		return
	}
	const rounding = 1e-5
	dir, _ := call.Command.Aim(call.Payload)
	matches := func(l timedLook) bool { return l.dir.Dot(dir) >= geom.Cos(within+rounding) }
	if matches(timedLook{dir: aim.Look}) || slices.ContainsFunc(c.looks, matches) {
		return
	}
	// A game may fire first, and set the same frame's input afterwards.
	call.Veto = func() world.Refusal {
		if slices.ContainsFunc(c.looks, matches) {
			return ""
		}
		return NotLooking
	}
}
