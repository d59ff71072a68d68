package lab

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// RowKind is the kind of a row of a trace.
type RowKind string

// The kinds of row.
const (
	TruthRow      RowKind = "truth"      // a character in the room, after a step or a cut
	DrawnRow      RowKind = "drawn"      // a character on a viewer's screen
	CorrectionRow RowKind = "correction" // a client's prediction being replaced
	PacketRow     RowKind = "packet"     // a packet being sent
	ResultRow     RowKind = "result"     // the result of a scenario's command or move_to reaching its sender
	MovementRow   RowKind = "movement"   // a record of a movement log, at one end

	BodyRow      RowKind = "body"       // a body in the room, after a step that it is awake for or falls asleep in
	DrawnBodyRow RowKind = "drawn_body" // a body on a viewer's screen
)

// Row is one line of a trace. Which fields are set depends on its Kind.
type Row struct {
	Kind   RowKind
	T      float64
	Player int

	// Truth and drawn rows have these. A correction has only Tick.
	Tick float64
	Pos  geom.Vec3
	Yaw  float64 // degrees
	Cut  int
	// Platform is the level's platform, counted from 1, and Local a rider's position on it. Both are zero off a platform.
	Platform int
	Local    geom.Vec3

	Grounded bool // truth

	Viewer       int // drawn and movement
	Extrapolated bool
	Predicted    bool // drawn and drawn_body

	// A body's rows have these, and Tick and Pos. They have no Player.
	Body   int
	Rot    geom.Quat
	Asleep bool

	Error      float64 // correction
	Cause      client.Cause
	Correction *client.Correction

	Movement *move.Record

	Way   Way // packet
	Bytes int
	Lost  bool

	Command, Result string // result
}

// tracer passes rows on in time order. A correction's row belongs where it was applied, but its
// reason comes a round trip later, so the trace is held back from that row until then.
type tracer struct {
	out  func(Row) // nil for no trace
	held []Row
	// waiting has the held corrections that still lack a reason.
	waiting map[*client.Correction]bool
}

func (t *tracer) add(r Row) {
	if len(t.held) > 0 {
		t.held = append(t.held, r)
	} else if t.out != nil {
		t.out(r)
	}
}

// hold adds a correction's row.
func (t *tracer) hold(r Row) {
	if t.out != nil {
		t.held, t.waiting[r.Correction] = append(t.held, r), true
	}
}

// explain completes a held row's correction, unless it has been flushed.
func (t *tracer) explain(held *client.Correction, explained client.Correction) {
	if t.waiting[held] {
		*held = explained
		delete(t.waiting, held)
	}
	t.release()
}

// flush passes on every row, without waiting for reasons.
func (t *tracer) flush() {
	clear(t.waiting)
	t.release()
}

func (t *tracer) release() {
	for ; len(t.held) > 0 && !t.waiting[t.held[0].Correction]; t.held = t.held[1:] {
		row := t.held[0]
		if c := row.Correction; c != nil {
			row.Tick, row.Error, row.Cause = float64(c.Tick), c.Error, c.Cause
		}
		t.out(row)
	}
}

// AppendJSON appends the row as one JSON object, with the fields of its kind.
func (r Row) AppendJSON(dst []byte) []byte {
	number := func(prefix string, x float64) {
		dst = strconv.AppendFloat(append(dst, prefix...), x, 'f', -1, 64)
	}
	vector := func(prefix string, v geom.Vec3) {
		number(prefix, v.X)
		number(`,`, v.Y)
		number(`,`, v.Z)
		dst = append(dst, ']')
	}
	dst = fmt.Appendf(dst, `{"row":%q`, r.Kind)
	number(`,"t":`, r.T)
	if r.Kind == DrawnRow || r.Kind == DrawnBodyRow || r.Kind == MovementRow && r.Viewer != InRoom {
		number(`,"viewer":`, float64(r.Viewer))
	}
	if r.Kind == BodyRow || r.Kind == DrawnBodyRow {
		number(`,"body":`, float64(r.Body))
		number(`,"tick":`, r.Tick)
		vector(`,"pos":[`, r.Pos)
		number(`,"rot":[`, r.Rot.X)
		vector(`,`, geom.Vec3{X: r.Rot.Y, Y: r.Rot.Z, Z: r.Rot.W})
		if r.Kind == BodyRow {
			return fmt.Appendf(dst, `,"asleep":%t}`, r.Asleep)
		}
		return fmt.Appendf(dst, `,"predicted":%t}`, r.Predicted)
	}
	number(`,"player":`, float64(r.Player))
	if r.Kind == ResultRow {
		result, _ := json.Marshal(r.Result) // a string cannot fail
		return fmt.Appendf(dst, `,"command":%q,"result":%s}`, r.Command, result)
	}
	if r.Kind == PacketRow {
		return fmt.Appendf(dst, `,"way":%q,"bytes":%d,"lost":%t}`, r.Way, r.Bytes, r.Lost)
	}
	number(`,"tick":`, r.Tick)
	if r.Kind == CorrectionRow {
		number(`,"error":`, r.Error)
		dst = fmt.Appendf(dst, `,"cause":%q`, r.Cause)
		if r.Correction != nil {
			return appendExplanation(dst, r.Correction)
		}
		return append(dst, '}')
	}
	if r.Movement != nil {
		return appendMovement(dst, r.Movement)
	}
	vector(`,"pos":[`, r.Pos)
	if r.Platform != 0 {
		number(`,"platform":`, float64(r.Platform))
		vector(`,"local":[`, r.Local)
	}
	number(`,"yaw":`, r.Yaw)
	if r.Kind == TruthRow {
		return fmt.Appendf(dst, `,"grounded":%t,"cut":%d}`, r.Grounded, r.Cut)
	}
	return fmt.Appendf(dst, `,"cut":%d,"extrapolated":%t,"predicted":%t}`, r.Cut, r.Extrapolated, r.Predicted)
}
