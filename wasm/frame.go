package wasm

import (
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
)

// frame is everything to draw at one moment.
type frame struct {
	Own       ownCharacter
	Eye       geom.Vec3
	Others    []character
	Hidden    []gait.Entity
	Platforms []platformPose
	Path      []geom.Vec3
	Stats     stats
	Things    []thing
	Playbacks []playback
	Bodies    bodies
}

// A character holds only float64s, so that a frame's are copied whole. These types say how the SDK reads each.
type (
	flag       float64
	locomotion float64
	kind       float64
	// ordinal is a place in a list counted from 1, or 0 for none.
	ordinal float64
)

func flagOf(on bool) flag {
	if on {
		return 1
	}
	return 0
}

type pose struct {
	Pos            geom.Vec3
	Yaw, Pitch     float64
	Locomotion     locomotion
	Crouched, Dead flag
	Cut            float64
	Kind           kind
	Mode, Motion   declared
	Platform       ordinal
}

type platformPose struct {
	geom.Placement
	Rotation geom.Quat
}

type character struct {
	pose
	Entity                       float64
	Velocity                     geom.Vec3
	Tick                         float64
	Extrapolated, Predicted      flag
	Radius, Height, CrouchHeight float64
	Latest                       pose
}

type ownCharacter struct {
	character
	Owned  bool
	Turned float64
}

// playback is kept apart from its character, so that a game with no rigs pays nothing for it.
type playback struct {
	// Of is 0 for the player's own character, and counts the others from 1.
	Of        float64
	Rig, Clip declared
	Time      float64
}

type stats struct {
	RTT, Jitter, Delay                 time.Duration
	Loss                               float64
	QueueDepth, Corrections, Snapshots int
	BytesUp, BytesDown                 int64
}

type thing struct {
	world.Thing
	// Number is that of its declaration.
	Number int
}

// framer makes frames, and reuses their memory.
type framer struct {
	picture binding.Picture
	frame   frame
}

// draw returns the frame of a client's last update, which is valid until the next call, or nil if there is none.
func (m *framer) draw(g *binding.Game, c *client.Client) *frame {
	own, joined := c.Own()
	if !joined {
		return nil
	}
	m.picture.Draw(g, c)
	f, s, count := &m.frame, c.Stats(), len(m.picture.Others)
	f.Own.set(g, &own)
	f.Own.Owned, f.Own.Turned = own.Owned, own.Turned
	f.Eye, f.Hidden, f.Platforms, f.Path = c.Eye(), c.Hidden(), f.Platforms[:0], c.View().Path()
	for _, at := range c.PlatformFrames() {
		f.Platforms = append(f.Platforms, platformPose{at.Placement, at.Quat()})
	}
	f.Stats = stats{s.RTT, s.Jitter, s.Delay, s.Loss, s.QueueDepth, s.Corrections, s.Snapshots, s.BytesUp, s.BytesDown}
	f.Others, f.Things = slices.Grow(f.Others[:0], count)[:count], f.Things[:0]
	for i, other := range m.picture.Others {
		f.Others[i].set(g, other)
	}
	for _, t := range m.picture.Things {
		f.Things = append(f.Things, thing{t.Thing, t.Of.Number})
	}
	f.Playbacks = f.Playbacks[:0]
	if g.Rules.Rigs != nil {
		f.addPlayback(g, c.View(), own.Entity, 0)
		for i, other := range m.picture.Others {
			f.addPlayback(g, c.View(), other.Entity, i+1)
		}
	}
	f.Bodies.set(&m.picture.Bodies)
	return f
}

func (f *frame) addPlayback(g *binding.Game, v *gait.View, e gait.Entity, place int) {
	if p, playing := v.Playback(e); playing {
		f.Playbacks = append(f.Playbacks, playback{float64(place), refer(g.Named(binding.Rig, p.Rig)), refer(g.Named(binding.Clip, p.Clip)), p.Time})
	}
}

func (c *character) set(g *binding.Game, from *client.Character) {
	c.pose.set(g, &from.Pose)
	c.Entity, c.Velocity, c.Tick = float64(from.Entity), from.Velocity, float64(from.Tick)+from.Fraction
	c.Extrapolated, c.Predicted = flagOf(from.Extrapolated), flagOf(from.Predicted)
	c.Radius, c.Height, c.CrouchHeight = from.Size.Radius, from.Size.Height, from.Size.CrouchHeight
	c.Latest.set(g, &from.Latest)
}

func (p *pose) set(g *binding.Game, from *gait.Pose) {
	p.Pos, p.Yaw, p.Pitch, p.Cut = from.Pos, from.Yaw, from.Pitch, float64(from.Cut)
	p.Locomotion, p.Kind, p.Platform = locomotion(from.Locomotion), kind(from.Kind), ordinal(from.Platform)
	p.Crouched, p.Dead = flagOf(from.Crouched), flagOf(from.Dead)
	p.Mode, p.Motion = refer(g.Named(binding.Mode, from.Mode)), refer(g.Named(binding.Motion, from.Motion))
}
