package contact

import (
	"cmp"
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
)

const (
	// foresight is how many times further than a group's links a client predicts, so that it has blended in what it meets.
	foresight = 1.6
	// fadeTime is how long one that is no longer near is still sent, while the client blends it out.
	fadeTime = time.Second
)

// neighbour is a member that a player is sent exactly.
type neighbour struct {
	*record
	gap float64
	// fadesAt is the tick at which it is dropped, or 0 while it is near.
	fadesAt int64
	// leftOut counts the snapshots in a row that have had no room for it.
	leftOut int
}

// chooser works out neighbourhoods, one after another.
type chooser struct {
	*Room
	// budget is for bodies. radius is for them, and for characters in a room with blocking.
	budget int
	radius float64

	serial int64
	view   *snapshot.View
	centre geom.Box
	found  []neighbour
	near   []*Member
}

// choose returns a player's neighbours, nearest first, in the place of its last ones. They are all that
// could touch it soon, those within the radius that are solid, whatever could touch those, and the bodies on platforms.
func (ch *chooser) choose(own *record, view *snapshot.View, last []neighbour) []neighbour {
	ch.serial++
	ch.view, ch.centre, ch.found, own.considered = view, own.Bounds, ch.found[:0], ch.serial
	if own.Character.Attached {
		ch.centre = geom.BoxAt(own.character.Body().Pos)
	}
	ch.links.each(&own.Member, foresight, ch.skips, ch.add)
	if ch.budget > 0 {
		ch.addBodies()
	}
	for _, n := range last {
		i := slices.IndexFunc(ch.found, func(f neighbour) bool { return f.record == n.record })
		if i < 0 {
			continue
		}
		ch.found[i].leftOut = n.leftOut
		if n.fadesAt == 0 {
			ch.found[i].gap = float64(ch.found[i].gap*0.8) - 0.1 // so that two at the edge of the budget do not take turns
		}
	}
	sortByGap(ch.found)
	chosen := keepNearest(ch.found, maxCharacters, ch.budget)

	ch.serial++
	for _, n := range chosen {
		n.considered = ch.serial
	}
	for _, n := range last {
		n.fadesAt = cmp.Or(n.fadesAt, ch.w.Tick+ch.w.Ticks(fadeTime))
		if n.enrolled && n.fadesAt > ch.w.Tick && !ch.skips(&n.Member) {
			chosen = append(chosen, n)
		}
	}
	ch.found = keepNearest(chosen, withFading(maxCharacters), withFading(ch.budget))
	return append(last[:0], ch.found...)
}

func withFading(budget int) int { return budget + (budget+1)/2 }

func (ch *chooser) addBodies() {
	ch.near = ch.Scene.Near(ch.near[:0], Grown(ch.centre, ch.radius))
	for _, m := range ch.near {
		if !ch.skips(m) && (m.Body != nil || ch.Scene.blocks != nil) && Gap(&m.Bounds, &ch.centre) <= ch.radius {
			ch.add(m)
		}
	}
	sortByGap(ch.found)
	for i := 0; i < min(len(ch.found), ch.budget+maxCharacters); i++ { //nolint:intrange // The list grows meanwhile.
		from := &ch.found[i].Member
		ch.links.each(from, 1, func(m *Member) bool { return ch.skips(m) || from.Body == nil && m.Body == nil }, ch.add)
	}
	for _, m := range ch.links.riding {
		if !ch.skips(m) {
			ch.add(m)
		}
	}
}

// skips leaves out what the player may not see, too.
func (ch *chooser) skips(m *Member) bool {
	return recordOf(m).considered == ch.serial || m.Character != nil && m.Character.Attached || !ch.view.Knows(m.ID, 0)
}

func (ch *chooser) add(m *Member) {
	r := recordOf(m)
	r.considered, ch.found = ch.serial, append(ch.found, neighbour{record: r, gap: Gap(&m.Bounds, &ch.centre)})
}

func sortByGap(all []neighbour) {
	slices.SortFunc(all, func(a, b neighbour) int { return cmp.Or(cmp.Compare(a.gap, b.gap), cmp.Compare(a.ID, b.ID)) })
}

// keepNearest keeps the first so many characters and bodies.
func keepNearest(all []neighbour, characters, bodies int) []neighbour {
	kept := all[:0]
	for _, n := range all {
		left := &bodies
		if n.Body == nil {
			left = &characters
		}
		if *left > 0 {
			*left, kept = *left-1, append(kept, n)
		}
	}
	return kept
}
