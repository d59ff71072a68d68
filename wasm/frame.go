package wasm

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/world"
)

// web/sdk/frame.ts is the twin of this file.

func (b *bridge) writeFrame() {
	w := &b.reply
	b.outgoing.moveTo(w)
	b.noteGliding()
	b.notices.moveTo(w)
	w.flag(b.client.Resuming())

	disconnect, ended := errors.AsType[*gait.Disconnect](b.client.Err())
	if w.flag(ended); ended {
		w.text(disconnect.Reason.String())
		w.text(disconnect.Error())
	}

	own, joined := b.client.Own()
	if w.flag(joined); !joined {
		return
	}
	rules, others, platforms, path := b.rules(), b.client.Others(), b.client.Platforms(), b.client.View().Path()
	w.character(&own, rules)
	w.flag(own.Owned)
	w.numbers(own.Turned)
	w.vec3(b.guest.Sight().Eye)
	w.numbers(float64(len(others)))
	for i := range others {
		w.character(&others[i], rules)
	}
	w.numbers(float64(len(platforms)))
	for _, frame := range platforms {
		w.frame(frame)
	}
	w.numbers(float64(len(path)))
	for _, point := range path {
		w.vec3(point)
	}
	w.stats(b.client.Stats())
}

func (w *writer) character(c *client.Character, rules *world.Rules) {
	w.pose(&c.Pose, rules)
	w.numbers(float64(c.Entity), c.Velocity.X, c.Velocity.Y, c.Velocity.Z, float64(c.Tick)+c.Fraction)
	w.flag(c.Extrapolated)
	w.pose(&c.Latest, rules)
}

// pose puts its small parts in a byte each, since a frame has two poses for every character.
func (w *writer) pose(p *gait.Pose, rules *world.Rules) {
	var crouched, mode, motion int
	if p.Crouched {
		crouched = 1
	}
	if p.Mode != "" {
		mode = 1 + slices.IndexFunc(rules.Modes, func(m world.Mode) bool { return m.Name == p.Mode })
	}
	if p.Motion != "" {
		motion = 1 + slices.IndexFunc(rules.Motions, func(m world.Motion) bool { return m.Name == p.Motion })
	}
	w.numbers(p.Pos.X, p.Pos.Y, p.Pos.Z, p.Yaw, p.Pitch)
	*w = append(*w, byte(p.Locomotion), byte(crouched), p.Cut, byte(p.Kind), byte(mode), byte(motion))
	*w = binary.LittleEndian.AppendUint16(*w, uint16(p.Platform))
}

func (w *writer) stats(s client.Stats) {
	w.durations(s.RTT, s.Jitter, s.Delay)
	w.numbers(s.Loss, float64(s.QueueDepth), float64(s.Corrections), float64(s.Snapshots), float64(s.BytesUp), float64(s.BytesDown))
}
