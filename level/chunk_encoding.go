package level

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/digest"
)

// The baked form of a large level is a manifest, and then either every chunk in order or nothing.
// The level's hash is the manifest's.
//
//	manifestMagic, manifestVersion
//	bounds  minimum and maximum, as float64
//	chunks  a count, then for each: its hash and size, and on each axis its box's minimum
//	        (signed) and extent, in whole metres
//	rest    as text, a baked level with no fixed geometry: spawns, platforms and all else
const (
	manifestMagic   = "GAITCHUNKS"
	manifestVersion = 1
)

func encodeManifest(list []Chunk, bounds geom.Box, rest []byte) []byte {
	lo, hi := bounds.Min, bounds.Max
	data := appendFloats(append([]byte(manifestMagic), manifestVersion), 8, lo.X, lo.Y, lo.Z, hi.X, hi.Y, hi.Z)
	data = appendCount(data, len(list))
	for _, c := range list {
		data = appendCount(append(data, c.Hash[:]...), c.Size)
		for _, ends := range axes(&c.Box) {
			low := math.Floor(*ends[0])
			data = appendCount(binary.AppendVarint(data, int64(low)), int(math.Ceil(*ends[1])-low))
		}
	}
	return appendText(data, string(rest))
}

func axes(b *geom.Box) [3][2]*float64 {
	return [3][2]*float64{{&b.Min.X, &b.Max.X}, {&b.Min.Y, &b.Max.Y}, {&b.Min.Z, &b.Max.Z}}
}

// appendTo appends the bytes of every chunk of a whole level.
func (c *chunks) appendTo(data []byte) []byte {
	data = slices.Grow(data, c.size())
	for i := range c.held {
		data = append(data, c.held[i].Load().encoded...)
	}
	return data
}

func (c *chunks) size() (total int) {
	for i := range c.list {
		total += c.list[i].Size
	}
	return total
}

// Size returns the length of a whole level's [Level.Bytes].
func (l *Level) Size() int {
	if l.chunks == nil {
		return len(l.encoded)
	}
	return len(l.encoded) + l.chunks.size()
}

func isManifest(data []byte) bool { return bytes.HasPrefix(data, []byte(manifestMagic)) }

// decodeChunked reads a manifest, and the chunks after it if there are any.
func decodeChunked(data []byte) (*Level, error) {
	d := decoder{data: data, at: len(manifestMagic)}
	if v := d.number("the version", 0, 127); v != manifestVersion {
		d.failf("the manifest has version %d, but this build reads version %d", v, manifestVersion)
	}
	c, rest := d.chunks(), d.text("the length of the rest")
	c.whole = d.at < len(data)
	if c.whole && len(data)-d.at != c.size() {
		d.failf("the chunks take %d bytes, but %d follow the manifest", c.size(), len(data)-d.at)
	}
	if d.err != nil {
		return nil, d.err
	}
	l, err := decode(rest, true)
	if err != nil {
		return nil, err
	} else if !l.empty() {
		return nil, errors.New("level: the manifest has geometry outside its chunks")
	}
	c.boxes, c.held = make([]geom.Box, 2*len(c.list)-1), make([]atomic.Pointer[Level], len(c.list))
	c.root().build()
	l.chunks, l.encoded, l.hash = c, slices.Clone(data[:d.at]), digest.Sum(data[:d.at])
	for i := 0; c.whole && i < len(c.list); i++ {
		size := c.list[i].Size
		if err := c.load(i, data[d.at:d.at+size]); err != nil {
			return nil, err
		}
		d.at += size
	}
	return l, nil
}

func (d *decoder) chunks() *chunks {
	const smallest = len(Hash{}) + 7
	c := &chunks{bounds: geom.Box{Min: d.point(8), Max: d.point(8)}}
	if b := c.bounds; checkPoint(b.Min) != nil || checkPoint(b.Max) != nil || !b.Contains(b.Min) {
		d.failf("the bounds are not a box within %g km of the origin", MaxCoordinate/1000)
	}
	c.list = make([]Chunk, d.count("the chunk count", 1, MaxChunks, smallest))
	for i := range c.list {
		chunk := &c.list[i]
		d.at += copy(chunk.Hash[:], d.data[d.at:])
		chunk.Index, chunk.Size = i, d.number("a chunk's size", 1, MaxChunkSize)
		for _, ends := range axes(&chunk.Box) {
			zigzag := d.number("a chunk's corner", 0, 2*MaxCoordinate)
			*ends[0] = float64(zigzag>>1 ^ -(zigzag & 1))
			*ends[1] = *ends[0] + float64(d.number("a chunk's extent", 0, 2*MaxCoordinate))
		}
	}
	return c
}
