package journal

import (
	"encoding/binary"
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
)

// checksum sums a tick's state up in a few bytes, from which a replay that differs can still name the field.
// Each field is summed over all entities. A frame has a hash of all the sums, and a byte of each sum that has changed.
type checksum struct {
	sums []uint64
	// words has the place in a row of each of the first sums.
	words []int64
	// names has a name for each sum. The last few, from whole on, are each of a trait that is RoomOnly.
	names []string
	whole int
	// hash and marks are as recorded.
	hash  uint32
	marks []byte
}

// These follow the row's words among the sums. Then come a rigid body's words, if the game has bodies.
var otherSums = [...]string{"which entities, traits and solids there are", "a character's tick"}

func mix(x uint64) uint64 {
	x = (x ^ x>>31) * 0x9e3779b97f4a7c15
	return (x ^ x>>29) * 0xbf58476d1ce4e5b9
}

func mark(sum uint64) byte { return byte(sum * 0x9e3779b97f4a7c15 >> 56) }

func (s *checksum) restart(w *authority.World) {
	s.name(w)
	s.sums = make([]uint64, len(s.names))
	s.sum(w)
	s.marks = s.marks[:0]
	for _, sum := range s.sums {
		s.marks = append(s.marks, mark(sum))
	}
}

func (s *checksum) name(w *authority.World) {
	inRow, whole := summedTraits(w)
	var fields []string
	for _, t := range inRow {
		for _, f := range t.Fields {
			fields = append(fields, t.Name+"."+f.Name)
		}
	}
	s.words, s.names = summedWords(w, len(fields)), nil
	for _, place := range s.words {
		s.names = append(s.names, fields[place])
	}
	s.names = append(s.names, otherSums[:]...)
	for _, f := range bodyFields(w) {
		s.names = append(s.names, bodyFieldName(&f))
	}
	s.whole = len(s.names)
	for _, t := range whole {
		s.names = append(s.names, t.Name)
	}
}

func (s *checksum) sum(w *authority.World) (hash uint32) {
	clear(s.sums)
	others := s.sums[len(s.words):]
	for _, e := range w.Entities.All {
		weight := mix(uint64(e.ID)) | 1
		row, traits := summedRow(w, e)
		sums := s.sums[:len(s.words)]
		for i, place := range s.words {
			sums[i] += uint64(row[place]) * weight
		}
		others[0] += (uint64(traits) + 1) * weight
		for i := 0; i < len(e.RoomOnly) && s.whole < len(s.sums); i++ {
			s.sums[s.whole+e.RoomOnly[i].Trait-world.FirstRoomOnly] += e.RoomOnly[i].Sum * weight
		}
		if e.Character != nil {
			others[1] += uint64(w.Tick-e.Character.Tick) * weight
		} else if e.Body != nil {
			state, _ := e.Body.Exact()
			for i, word := range state {
				others[len(otherSums)+i] += uint64(word) * weight
			}
		}
	}
	others[0] += w.Sum()
	var all uint64
	for _, sum := range s.sums {
		all = (all<<5 | all>>59 ^ sum) * 0x9e3779b97f4a7c15
	}
	return uint32(mix(all) >> 32)
}

func (s *checksum) write(c *codec.Codec, w *authority.World) {
	c.Data = binary.LittleEndian.AppendUint32(c.Data, s.sum(w))
	last := -1
	for i, sum := range s.sums {
		if m := mark(sum); m != s.marks[i] {
			c.Uint(uint64(i - last))
			c.Data, s.marks[i], last = append(c.Data, m), m, i
		}
	}
	c.Uint(0)
}

func (s *checksum) read(c *codec.Codec) {
	s.hash = binary.LittleEndian.Uint32(c.Raw(4))
	for i := -1; ; {
		gap := c.Below(0, len(s.marks)-i)
		if gap == 0 {
			return
		}
		i += gap
		s.marks[i] = c.Raw(1)[0]
	}
}

// differences names the fields whose sums are not as recorded. One in 256 goes unnamed.
func (s *checksum) differences(w *authority.World) (fields []string) {
	if s.sum(w) == s.hash {
		return nil
	}
	for i, sum := range s.sums {
		if mark(sum) != s.marks[i] {
			fields = append(fields, s.names[i])
		}
	}
	if len(fields) == 0 {
		return []string{"a field that the checksum cannot name"}
	}
	return slices.Compact(fields)
}
