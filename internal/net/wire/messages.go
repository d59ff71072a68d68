package wire

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// The first byte of a message says what it is.
const (
	WelcomeMessage = iota + 1
	CallMessage
	ResultMessage
	EventMessage
	OrderMessage
	SolidsMessage
	PathMessage
	QuestionMessage
	AnswerMessage
	LevelMessage
	// SoundMessage is an EventMessage that always has a subject and a cell.
	SoundMessage
)

// Ticks in messages count from the welcome's, and are seldom small.
const (
	idOrder   = 6
	tickOrder = 14
	cellOrder = 6
)

// WriteCall makes w a call message. Joined is the tick of the welcome.
func WriteCall(w *bits.Writer, c *world.Call, joined int64) {
	w.Reset()
	w.Bits(CallMessage, 8)
	w.Uint(uint64(c.ID), idOrder)
	w.Int(c.Tick-joined, tickOrder)
	w.Uint(uint64(c.Index), 2)
	if c.Command.Targeted {
		w.Uint(uint64(c.Target), idOrder)
	}
	c.Command.Payload.WriteDelta(w, c.Command.Payload.Zero, c.Payload)
	if c.Command.Builds {
		w.Bits(uint64(c.Claim.Cut), 8)
	}
	if c.Command.Rewound || c.Claim.NamesEye {
		writeClaim(w, &c.Claim)
	}
}

// ReadCall reads a call message. If it has an id but is wrong further on, it
// is returned with its Refusal set. If not even that, the result is nil.
func ReadCall(message []byte, rules *world.Rules, joined int64) *world.Call {
	r := bits.NewReader(message)
	kind := r.Bits(8)
	c := &world.Call{ID: int64(r.Uint(idOrder)), Tick: joined + r.Int(tickOrder)}
	index := r.Uint(2)
	if r.Err() != nil || kind != CallMessage || uint64(c.ID) > maxCount {
		return nil
	}
	if index >= uint64(len(rules.Commands)) {
		c.Refusal = world.Unknown
		return c
	}
	c.Index, c.Command = int(index), rules.Commands[index]
	if c.Command.Targeted {
		c.Target = int64(r.Uint(idOrder))
	}
	c.Payload = readRow(&r, &c.Command.Payload.Layout)
	if c.Command.Builds {
		c.Claim.Cut = uint8(r.Bits(8))
	}
	valid := true
	if c.Command.Rewound {
		valid = readClaim(&r, &c.Claim)
	} else if c.Command.FromEye && hasMore(&r) {
		valid = readClaim(&r, &c.Claim) && c.Claim.NamesEye
	}
	if !valid || r.Finish() != nil {
		c.Refusal = world.Invalid
	}
	return c
}

func readRow(r *bits.Reader, l *schema.Layout) schema.Row {
	row := make(schema.Row, l.Len())
	l.ReadDelta(r, l.Zero, row)
	return row
}

// WriteResult makes w the result of a call. The reply counts only if it was accepted.
func WriteResult(w *bits.Writer, c *world.Call, reply schema.Row) {
	w.Reset()
	w.Bits(ResultMessage, 8)
	w.Uint(uint64(c.ID), idOrder)
	w.Uint(uint64(c.Command.Code(c.Refusal)), 0)
	if c.Refusal == "" {
		c.Command.Reply.WriteDelta(w, c.Command.Reply.Zero, reply)
	}
}

// Result is the room's answer to a call.
type Result struct {
	ID      int64
	Refusal world.Refusal
	Reply   schema.Row
}

// ReadResult reads a result message. It asks for the call's command, and stops if that is nil.
func ReadResult(message []byte, commandOf func(id int64) *world.Command) (Result, error) {
	r := bits.NewReader(message[1:])
	result := Result{ID: int64(r.Uint(idOrder))}
	command := commandOf(result.ID)
	if command == nil {
		return result, r.Err()
	}
	result.Refusal = command.Refusal(r.Uint(0))
	if result.Refusal == "" {
		result.Reply = readRow(&r, &command.Reply.Layout)
	}
	return result, r.Finish()
}

// Event is one event on its way to a client.
type Event struct {
	Index   int
	Subject int64
	// Tick is when a lossy one was sent, in full, as it is coded once for all its audience.
	Tick    int64
	Payload schema.Row
	// From is set if its source is hidden. It is then only for the player To.
	From world.Cell
	To   int64
}

// Write makes w the event's message.
func (e Event) Write(w *bits.Writer, rules *world.Rules) {
	decl := rules.Events[e.Index]
	w.Reset()
	kind := uint64(EventMessage)
	if e.From.Size != 0 || e.Subject != 0 && !decl.Effect {
		kind = SoundMessage
	}
	w.Bits(kind, 8)
	w.Uint(uint64(e.Index), 2)
	if decl.Effect || kind == SoundMessage {
		w.Uint(uint64(e.Subject), idOrder)
	}
	if kind == SoundMessage {
		for _, n := range [...]int64{e.From.Size, e.From.X, e.From.Y, e.From.Z} {
			w.Int(n, cellOrder)
		}
	}
	if decl.Lifetime != 0 {
		w.Uint(uint64(e.Tick), tickOrder)
	}
	decl.Payload.WriteDelta(w, decl.Payload.Zero, e.Payload)
}

// ReadEvent reads an event message.
func ReadEvent(message []byte, rules *world.Rules) (e Event, ok bool) {
	r := bits.NewReader(message)
	kind, index := r.Bits(8), r.Uint(2)
	if kind != EventMessage && kind != SoundMessage || index >= uint64(len(rules.Events)) {
		return e, false
	}
	e.Index = int(index)
	decl := rules.Events[index]
	if decl.Effect || kind == SoundMessage {
		e.Subject = int64(r.Uint(idOrder))
	}
	if kind == SoundMessage {
		e.From = world.Cell{Size: r.Int(cellOrder), X: r.Int(cellOrder), Y: r.Int(cellOrder), Z: r.Int(cellOrder)}
	}
	if decl.Lifetime != 0 {
		e.Tick = int64(r.Uint(tickOrder))
	}
	e.Payload = readRow(&r, &decl.Payload.Layout)
	return e, r.Finish() == nil && e.From.Size >= 0
}

// Differences says how a client's declarations differ from a room's.
func Differences(client, room []world.Declaration) (found []string) {
	complete := len(room) == 0 || room[len(room)-1].Name != ""
	find := func(in []world.Declaration, name string) int {
		return slices.IndexFunc(in, func(d world.Declaration) bool { return d.Name == name })
	}
	for _, d := range room {
		if i := find(client, d.Name); i >= 0 && client[i].Hash != d.Hash {
			found = append(found, d.Name+" differs")
		} else if i < 0 && d.Name != "" {
			found = append(found, "only the room has "+d.Name)
		}
	}
	for _, d := range client {
		if complete && find(room, d.Name) < 0 {
			found = append(found, "only the client has "+d.Name)
		}
	}
	if len(found) == 0 && complete && !slices.Equal(client, room) {
		found = append(found, "they are in another order")
	}
	return found
}
