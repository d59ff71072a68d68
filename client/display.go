package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Display says how the picture is made. Nothing in it changes the simulation.
// Start from DefaultDisplay.
type Display struct {
	// Delay is how far behind the arriving snapshots others are drawn, up to
	// 1 s. Zero adapts it to jitter and loss, from 100 ms on a good link.
	Delay time.Duration
	// Extrapolation is how long others carry on when snapshots run out, up to 500 ms.
	Extrapolation time.Duration
	// InputDelay, up to [MaxInputDelay], is how long the player's inputs and predicted commands wait to take effect. They
	// are sent at once, so the client predicts that much less far ahead, and its errors about others are smaller.
	// It is held to about the round trip. A thin client has none, nor does a character that its owner moves.
	InputDelay time.Duration
	// Own hides the player's corrections, and Others hides wrong extrapolations.
	Own, Others Smoothing
	// Neighbours hides the errors of the other characters and the bodies that are predicted.
	Neighbours Smoothing

	// These two show what the netcode is hiding. NoPrediction draws the
	// player like anyone else; NoInterpolation draws the newest snapshot as it is.
	NoPrediction, NoInterpolation bool
}

// MaxInputDelay is the longest [Display.InputDelay]: 100 ms.
const MaxInputDelay = world.MaxInputDelay

// Smoothing says how a sudden error is taken out of the picture.
type Smoothing struct {
	Mode SmoothingMode
	// Position and Rotation are how long each takes.
	Position, Rotation time.Duration
	// SnapDistance is the error, in metres, past which nothing is smoothed, but for a knockback.
	SnapDistance float64
	// TopSpeed, unless zero, is the fastest that an error fades, in metres a second.
	// One that would then take over half a second goes faster.
	TopSpeed float64
}

// SmoothingMode is the curve along which an error fades.
type SmoothingMode uint8

// The smoothing modes.
const (
	SmoothOff         SmoothingMode = iota
	SmoothLinear                    // at a steady pace, gone when the time is up
	SmoothExponential               // quickly at first, 95% gone when the time is up
)

// DefaultDisplay returns the settings that a client has unless told otherwise: 100 ms of Extrapolation; Own
// exponential over 200 ms, at up to 10 m/s; Others linear over 150 ms. Both turn over 100 ms, and snap past 3 m.
// Neighbours is exponential over 80 ms, at up to 20 m/s, and snaps past 50 m.
func DefaultDisplay() Display {
	return Display{
		Extrapolation: 100 * time.Millisecond,
		Own:           Smoothing{SmoothExponential, 200 * time.Millisecond, 100 * time.Millisecond, 3, 10},
		Others:        Smoothing{SmoothLinear, 150 * time.Millisecond, 100 * time.Millisecond, 3, 0},
		Neighbours:    Smoothing{SmoothExponential, 80 * time.Millisecond, 100 * time.Millisecond, 50, 20},
	}
}

func (d Display) check() error {
	switch {
	case d.Delay < 0 || d.Delay > time.Second:
		return fmt.Errorf("Display.Delay is %v: it must be from 0 to 1s", d.Delay)
	case d.Extrapolation < 0 || d.Extrapolation > 500*time.Millisecond:
		return fmt.Errorf("Display.Extrapolation is %v: it must be from 0 to 500ms", d.Extrapolation)
	case d.InputDelay < 0 || d.InputDelay > MaxInputDelay:
		return fmt.Errorf("Display.InputDelay is %v: it must be from 0 to %v", d.InputDelay, MaxInputDelay)
	}
	return errors.Join(d.Own.check("Own"), d.Others.check("Others"), d.Neighbours.check("Neighbours"))
}

func (s Smoothing) check(name string) error {
	switch {
	case s.Mode > SmoothExponential:
		return fmt.Errorf("Display.%s.Mode is %d, which is no smoothing mode", name, s.Mode)
	case s.Position < 0 || s.Rotation < 0:
		return fmt.Errorf("Display.%s has a negative time", name)
	case !(s.TopSpeed >= 0):
		return fmt.Errorf("Display.%s.TopSpeed is %g: it must be 0 or more", name, s.TopSpeed)
	case s.Mode != SmoothOff && !(s.SnapDistance > 0):
		return fmt.Errorf("Display.%s.SnapDistance is %g: it must be above 0, or nothing is smoothed", name, s.SnapDistance)
	}
	return nil
}

func (s Smoothing) curve() interpolate.Smoothing {
	return interpolate.Smoothing{
		Linear: s.Mode == SmoothLinear, Exponential: s.Mode == SmoothExponential,
		Position: s.Position, Rotation: s.Rotation, SnapDistance: s.SnapDistance, TopSpeed: s.TopSpeed,
	}
}
