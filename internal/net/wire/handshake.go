// Package wire is the messages that a room and a client exchange, apart from
// the entities in a snapshot. docs/protocol.md specifies them.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Version is the version of the protocol.
const Version = 2

// MessageVersion is the last Version that changed a room's reliable messages, which checkpoints store.
const MessageVersion = 2

// A handshake packet starts with one of these odd bytes. Their place, the
// version in a hello and all of a goodbye are the same in every version.
const (
	helloMark   = "\x01gait"
	goodbyeMark = "\x03"
	afreshMark  = "\x05"
)

// IsData reports whether a packet belongs to the lanes.
func IsData(packet []byte) bool { return len(packet) > 0 && packet[0]&1 == 0 }

// Hello says what a client is playing. It prefixes its packets until it is welcomed.
type Hello struct {
	Protocol    uint16
	Game        string
	GameVersion string
	Layout      [8]byte
	Level       level.Hash
	// Token is the client's secret, which names its seat. Resume says that it has been welcomed to that.
	Token  Token
	Resume bool
	// Thin says that it does not predict, and sends what it holds in place of each tick's input.
	Thin bool
	// Spectator says that it only watches.
	Spectator bool

	// Lanes numbers the client's lanes, and Used says that it has had a packet on them.
	Lanes uint64
	Used  bool
	// Heard counts the reliable messages that it has read, not counting welcomes. Epoch is the highest that it has seen.
	Heard, Epoch uint64
}

// Afresh tells a client that the room does not have its lanes, as after a restore. It must start new ones, with this number.
type Afresh struct{ Lanes, Epoch uint64 }

// Append appends the packet to dst.
func (a Afresh) Append(dst []byte) []byte {
	return appendCounts(append(dst, afreshMark...), a.Lanes, a.Epoch)
}

// ReadAfresh reads an Afresh, if the packet is one.
func ReadAfresh(packet []byte) (a Afresh, ok bool) {
	rest, ok := bytes.CutPrefix(packet, []byte(afreshMark))
	if ok {
		rest, ok = readCounts(rest, &a.Lanes, &a.Epoch)
	}
	return a, ok && len(rest) == 0
}

// maxCount is more than any counter will reach, and far enough from overflow for one to count on from it.
const maxCount = 1 << 60

func appendCounts(dst []byte, counts ...uint64) []byte {
	for _, n := range counts {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

func readCounts(data []byte, counts ...*uint64) (rest []byte, ok bool) {
	for _, count := range counts {
		value, n := binary.Uvarint(data)
		if n <= 0 || value > maxCount {
			return nil, false
		}
		*count, data = value, data[n:]
	}
	return data, true
}

// Token is the secret with which a client resumes its seat.
type Token [16]byte

// Append appends the hello to dst.
func (h Hello) Append(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint16(append(dst, helloMark...), h.Protocol)
	dst = append(append(dst, byte(len(h.Game))), h.Game...)
	dst = append(append(dst, byte(len(h.GameVersion))), h.GameVersion...)
	dst = append(append(append(dst, h.Layout[:]...), h.Level[:]...), h.Token[:]...)
	var flags byte
	if h.Resume {
		flags |= 1
	}
	if h.Thin {
		flags |= 2
	}
	if h.Used {
		flags |= 4
	}
	if h.Spectator {
		flags |= 8
	}
	return appendCounts(append(dst, flags), h.Lanes, h.Heard, h.Epoch)
}

var errHello = errors.New("not a hello")

// ReadHello returns a hello and the data packet behind it. Of another
// protocol's hello it reads the version alone.
func ReadHello(packet []byte) (h Hello, data []byte, err error) {
	rest, ok := bytes.CutPrefix(packet, []byte(helloMark))
	if !ok || len(rest) < 2 {
		return h, nil, errHello
	}
	h.Protocol, rest = binary.LittleEndian.Uint16(rest), rest[2:]
	if h.Protocol != Version {
		return h, nil, nil
	}
	for _, text := range []*string{&h.Game, &h.GameVersion} {
		if len(rest) == 0 || rest[0] > world.MaxName || len(rest) <= int(rest[0]) {
			return h, nil, errHello
		}
		*text, rest = string(rest[1:1+rest[0]]), rest[1+rest[0]:]
	}
	if len(rest) <= len(h.Layout)+len(h.Level)+len(h.Token) {
		return h, nil, errHello
	}
	rest = rest[copy(h.Layout[:], rest):]
	rest = rest[copy(h.Level[:], rest):]
	rest = rest[copy(h.Token[:], rest):]
	h.Resume, h.Thin, h.Used, h.Spectator = rest[0]&1 != 0, rest[0]&2 != 0, rest[0]&4 != 0, rest[0]&8 != 0
	if data, ok = readCounts(rest[1:], &h.Lanes, &h.Heard, &h.Epoch); !ok {
		return h, nil, errHello
	}
	return h, data, nil
}

const maxDetail = 400

// DeclarationsDiffer is the detail of a goodbye that lists the room's declarations.
const DeclarationsDiffer = "the two ends declare different things"

// Goodbye refuses or ends a session.
type Goodbye struct {
	Reason uint8
	Detail string
	// Declared is the room's declarations, when they differ from the client's.
	// If they do not all fit, the last has no name.
	Declared []world.Declaration
}

// Append appends the packet to dst, which is empty.
func (g Goodbye) Append(dst []byte) []byte {
	detail := strings.ReplaceAll(g.Detail[:min(len(g.Detail), maxDetail)], "\x00", " ")
	dst = append(append(append(dst, goodbyeMark...), g.Reason), detail...)
	for _, d := range g.Declared {
		if len(dst)+len(d.Name)+2*(1+len(d.Hash)) > lane.MaxPayload {
			return append(dst, 0, 0, 0, 0)
		}
		dst = append(append(append(dst, 0), d.Hash[:]...), d.Name...)
	}
	return dst
}

// ReadGoodbye reads a goodbye, if the packet is one.
func ReadGoodbye(packet []byte) (g Goodbye, ok bool) {
	rest, ok := bytes.CutPrefix(packet, []byte(goodbyeMark))
	if !ok || len(rest) == 0 {
		return g, false
	}
	text := func() string {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte{0})
		return strings.ToValidUTF8(string(before), "?")
	}
	g.Reason, rest = rest[0], rest[1:]
	for g.Detail = text(); len(rest) >= 3; {
		d := world.Declaration{Hash: [3]byte(rest)}
		rest = rest[3:]
		d.Name = text()
		g.Declared = append(g.Declared, d)
	}
	return g, true
}

// Limits of a room's tick rate, and of the tick itself.
const (
	MinTickHz = 20
	MaxTickHz = 128
	MaxTick   = 1<<48 - 1
)
