package level

import (
	"encoding/binary"
	"math/bits"
)

// A terrain, or a window of one, is stored as:
//
//	grid    the origin's x, y and z, the cell and the step, as float64
//	extent  the first tile's column and row, and how many columns and rows of tiles follow
//	tiles   row by row: 0 for none, or 1 and samples, or 2, holes and samples
//	holes   for each row of cells a little-endian uint64, with a bit set for each hole
//	samples 65 rows of 65, as a Rice code of how far each is from the plane through
//	        the three before it, low bit first and padded to a byte
const (
	noTile = iota
	wholeTile
	holedTile
)

func appendTerrain(data []byte, t *terrain) []byte {
	data = appendFloats(data, 8, t.origin.X, t.origin.Y, t.origin.Z, t.cell, t.step)
	for _, n := range [...]int{t.extent.x0, t.extent.z0, t.extent.x1 - t.extent.x0, t.extent.z1 - t.extent.z0} {
		data = appendCount(data, n)
	}
	for _, tl := range t.tiles {
		switch {
		case tl == nil:
			data = append(data, noTile)
			continue
		case tl.holes == [tileCells]uint64{}:
			data = append(data, wholeTile)
		default:
			data = append(data, holedTile)
			for _, row := range tl.holes {
				data = binary.LittleEndian.AppendUint64(data, row)
			}
		}
		data = tl.appendSamples(data)
	}
	return data
}

// terrain returns nil if it fails.
func (d *decoder) terrain() *terrain {
	const most = (MaxHeightfieldSide - 1) / tileCells
	g := grid{d.point(8), d.float(8), d.float(8)}
	if err := g.check(); err != nil {
		d.failf("terrain: %w", err)
	}
	x0, z0 := d.number("the first column of tiles", 0, most-1), d.number("the first row of tiles", 0, most-1)
	columns, rows := d.number("the count of columns of tiles", 1, most-x0), d.number("the count of rows of tiles", 1, most-z0)
	var tiles []*tile
	for i := 0; i < columns*rows && d.err == nil; i++ {
		if kind := d.number("a tile's kind", noTile, holedTile); kind != noTile {
			tiles = append(tiles, d.tile((x0+i%columns)*tileCells, (z0+i/columns)*tileCells, kind == holedTile))
		}
	}
	if len(tiles) == 0 {
		d.failf("the terrain has no tiles")
	}
	if d.err != nil {
		return nil
	}
	t := newTerrain(g, tiles)
	if err := t.checkBounds(); err != nil {
		d.failf("terrain: %w", err)
		return nil
	}
	return t
}

func (d *decoder) tile(x, z int, holed bool) *tile {
	t := &tile{x: x, z: z}
	for row := 0; holed && row < tileCells && len(d.data)-d.at >= 8; row++ {
		t.holes[row] = binary.LittleEndian.Uint64(d.data[d.at:])
		d.at += 8
	}
	size := t.readSamples(d.data[d.at:])
	switch {
	case size > len(d.data)-d.at:
		d.failf("a tile is cut short")
	case !t.measure():
		d.failf("a tile is all holes")
	default:
		d.at += size
	}
	return t
}

// predict guesses a sample from those before it. Sums wrap, here and in the error.
func (t *tile) predict(x, z int) uint16 {
	switch i := z*tileSamples + x; {
	case x > 0 && z > 0:
		return t.samples[i-1] + t.samples[i-tileSamples] - t.samples[i-tileSamples-1]
	case x > 0:
		return t.samples[i-1]
	case z > 0:
		return t.samples[i-tileSamples]
	}
	return 0
}

// rice is about 16 times the mean of the last few errors. An error is coded as its high bits
// in zeros, a one, and its low bits; or, if that would be long, as riceEscape zeros and all 16 bits.
type rice uint32

const riceEscape = 16

func (r rice) lowBits() int { return bits.Len32(uint32(r / 24)) }

func (r *rice) learn(err uint16) { *r += rice(err) - (*r+15)/16 }

func (t *tile) appendSamples(data []byte) []byte {
	var r rice
	word, filled := uint64(0), 0
	for z := range tileSamples {
		for x := range tileSamples {
			signed := int16(t.samples[z*tileSamples+x] - t.predict(x, z))
			err, k := uint16(signed<<1^signed>>15), r.lowBits()
			if high := int(err >> k); high < riceEscape {
				word |= (uint64(err)&(1<<k-1)<<1 | 1) << (filled + high)
				filled += high + 1 + k
			} else {
				word |= uint64(err) << (filled + riceEscape)
				filled += riceEscape + 16
			}
			r.learn(err)
			for ; filled >= 8; filled -= 8 {
				data, word = append(data, byte(word)), word>>8
			}
		}
	}
	if filled > 0 {
		data = append(data, byte(word))
	}
	return data
}

// readSamples returns how many bytes the samples took, which is more than data has if it is cut short.
func (t *tile) readSamples(data []byte) (size int) {
	var r rice
	word, filled := uint64(0), 0
	for z := range tileSamples {
		for x := range tileSamples {
			for ; filled < 40; filled, size = filled+8, size+1 {
				if size < len(data) {
					word |= uint64(data[size]) << filled
				}
			}
			err, used := uint16(word>>riceEscape), riceEscape+16
			if high, k := bits.TrailingZeros64(word), r.lowBits(); high < riceEscape {
				err, used = uint16(high<<k)|uint16(word>>(high+1))&(1<<k-1), high+1+k
			}
			word, filled = word>>used, filled-used
			r.learn(err)
			t.samples[z*tileSamples+x] = t.predict(x, z) + (err>>1 ^ -(err & 1))
		}
	}
	return size - filled/8
}
