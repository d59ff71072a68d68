package wire

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// This fails when a field is added to the welcome or to move.Params, and not to the codec.
func TestAWelcomeIsAllItsFieldsInOrder(t *testing.T) {
	w := Welcome{Entity: 7, Tick: 1 << 40, TickHz: 60, SnapshotHz: 20, PacketHz: 30, Bank: 300, Queue: 400, Grace: 70_000, Move: move.DefaultParams()}
	w.Move.Bounds = geom.Box{Min: geom.Vec3{X: -1, Y: -2, Z: -3}, Max: geom.Vec3{X: 4, Y: 5, Z: 6}}
	want, err := binary.Append([]byte{WelcomeMessage}, binary.LittleEndian, &w)
	if got := w.Append(nil); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("got %x, want %x (%v)", got, want, err)
	}
	if read, err := ReadWelcome(want); err != nil || read != w {
		t.Errorf("it reads back as %+v (%v)", read, err)
	}
}
