package heightmap

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
)

// IsPNG reports whether data starts as a PNG does.
func IsPNG(data []byte) bool { return bytes.HasPrefix(data, []byte("\x89PNG")) }

// half divides transparent from opaque, and black from white.
const half = 1 << 15

// ReadPNG reads a grey picture. A pixel that is transparent has no height, so the cells around it are holes.
func ReadPNG(data []byte, maxCells int) (*Map, error) {
	size, err := sizeOf(data)
	if err != nil {
		return nil, err
	}
	m, err := newMap(size.Width, size.Height, maxCells)
	if err != nil {
		return nil, err
	}
	picture, err := decode(data)
	if err != nil {
		return nil, err
	}
	m.Samples = make([]uint16, m.Columns*m.Rows)
	var coloured, notRed bool
	for z := range m.Rows {
		for x := range m.Columns {
			r, g, b, a := pixel(picture, x, z)
			m.Samples[z*m.Columns+x] = r
			if a < half {
				m.cutAround(x, z)
				continue
			}
			coloured, notRed = coloured || r != g || r != b, notRed || g|b != 0
		}
	}
	if coloured && notRed {
		return nil, errors.New("the picture is in colour, so its heights are unclear; export the heightmap as 16-bit grey")
	}
	return m, nil
}

// Mask makes holes where a PNG is black or transparent. It has a pixel for each cell, or for each sample.
func (m *Map) Mask(data []byte) error {
	size, err := sizeOf(data)
	if err != nil {
		return err
	}
	cut := m.cutCell
	if size.Width == m.Columns && size.Height == m.Rows {
		cut = m.cutAround
	} else if size.Width != m.Columns-1 || size.Height != m.Rows-1 {
		return fmt.Errorf("it is %d by %d pixels, but needs one for each cell (%d by %d) or for each sample (%d by %d)",
			size.Width, size.Height, m.Columns-1, m.Rows-1, m.Columns, m.Rows)
	}
	picture, err := decode(data)
	if err != nil {
		return err
	}
	black := 0
	for z := range size.Height {
		for x := range size.Width {
			if r, g, b, a := pixel(picture, x, z); max(r, g, b) < half || a < half {
				cut(x, z)
				black++
			}
		}
	}
	if black > size.Width*size.Height/2 {
		m.Warnings = append(m.Warnings, "most of the mask is black, which is a hole; if its holes are white, invert it")
	}
	return nil
}

// sizeOf refuses a header that claims more pixels than the file could hold, before anything is allocated for them.
func sizeOf(data []byte) (image.Config, error) {
	const mostPixelsInByte = 8 * 1032 // at one bit each, and deflate's best ratio
	if !IsPNG(data) {
		return image.Config{}, errors.New("this is not a PNG")
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return size, damaged(err)
	}
	if int64(size.Width)*int64(size.Height) > mostPixelsInByte*int64(len(data)) {
		return size, damaged(errors.New("it is cut short"))
	}
	return size, nil
}

func decode(data []byte) (image.RGBA64Image, error) {
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, damaged(err)
	}
	return picture.(image.RGBA64Image), nil
}

func damaged(err error) error { return fmt.Errorf("the PNG is damaged: %w", err) }

// pixel returns a colour as it is stored, not multiplied by its alpha.
func pixel(picture image.RGBA64Image, x, y int) (r, g, b, a uint16) {
	const widen = math.MaxUint16 / math.MaxUint8
	switch p := picture.(type) {
	case *image.NRGBA64:
		c := p.NRGBA64At(x, y)
		return c.R, c.G, c.B, c.A
	case *image.NRGBA:
		c := p.NRGBAAt(x, y)
		return uint16(c.R) * widen, uint16(c.G) * widen, uint16(c.B) * widen, uint16(c.A) * widen
	case *image.Paletted:
		if c, ok := p.At(x, y).(color.NRGBA); ok {
			return uint16(c.R) * widen, uint16(c.G) * widen, uint16(c.B) * widen, uint16(c.A) * widen
		}
	}
	c := picture.RGBA64At(x, y) // The other kinds are opaque.
	return c.R, c.G, c.B, c.A
}
