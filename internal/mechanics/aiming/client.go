package aiming

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// lookMemory is how long a look still counts, as a game may aim by a camera that is a frame or two old.
	lookMemory = 100 * time.Millisecond
	// maxLooks covers that for a mouse that reports 8,000 times a second.
	maxLooks = 1024
)

// clientSide refuses a shot along which its player has not been looking.
type clientSide struct {
	*Declared
	// looks is the latest, oldest first.
	looks []timedLook
}

type timedLook struct {
	at  time.Duration
	dir geom.Vec3
}

// StartClient implements predict.Mechanic.
func (d *Declared) StartClient(s *predict.Seat) {
	c := &clientSide{Declared: d}
	s.OnLook, s.OnAim, s.LooksHeld = append(s.OnLook, c.remember), append(s.OnAim, c.check), true
}

func (c *clientSide) remember(at time.Duration, yaw, pitch float64) {
	for len(c.looks) == maxLooks || len(c.looks) > 1 && c.looks[1].at < at-lookMemory {
		c.looks = c.looks[1:]
	}
	c.looks = append(c.looks, timedLook{at, geom.Look(yaw, pitch)})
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
