// Package checkpoint is the format of a saved room: its envelope, and the stored forms of what
// a game declares. The room and each mechanic store their own state with it. docs/checkpoints.md has the rules.
package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/internal/store/format"
)

// A checkpoint is its mark, its version, the seats' secrets, its purpose, the room, and a checksum of all that.
const mark = "gaitroom"

// Purpose is why a checkpoint was taken.
type Purpose int

// The purposes.
const (
	// ForSafety is that of a room that goes on, so its clients may come to know more than it holds.
	ForSafety Purpose = iota
	ForHandOver
	// ForJournal starts a stretch of a recording. It has no secrets and nothing of the network, but has the room's clock.
	ForJournal
	purposes
)

// Archive writes a checkpoint or reads one. A function that stores something does both with it, so the two cannot drift apart.
type Archive struct {
	codec.Codec
	Version uint64
	Purpose Purpose
	// Secrets are those of all the seats, end to end, where they can be found without knowing the game. Version 1 has none.
	Secrets []byte
	Stage   *world.Stage

	// SameGame says that stored messages still mean the same, and SameSettings that clients predict as they did.
	SameGame, SameSettings bool
	// Edit is nil unless the level has been edited since the checkpoint was taken.
	Edit *LevelEdit

	names  names
	shapes map[string][]storedWord
}

// New starts a checkpoint of about so many bytes.
func New(stage *world.Stage, why Purpose, secrets []byte, size int) *Archive {
	a := &Archive{Stage: stage, Version: format.Checkpoint, Purpose: why, Secrets: secrets}
	a.Data = append(make([]byte, 0, size), mark...)
	a.start()
	return a
}

// Seal returns the finished checkpoint.
func (a *Archive) Seal() []byte { return binary.LittleEndian.AppendUint32(a.Data, checksum(a.Data)) }

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Open checks a checkpoint's envelope, and starts reading it into a room with that stage.
func Open(stage *world.Stage, data []byte) (*Archive, error) {
	rest, ok := bytes.CutPrefix(data, []byte(mark))
	switch end := len(data) - crc32.Size; {
	case !ok || len(rest) <= crc32.Size:
		return nil, errors.New("it is not a Gait checkpoint")
	case rest[0] < 1 || rest[0] > format.Checkpoint:
		return nil, fmt.Errorf("its format is version %d, and this build reads up to version %d: it needs a later release of Gait", rest[0], format.Checkpoint)
	case binary.LittleEndian.Uint32(data[end:]) != checksum(data[:end]):
		return nil, errors.New("its checksum is wrong, so it is damaged or cut short: put back a good copy")
	}
	a := &Archive{Codec: codec.Codec{Data: rest[:len(rest)-crc32.Size], Reading: true}, Stage: stage}
	a.start()
	return a, nil
}

func (a *Archive) start() {
	a.Version = a.Uint(a.Version)
	if a.Version >= 2 {
		a.Secrets = a.Bytes(a.Secrets)
	}
	a.Purpose = Purpose(a.Below(int(a.Purpose), int(purposes)))
}

// HasNetwork reports whether the checkpoint holds what only matters to connected clients.
func (a *Archive) HasNetwork() bool { return a.Purpose != ForJournal }
