package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"fmt"

	"github.com/gaitnet/gait/move"
)

// Settings is what a client needs to know of a room's settings to predict.
type Settings struct {
	TickHz, SnapshotHz uint8
	PacketHz           uint8
	// Bank and Queue are the room's limits on unspent steps and waiting inputs.
	Bank, Queue uint16
	Move        move.Params
}

// Welcome is the first reliable message on new lanes.
type Welcome struct {
	// Tick is when the seat was taken.
	Entity, Tick int64
	Settings
	// Grace is how long a seat is kept for a disconnected player, in milliseconds.
	Grace uint32

	// Age is the ticks since the seat was taken, and Epoch that of the room's lease.
	Age, Epoch uint64
	// Told counts the messages before the next, as Hello.Heard does. LastCall is the highest id that the seat has had.
	Told, LastCall uint64
	// Whole says that all that the client knows of the room still holds.
	Whole bool
	// Neighbours says that snapshots have the exact state of what is near the player.
	Neighbours bool
}

// params lists the movement parameters in order. Leaving that to
// package binary's reflection would add 15 KB to a browser's download.
func (w *Welcome) params() []*float64 {
	p, lo, hi := &w.Move, &w.Move.Bounds.Min, &w.Move.Bounds.Max
	return []*float64{
		&p.Radius, &p.Height, &p.CrouchHeight, &p.StepHeight, &p.MaxSlope, &p.SnapDistance,
		&p.WalkSpeed, &p.RunSpeed, &p.CrouchSpeed, &p.IdleSpeed, &p.Acceleration, &p.AirControl, &p.DeadZone,
		&p.Gravity, &p.JumpSpeed, &p.MaxFallSpeed, &p.CoyoteTime, &p.JumpBuffer, &p.JumpCut,
		&p.FallMargin, &lo.X, &lo.Y, &lo.Z, &hi.X, &hi.Y, &hi.Z,
	}
}

// Append appends the message to dst.
func (w *Welcome) Append(dst []byte) []byte {
	le := binary.LittleEndian
	dst = le.AppendUint64(le.AppendUint64(append(dst, WelcomeMessage), uint64(w.Entity)), uint64(w.Tick))
	dst = append(dst, w.TickHz, w.SnapshotHz, w.PacketHz)
	dst = le.AppendUint32(le.AppendUint16(le.AppendUint16(dst, w.Bank), w.Queue), w.Grace)
	for _, p := range w.params() {
		dst = le.AppendUint64(dst, math.Float64bits(*p))
	}
	var flags uint64
	for i, set := range [...]bool{w.Whole, w.Neighbours} {
		if set {
			flags |= 1 << i
		}
	}
	return appendCounts(dst, w.Age, w.Epoch, w.Told, w.LastCall, flags)
}

// ReadWelcome reads and checks a welcome.
func ReadWelcome(message []byte) (w Welcome, err error) {
	if len(message) < len(w.Append(nil)) || message[0] != WelcomeMessage {
		return w, errors.New("the first message is not a welcome")
	}
	le, rest := binary.LittleEndian, message[1:]
	next := func(n int) (field []byte) {
		field, rest = rest[:n], rest[n:]
		return field
	}
	w.Entity, w.Tick = int64(le.Uint64(next(8))), int64(le.Uint64(next(8)))
	w.TickHz, w.SnapshotHz, w.PacketHz = next(1)[0], next(1)[0], next(1)[0]
	w.Bank, w.Queue, w.Grace = le.Uint16(next(2)), le.Uint16(next(2)), le.Uint32(next(4))
	for _, p := range w.params() {
		*p = math.Float64frombits(le.Uint64(next(8)))
	}
	var flags uint64
	if rest, ok := readCounts(rest, &w.Age, &w.Epoch, &w.Told, &w.LastCall, &flags); !ok || len(rest) > 0 || w.Age > MaxTick {
		return w, errors.New("the welcome is malformed")
	}
	w.Whole, w.Neighbours = flags&1 != 0, flags&2 != 0
	if w.TickHz < MinTickHz || w.TickHz > MaxTickHz || min(w.SnapshotHz, w.PacketHz) == 0 || max(w.SnapshotHz, w.PacketHz) > w.TickHz {
		return w, fmt.Errorf("the welcome has impossible rates: %d ticks, %d snapshots and %d packets a second", w.TickHz, w.SnapshotHz, w.PacketHz)
	}
	if w.Tick < 0 || w.Tick > MaxTick {
		return w, fmt.Errorf("the welcome has an impossible tick, %d", w.Tick)
	}
	return w, nil
}
