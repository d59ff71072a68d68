package contact

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// section is a player's neighbourhood in one snapshot. See docs/protocol.md.
type section struct {
	snapshot int64
	// contested asks for inputs to come earlier, as the room will not wait for them.
	contested bool
	// blind says that the player may lately have touched something that it is not sent.
	blind           bool
	blocking, ruled bool
	entries         []entry

	// A client keeps the entries' rows and inputs here, and the pairs of characters that pass through each other.
	words  schema.Row
	inputs []move.Input
	passes [][2]int64
}

// entry is one neighbour.
type entry struct {
	id int64
	// row is nil if the packet had no room for it. The client then goes on with its own prediction.
	row schema.Row
	// ahead is its tick less that of the player's character. A dormant body is the same at any tick.
	ahead                 int64
	body, dormant, fading bool
	// queued is a player's next inputs.
	queued []move.Input
	// Bit 0 of passes is set if a character passes through the player, and bit i if through the ith character before it.
	passes uint32
}

const (
	// maxQueued is the most inputs that are forwarded, and maxAhead the most ticks by which a neighbour can differ.
	maxQueued, maxAhead = 12, 1 << 10
	idOrder, placeOrder = 6, 3
)

// format writes and reads sections.
type format struct {
	// bodies is nil in a game that has none.
	bodies *schema.Layout
}

func newFormat(d *Declared) (f format) {
	if d.Bodies != nil {
		f.bodies = d.Bodies.Layout()
	}
	return f
}

func (f format) layout(body bool) *schema.Layout {
	if body {
		return f.bodies
	}
	return &sharedCharacters.Layout
}

func findEntry(sorted []entry, id int64) (int, bool) {
	return slices.BinarySearchFunc(sorted, id, func(e entry, id int64) int { return cmp.Compare(e.id, id) })
}

func sortEntries(all []entry) {
	slices.SortFunc(all, func(a, b entry) int { return cmp.Compare(a.id, b.id) })
}

// unchanged reports whether an entry needs no more than to be kept from its baseline.
func (e *entry) unchanged(base *entry) bool {
	return e.dormant && base.dormant && e.fading == base.fading && slices.Equal(e.row, base.row)
}

// bases chooses what each row is coded against: its own in the baseline, or else the last of its sort in this section.
type bases [2]schema.Row

func (b *bases) swap(l *schema.Layout, e *entry, own schema.Row) (base schema.Row) {
	last := &b[0]
	if e.body {
		last = &b[1]
	}
	base, *last = *last, e.row
	if own != nil {
		return own
	} else if base == nil {
		return l.Zero
	}
	return base
}

// write writes as much of a section as fits in a length, and appends to sent what the client will have of it, in order of id.
func (f format) write(w *bits.Writer, s *section, base []entry, limit int, sent []entry) []entry {
	if w.Bool(s.contested || s.blind) {
		w.Bool(s.contested)
		w.Bool(s.blind)
	}
	w.Bool(s.blocking)
	// First come those of the baseline that stay.
	same := 0
	for i := range s.entries {
		if at, found := findEntry(base, s.entries[i].id); found && s.entries[i].unchanged(&base[at]) {
			sent, same = append(sent, s.entries[i]), same+1
		} else if found {
			sent = append(sent, entry{id: s.entries[i].id})
		}
	}
	sortEntries(sent)
	if w.Bool(same == len(base) && same == len(s.entries)) {
		return sent
	}
	for i := range base {
		if at, stays := findEntry(sent, base[i].id); !w.Bool(stays && sent[at].row != nil) {
			w.Bool(stays)
		}
	}
	w.Bool(s.ruled)

	kept, characters := sent[:len(sent):len(sent)], 0
	var fresh [MaxBudget * 2]*entry
	added, last := fresh[:0], bases{}
	for i := range s.entries {
		e, mark := &s.entries[i], w.Len()
		at, known := findEntry(kept, e.id)
		if known && kept[at].row != nil {
			continue
		}
		var own schema.Row
		w.Bool(true)
		if w.Bool(known) {
			w.Uint(uint64(at), placeOrder)
			was, _ := findEntry(base, e.id)
			own = base[was].row
		} else {
			w.Uint(uint64(e.id), idOrder)
		}
		f.writeEntry(w, e, last.swap(f.layout(e.body), e, own))
		if !e.body && s.ruled {
			characters++
			w.Bits(uint64(e.passes), characters)
		}
		if w.Len() >= limit {
			w.Truncate(mark)
			break
		}
		if known {
			kept[at] = *e
		} else {
			added = append(added, e)
		}
	}
	w.Bool(false)
	for _, e := range added {
		sent = append(sent, *e)
	}
	sortEntries(sent)
	return sent
}

