package wire

import (
	"errors"
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// These messages tell a client what its steps will have to know.

var (
	changes = schema.Must[world.Change]()

	errUnknown = errors.New("an order names something that the game does not declare")
)

// WriteStruct makes w a message that starts with a struct, and rounds that to what was written.
func WriteStruct[T any](w *bits.Writer, kind uint64, codec *schema.Codec[T], value *T) {
	var words [16]int64 // a game may give an order on every tick
	row := append(words[:0], codec.Zero...)
	codec.Pack(value, row)
	codec.Unpack(row, value)
	w.Reset()
	w.Bits(kind, 8)
	codec.WriteDelta(w, codec.Zero, row)
}

// ReadStruct reads the struct that WriteStruct wrote.
func ReadStruct[T any](r *bits.Reader, codec *schema.Codec[T]) (value T) {
	codec.Unpack(readRow(r, &codec.Layout), &value)
	return value
}

// WriteOrder makes w an order's message, and rounds the order to match.
func WriteOrder(w *bits.Writer, o *world.Order, rules *world.Rules) {
	WriteStruct(w, OrderMessage, changes, &o.Change)
	if o.Kind != world.Grant {
		return
	}
	t := rules.Layout.Traits[o.Index]
	t.WriteDelta(w, t.Initial, o.Values)
	for _, changed := range o.Changed {
		w.Bool(changed)
	}
}

// ReadOrder reads an order's message.
func ReadOrder(message []byte, rules *world.Rules) (world.Order, error) {
	r := bits.NewReader(message[1:])
	o := world.Order{Change: ReadStruct(&r, changes)}
	if !rules.Knows(&o.Change) {
		return o, errUnknown
	}
	if o.Kind == world.Grant {
		t := rules.Layout.Traits[o.Index]
		o.Values = slices.Clone(t.Initial)
		t.ReadDelta(&r, o.Values, o.Values)
		for range o.Values {
			o.Changed = append(o.Changed, r.Bool())
		}
	}
	return o, r.Finish()
}
