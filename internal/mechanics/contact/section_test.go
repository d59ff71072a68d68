package contact

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

const self = 2

var testFormat = format{bodies: &schema.Must[struct{ A, B, C int32 }]().Layout}

// randomSection changes some entries of the last, drops some and adds some.
func randomSection(random *rand.Rand, last []entry) *section {
	s := &section{contested: random.IntN(2) == 0, blind: random.IntN(2) == 0, blocking: true, ruled: random.IntN(2) == 0}
	characters := 0
	for _, id := range random.Perm(30)[:random.IntN(30)] {
		e := entry{id: int64(id) + self + 1, body: id >= maxCharacters, fading: random.IntN(9) == 0}
		e.row = slices.Clone(testFormat.layout(e.body).Zero)
		if i, found := findEntry(last, e.id); found && last[i].dormant && random.IntN(4) > 0 {
			s.entries = append(s.entries, last[i])
			continue
		}
		e.row[0], e.dormant = random.Int64N(1000), e.body && random.IntN(2) == 0
		if !e.dormant {
			e.ahead = random.Int64N(31) - 15
		}
		if !e.body {
			characters++
			e.passes, e.queued = random.Uint32N(1<<characters), make([]move.Input, random.IntN(maxQueued+1))
			for i := range e.queued {
				e.queued[i].Buttons = move.Buttons(random.IntN(8))
			}
		}
		s.entries = append(s.entries, e)
	}
	return s
}

func TestAClientReadsWhatTheRoomTakesItToHave(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sent, got []entry
	cutShort := 0
	for range 2000 {
		var w bits.Writer
		wanted, limit := randomSection(random, sent), 100+random.IntN(2000)
		sent = testFormat.write(&w, wanted, sent, limit, nil)
		if w.Len() > limit {
			t.Fatalf("it took %d bits of %d", w.Len(), limit)
		}
		var read section
		r := bits.NewReader(w.AppendTo(nil))
		testFormat.read(&r, &read, got, self)
		if got = read.entries; r.Finish() != nil || len(got) != len(sent) || read.contested != wanted.contested || read.blind != wanted.blind {
			t.Fatalf("%d entries were read as %d: %v", len(sent), len(got), r.Err())
		}
		for i, e := range sent {
			same := slices.Equal(e.queued, got[i].queued)
			e.queued, e.passes = got[i].queued, 0
			if !same || !reflect.DeepEqual(e, got[i]) {
				t.Fatalf("%+v was read as %+v", sent[i], got[i])
			}
		}
		if len(sent) < len(wanted.entries) {
			cutShort++
		}
	}
	if cutShort < 100 || cutShort > 1900 {
		t.Errorf("%d of the sections did not fit", cutShort)
	}
}

func FuzzSection(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	base := testFormat.write(new(bits.Writer), randomSection(random, nil), nil, 9000, nil)
	for range 4 {
		var w bits.Writer
		testFormat.write(&w, randomSection(random, base), base, 9000, nil)
		f.Add(w.AppendTo(nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var s section
		r := bits.NewReader(data)
		testFormat.read(&r, &s, base, self)
		for i, e := range s.entries {
			if r.Err() == nil && (e.id == self || i > 0 && e.id <= s.entries[i-1].id || e.row != nil && !testFormat.layout(e.body).Holds(e.row)) {
				t.Fatalf("entry %d is %+v", i, e)
			}
		}
	})
}

func TestTheIndexFindsWhatASearchOfAllWould(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	box := func(most float64) geom.Box {
		at := geom.Vec3{X: random.NormFloat64() * 20, Y: random.NormFloat64(), Z: random.NormFloat64() * 20}
		return Grown(geom.BoxAt(at), random.Float64()*most)
	}
	ix, all := index{cells: map[cell][]*Member{}}, make([]Member, 200)
	for range 2000 {
		m := &all[random.IntN(len(all))]
		m.Bounds = box(6)
		ix.update(m)
		query, want := box(10), 0
		for i := range all {
			if all[i].cells != (cells{}) && all[i].Bounds.Overlaps(query) {
				want++
			}
		}
		if got := ix.near(nil, &query); len(got) != want {
			t.Fatalf("it found %d of %d", len(got), want)
		}
	}
	for i := range all {
		ix.remove(&all[i])
	}
	if len(ix.cells) > 0 {
		t.Errorf("%d cells are left", len(ix.cells))
	}
}

func TestASweptCapsuleStopsAgainstAnotherAndMayLeaveOneThatItIsIn(t *testing.T) {
	at := func(x, y float64) level.Capsule {
		return level.Capsule{Feet: geom.Vec3{X: x, Y: y}, Radius: 0.5, Height: 2}
	}
	for _, c := range []struct {
		from     level.Capsule
		delta    geom.Vec3
		fraction float64 // or -1 for no hit
	}{
		{at(-3, 0), geom.Vec3{X: 100}, 0.02}, {at(0, 4), geom.Vec3{Y: -4}, 0.5}, {at(0, -4), geom.Vec3{Y: 4}, 0.5}, {at(-3, 1.6), geom.Vec3{X: 4}, 0.55},
		{at(-3, 2.01), geom.Vec3{X: 6}, -1}, {at(-3, 0), geom.Vec3{X: 1.9}, -1},
		{at(-0.5, 0), geom.Vec3{X: 1}, 0}, {at(-0.5, 0), geom.Vec3{X: -1}, -1}, {at(0, 0), geom.Vec3{X: 1}, -1},
	} {
		hit, ok := sweepCapsule(c.from, c.delta, at(0, 0))
		if off := hit.Fraction - c.fraction; ok != (c.fraction >= 0) || ok && max(off, -off) > 1e-6 {
			t.Errorf("from %v by %v: %t, at %g", c.from.Feet, c.delta, ok, hit.Fraction)
		}
	}
}
