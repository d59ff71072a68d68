package footage

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/move"
)

// Clip is a few seconds of footage. It never changes, so many may read it at once.
type Clip struct {
	// ticks has each frame's, in order.
	ticks  []int64
	texts  []string
	tables []table
	// size is that of a character that has none of its own.
	size move.Size
	// shapes caches those of the texts that have been parsed as shapes.
	shapes sync.Map
}

type table struct {
	Table
	rows []row // in order of id
}

// row exists from one frame until before another.
type row struct {
	id           int64
	first, until int
	// series has each column's, behind its length.
	series []byte
}

// DecodeClip reads a clip of the footage that the schema describes. It keeps data.
func (s *Schema) DecodeClip(data []byte) (*Clip, error) {
	c, clip := &codec.Codec{Data: data, Reading: true}, &Clip{texts: []string{""}}
	clip.size = move.Size{Radius: s.Params["radius"], Height: s.Params["height"], CrouchHeight: s.Params["crouchHeight"]}
	var tick int64
	for range c.Below(0, maxFrames+1) {
		next := tick + c.Int(0)
		c.Check(len(clip.ticks) == 0 || next > tick)
		tick, clip.ticks = next, append(clip.ticks, next)
	}
	c.Check(len(clip.ticks) > 0)
	for range c.Below(0, min(maxTexts, len(c.Data))+1) {
		clip.texts = append(clip.texts, c.Text(""))
	}
	rowsLeft := maxRows
	for _, t := range s.Tables {
		// A table that this build does not know may be coded in a way that it does not know either.
		data := c.Bytes(nil)
		if strings.HasPrefix(t.Name, traitPrefix) || t.Name == bodyTable || slices.ContainsFunc(slices.Concat(builtIn[:], solidTables[:]), func(known Table) bool { return known.Name == t.Name }) {
			rows, err := decodeRows(data, len(t.Columns), len(clip.ticks), rowsLeft)
			c.Fail(err)
			clip.tables, rowsLeft = append(clip.tables, table{t, rows}), rowsLeft-len(rows)
		}
	}
	if err := c.Err(); err != nil {
		return nil, fmt.Errorf("a clip of footage cannot be read: %w", err)
	}
	return clip, nil
}

func decodeRows(data []byte, columns, frames, limit int) (rows []row, err error) {
	c, inFrame := &codec.Codec{Data: data, Reading: true}, make([]int, frames)
	for id := int64(0); len(c.Data) > 0; {
		id += c.Int(0)
		first := c.Below(0, frames)
		until := first + c.Below(0, frames-first+1)
		series := c.Data
		for range columns {
			c.Bytes(nil)
		}
		for frame := first; frame < until; frame++ {
			inFrame[frame]++
			c.Check(inFrame[frame] <= maxRowsInFrame)
		}
		c.Check(len(rows) < limit)
		rows = append(rows, row{id, first, until, series})
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.id, b.id) })
	return rows, c.Err()
}

// Last returns the tick of the last frame.
func (c *Clip) Last() int64 { return c.ticks[len(c.ticks)-1] }

// frameAt returns the last frame that is no later than a tick, or else the first.
func (c *Clip) frameAt(tick int64) int {
	frame, exact := slices.BinarySearch(c.ticks, tick)
	if exact {
		return frame
	}
	return max(frame-1, 0)
}

// record is a row as it is in one frame.
type record struct {
	row
	columns []Column
	texts   []string
	values  []int64
}

// records yields the rows that a table has in a frame.
func (c *Clip) records(name string, frame int) iter.Seq[record] {
	return func(yield func(record) bool) {
		i := slices.IndexFunc(c.tables, func(t table) bool { return t.Name == name })
		if i < 0 {
			return
		}
		for _, r := range c.tables[i].rows {
			if r.has(frame) && !yield(record{r, c.tables[i].Columns, c.texts, nil}.at(frame)) {
				return
			}
		}
	}
}

func (r row) has(frame int) bool { return r.first <= frame && frame < r.until }

// at returns the same row in another frame, or in its last.
func (r record) at(frame int) record {
	c := codec.Codec{Data: r.series, Reading: true}
	r.values = make([]int64, len(r.columns))
	for i, column := range r.columns {
		r.values[i] = valueAt(c.Bytes(nil), min(frame, r.until-1)-r.first, column.Smooth)
	}
	return r
}

// value returns a column's value as a float64, a bool or a string.
func (r record) value(column int) any {
	switch value := r.values[column]; r.columns[column].Type {
	case boolType:
		return value != 0
	case textType:
		if value < 0 || value >= int64(len(r.texts)) {
			return ""
		}
		return r.texts[value]
	default:
		return float64(value) / cmp.Or(r.columns[column].Steps, 1)
	}
}

// get returns the value of the column with a name, or zero if the footage has no such column.
func get[T float64 | bool | string](r record, name string) (value T) {
	if i := slices.IndexFunc(r.columns, func(c Column) bool { return c.Name == name }); i >= 0 {
		value, _ = r.value(i).(T)
	}
	return value
}