func (f format) writeEntry(w *bits.Writer, e *entry, base schema.Row) {
	w.Bool(e.fading)
	if !w.Bool(e.body) || !w.Bool(e.dormant) {
		w.Int(min(max(e.ahead, -maxAhead), maxAhead), 0)
	}
	f.layout(e.body).WriteDelta(w, base, e.row)
	if e.body {
		return
	}
	w.Uint(uint64(len(e.queued)), 2)
	var was, is [inputWords]int64
	copy(was[:], inputIn(e.row))
	for i := range e.queued {
		world.Inputs.Pack(&e.queued[i], is[:])
		world.Inputs.WriteDelta(w, was[:], is[:])
		was = is
	}
}

var errSection = errors.New("a neighbourhood is malformed")

// read reads into a section, whose memory it reuses. Self is the player's entity.
func (f format) read(r *bits.Reader, s *section, base []entry, self int64) {
	*s = section{entries: s.entries[:0], words: s.words[:0], inputs: s.inputs[:0], passes: s.passes[:0]}
	if r.Bool() {
		s.contested, s.blind = r.Bool(), r.Bool()
	}
	s.blocking = r.Bool()
	same := r.Bool()
	for _, e := range base {
		if same || r.Bool() {
			s.entries = append(s.entries, entry{id: e.id, row: s.newRow(e.row), body: e.body, dormant: e.dormant, fading: e.fading})
			if !e.dormant {
				r.Fail(errSection)
			}
		} else if r.Bool() {
			s.entries = append(s.entries, entry{id: e.id})
		}
	}
	if same {
		return
	}
	s.ruled = r.Bool()

	var listed [1 + 2*maxCharacters]int64
	kept, characters, last := len(s.entries), append(listed[:0], self), bases{}
	for r.Bool() {
		e, own := s.readName(r, kept, base)
		if e == nil || e.id == self || len(characters) == len(listed) {
			r.Fail(errSection)
			return
		}
		f.readEntry(r, s, e, own, &last)
		if e.body {
			continue
		}
		for _, other := range characters {
			if s.ruled && r.Bool() {
				s.passes = append(s.passes, [2]int64{min(e.id, other), max(e.id, other)})
			}
		}
		characters = append(characters, e.id)
	}
	sortEntries(s.entries)
	slices.SortFunc(s.passes, func(a, b [2]int64) int { return slices.Compare(a[:], b[:]) })
}

// newRow returns a copy of a row, in the section's own memory.
func (s *section) newRow(row schema.Row) schema.Row {
	s.words = append(s.words, row...)
	return slices.Clip(s.words[len(s.words)-len(row):])
}

// readName returns the entry that comes next, and its row in the baseline if it has one.
func (s *section) readName(r *bits.Reader, kept int, base []entry) (*entry, schema.Row) {
	if r.Bool() {
		at := r.Uint(placeOrder)
		if at >= uint64(kept) || s.entries[at].row != nil {
			return nil, nil
		}
		was, _ := findEntry(base, s.entries[at].id)
		return &s.entries[at], base[was].row
	}
	id := int64(r.Uint(idOrder))
	if id <= 0 || id >= firstThrown || len(s.entries) == withFading(MaxBudget)+withFading(maxCharacters) || slices.ContainsFunc(s.entries, func(e entry) bool { return e.id == id }) {
		return nil, nil
	}
	s.entries = append(s.entries, entry{id: id})
	return &s.entries[len(s.entries)-1], nil
}

func (f format) readEntry(r *bits.Reader, s *section, e *entry, own schema.Row, last *bases) {
	e.fading, e.body = r.Bool(), r.Bool()
	e.dormant = e.body && r.Bool()
	if !e.dormant {
		e.ahead = r.Int(0)
	}
	l := f.layout(e.body)
	if l == nil || own != nil && len(own) != l.Len() || e.ahead < -maxAhead || e.ahead > maxAhead {
		r.Fail(errSection)
		return
	}
	e.row = s.newRow(l.Zero)
	l.ReadDelta(r, last.swap(l, e, own), e.row)
	if e.body {
		return
	}
	count := r.Uint(2)
	if count > maxQueued {
		r.Fail(errSection)
		return
	}
	var row [inputWords]int64
	copy(row[:], inputIn(e.row))
	for range count {
		s.inputs = append(s.inputs, move.Input{})
		world.Inputs.ReadDelta(r, row[:], row[:])
		world.Inputs.Unpack(row[:], &s.inputs[len(s.inputs)-1])
	}
	e.queued = slices.Clip(s.inputs[len(s.inputs)-int(count):])
}
