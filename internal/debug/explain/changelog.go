// Package explain finds out why a client was corrected.
//
// It watches the room, and keeps a log of each player's last few seconds: what each step and each call changed, and
// whose code that was. A client that is corrected sends a digest of each tick that it predicted. The log is played
// beside those, and the culprit is the entry after which they never agreed again.
package explain

import (
	"encoding/binary"
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// changeLog is the recent changes to one player's predicted state. The simulation never reads it, and no checkpoint has it.
type changeLog struct {
	// row is the state after the last entry.
	row schema.Row
	// When the newer page is full, it becomes the older.
	older, newer []byte
	// turnedAt is the character's tick when that last happened.
	turnedAt int64
	// step is the one in hand.
	step entry
}

type entryKind uint8

const (
	stepEntry      entryKind = iota
	filledEntry              // a step with a neutral input
	estimatedEntry           // a step from a place that its client had left
	orderEntry               // an order given at once
	dueEntry                 // a scheduled order, which the next step carries out
	cutEntry                 // its index is a world.CutKind, and its detail 1 if the owner now moves the character
	driveEntry               // its index is a platform
	refusalEntry             // its index is a command, and its detail the refusal's code
	lateEntry                // a command that runs after its tick
)

// entry is one of a log's, without the words that it changed. A step has only its kind and intake.
type entry struct {
	kind   entryKind
	intake wire.Intake
	// actor is a place in the Explainer's list, where 0 is nobody.
	actor, index, detail int64
	// tick is the character's at which it takes effect.
	tick int64
	// after is the last snapshot before it, and sent the count of messages that a client needs to foresee a drive.
	after, sent int64
}

func (e *entry) isStep() bool { return e.kind <= estimatedEntry }

// pageSize is two seconds of a character that runs and turns, with a game's traits changing too.
func pageSize(l *world.Layout) int { return min(2048+32*(l.Words-l.Traits[0].Len()), 8192) }

// pageSlack is for the entry that fills a page.
const pageSlack = 256

func newChangeLog(l *world.Layout) changeLog {
	size := pageSize(l)
	pages := make([]byte, 2*size)
	return changeLog{row: slices.Clone(l.Initial), older: pages[:0:size], newer: pages[size:size]}
}

// add adds an entry, with all that has changed since the last. The character has a row and a tick.
func (log *changeLog) add(e *entry, l *world.Layout, row schema.Row, tick int64) {
	page := log.newer
	page = append(page, byte(e.kind))
	if e.isStep() {
		page = append(page, e.intake.Calls, e.intake.Orders)
	} else {
		for _, number := range [...]int64{e.actor, e.index, e.detail, e.tick, e.after, e.sent} {
			page = binary.AppendVarint(page, number)
		}
	}
	for trait := range l.Predicted.All() {
		t := l.Traits[trait]
		was := t.In(log.row)
		for i, word := range t.In(row) {
			if word != was[i] {
				page = binary.AppendVarint(binary.AppendUvarint(page, uint64(t.Offset()+i+1)), word-was[i])
				was[i] = word
			}
		}
	}
	page = append(page, 0)
	log.newer = page
	if len(log.newer) > pageSize(l)-pageSlack {
		log.older, log.newer, log.turnedAt = log.newer, log.older[:0], tick
	}
}

// readEntry reads the entry at the start of a page, and adds its changes to a row so many times.
func readEntry(page []byte, e *entry, row schema.Row, times int64) (rest []byte, changed bool) {
	signed := func() int64 {
		number, size := binary.Varint(page)
		page = page[size:]
		return number
	}
	*e, page = entry{kind: entryKind(page[0])}, page[1:]
	if e.isStep() {
		e.intake, page = wire.Intake{Calls: page[0], Orders: page[1]}, page[2:]
	} else {
		e.actor, e.index, e.detail, e.tick, e.after, e.sent = signed(), signed(), signed(), signed(), signed(), signed()
	}
	for ; ; changed = true {
		word, size := binary.Uvarint(page)
		page = page[size:]
		if word == 0 {
			return page, changed
		}
		row[word-1] += times * signed()
	}
}

// rewind sets a row to the state at the start of the pages that cover a tick, if any do. It returns
// those pages, and the tick there of a character that is now at another.
func (log *changeLog) rewind(to, now int64, row schema.Row) (pages [2][]byte, tick int64) {
	pages[1], tick = log.newer, now
	if to <= log.turnedAt {
		pages[0] = log.older
	}
	copy(row, log.row)
	var e entry
	for _, page := range pages {
		for len(page) > 0 {
			page, _ = readEntry(page, &e, row, -1)
			if e.isStep() {
				tick--
			}
		}
	}
	return pages, tick
}
