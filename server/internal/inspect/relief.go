package inspect

import (
	"context"
	"image"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/coarse"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

const (
	// A triangle whose normal is flatter than this is a wall.
	wallSlope = 0.2
	// ledge is the least drop that is outlined, in metres.
	ledge = 0.15
)

func (in *inspector) serveRelief(w http.ResponseWriter, r *http.Request) {
	q := query(r.URL.Query())
	number := func(key string) float64 {
		x, _ := strconv.ParseFloat(q.Get(key), 64)
		return x
	}
	at := window{number("x"), number("z"), number("span")}
	room, open := in.find(q.Get("room"))
	if !open || !(at.span >= narrowest && max(at.span, math.Abs(at.x), math.Abs(at.z)) <= 1e12) {
		http.NotFound(w, r)
		return
	}
	read, err := in.reading(r.Context(), room)
	if err != nil || read.level.Hash().String() != q.Get("level") {
		http.NotFound(w, r)
		return
	}
	picture, err := in.draw(r.Context(), read.level, at)
	if err != nil {
		http.Error(w, "the level could not be drawn in time", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "private, max-age=86400, immutable")
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) // The browser has gone.
}

func (in *inspector) draw(ctx context.Context, l *level.Level, w window) (image.Image, error) {
	if err := acquire(ctx, in.drawing); err != nil {
		return nil, err
	}
	defer func() { <-in.drawing }()
	r := relief{w, make([]cell, side*side)}
	box := geom.BoxAt(geom.Vec3{X: w.x, Z: w.z}).Grow(geom.Vec3{X: float64(w.span / 2), Y: level.MaxCoordinate, Z: float64(w.span / 2)})
	for t := range coarse.Terrain(l, box.Min.Ground(), box.Max.Ground(), side/2) {
		r.add(t, floor)
	}
	// Floors come before what faces down, which is drawn only where there is no floor: so a ceiling hides nothing.
	for _, pass := range []surface{floor, ceiling, wall} {
		for t := range collide.FixedTriangles(l) {
			if w.holds(geom.BoxAt(t[0]).Include(t[1]).Include(t[2])) && surfaceOf(t) == pass {
				r.add(t, pass)
				if ctx.Err() != nil {
					return nil, ctx.Err()
				}
			}
		}
	}
	return r.picture(), nil
}

type surface uint8

const (
	nothing surface = iota
	floor
	ceiling
	wall
)

func surfaceOf(t level.Triangle) surface {
	switch up := t.Normal().Y; {
	case up > wallSlope:
		return floor
	case up < -wallSlope:
		return ceiling
	}
	return wall
}

// relief is a height map of a level, from which its picture is shaded.
type relief struct {
	window
	cells []cell
}

type cell struct {
	height  float32
	surface surface
	// light is from -1 to 1, by the way that it slopes.
	light  float32
	walled bool
}

func (r *relief) add(t level.Triangle, as surface) {
	var p [3]geom.Vec3
	for i, corner := range t {
		p[i].X, p[i].Z = r.place(corner)
		p[i].Y = corner.Y
	}
	if as == wall {
		top := max(p[0].Y, p[1].Y, p[2].Y)
		for i := range p {
			r.line(p[i], p[(i+1)%3], top)
		}
		return
	}
	n := t.Normal()
	light := float32(-(n.X + n.Z) / math.Copysign(math.Sqrt2, n.Y))
	for row := firstPixel(min(p[0].Z, p[1].Z, p[2].Z)); row < firstPixel(max(p[0].Z, p[1].Z, p[2].Z)); row++ {
		left, right := crossing(p, float64(row)+0.5)
		for column := firstPixel(left.X); column < firstPixel(right.X); column++ {
			height := float32(left.Lerp(right, (float64(column)+0.5-left.X)/(right.X-left.X)).Y)
			if c := &r.cells[row*side+column]; c.surface == nothing || c.surface == as && (height > c.height) == (as == floor) {
				*c = cell{height: height, surface: as, light: light}
			}
		}
	}
}

// firstPixel returns the first whose middle is at or past x, within the map.
func firstPixel(x float64) int { return int(math.Ceil(geom.Clamp(x, 0, side) - 0.5)) }

// crossing returns where a row enters a triangle, and where it leaves.
func crossing(p [3]geom.Vec3, z float64) (left, right geom.Vec3) {
	left.X, right.X = math.Inf(1), math.Inf(-1)
	for i, a := range p {
		if b := p[(i+1)%3]; (a.Z <= z) != (b.Z <= z) {
			at := a.Lerp(b, (z-a.Z)/(b.Z-a.Z))
			if at.X < left.X {
				left = at
			}
			if at.X > right.X {
				right = at
			}
		}
	}
	return left, right
}

// line marks a wall where it stands above the floor. One that has no thickness would otherwise not be seen.
func (r *relief) line(a, b geom.Vec3, top float64) {
	from, to := a.X, b.X
	if math.Abs(b.Z-a.Z) > math.Abs(b.X-a.X) {
		from, to = a.Z, b.Z
	}
	for i := firstPixel(min(from, to)); i < firstPixel(max(from, to)); i++ {
		if at := a.Lerp(b, (float64(i)+0.5-from)/(to-from)); min(at.X, at.Z) >= 0 && max(at.X, at.Z) < side {
			c := &r.cells[int(at.Z)*side+int(at.X)]
			c.walled = c.walled || c.surface == nothing || top > float64(c.height)+ledge
		}
	}
}

// picture is lighter where the level is higher.
func (r *relief) picture() image.Image {
	const shades = 120
	palette := color.Palette{color.Transparent}
	for i := range shades + 1 {
		mix := func(dark, pale int) uint8 { return uint8(dark + (pale-dark)*i/shades) }
		palette = append(palette, color.RGBA{mix(0x14, 0xa4), mix(0x1a, 0xb2), mix(0x28, 0xcc), 0xff})
	}
	out := image.NewPaletted(image.Rect(0, 0, side, side), palette)
	ground := r.ground()
	for i, c := range r.cells {
		above := float64(c.height - ground)
		shade := 0.24 + float64(0.6*above/(math.Abs(above)+5)) + float64(0.12*float64(c.light))
		if c.walled {
			shade = 0.85
		} else if c.surface == nothing {
			continue
		}
		out.Pix[i] = 1 + uint8(geom.Clamp(shade, 0.04, 1)*shades)
	}
	return out
}

// ground estimates the height of the ground, as the lower quartile of a sample of pixels.
func (r *relief) ground() float32 {
	var heights []float32
	for i := 0; i < len(r.cells); i += 97 {
		if r.cells[i].surface != nothing {
			heights = append(heights, r.cells[i].height)
		}
	}
	if len(heights) == 0 {
		return 0
	}
	slices.Sort(heights)
	return heights[len(heights)/4]
}
