package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/coarse"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

// Walk is where one player went.
type Walk struct {
	Player int
	// True is in the room, Own on the player's screen, and Seen on someone else's.
	True, Own, Seen []Point
	Corrections     []geom.Vec3
}

// Map is some walks over a level, from above, ready to draw. X is to the right and Z down.
type Map struct {
	Width, Height int
	// Floors has a path for each band of height, the lowest first.
	Floors                 []Floor
	Walls, Platforms, Grid string
	// GridStep is in metres.
	GridStep float64
	Walks    []DrawnWalk

	// corner is the top left in the world, and scale the units to a metre.
	corner geom.Vec2
	scale  float64
}

// Floor is the level's faces at about one height. Shade is from 0 to 100.
type Floor struct {
	Shade int
	Path  string
}

// DrawnWalk is a walk as paths.
type DrawnWalk struct {
	Player, Hue                         int
	True, Own, Seen, Start, Corrections string
}

// NewMap fits the walks into a picture of the given size, which spans no less than least metres.
func NewMap(l *level.Level, walks []Walk, width, height int, least float64) Map {
	var all []Point
	for _, w := range walks {
		all = slices.Concat(all, w.True, w.Own, w.Seen)
	}
	if len(all) == 0 {
		return Map{}
	}
	box := geom.BoxAt(all[0].Pos)
	for _, p := range all {
		box = box.Include(p.Pos)
	}
	size := box.Size().Scale(1.15)
	m := Map{Width: width, Height: height, scale: min(float64(width)/max(size.X, least), float64(height)/max(size.Z, least))}
	m.corner = box.Center().Ground().Sub(geom.Vec2{X: float64(width), Y: float64(height)}.Scale(0.5 / m.scale))
	m.drawLevel(l, box.Max.Y)
	m.drawGrid()
	for _, w := range walks {
		var corrections pen
		for _, pos := range w.Corrections {
			m.draw(&corrections, pos.Ground(), true)
		}
		m.Walks = append(m.Walks, DrawnWalk{
			Player: w.Player, Hue: (250 + w.Player*137) % 360, True: m.path(w.True), Own: m.path(w.Own), Seen: m.path(w.Seen),
			Start: m.path(w.True[:min(len(w.True), 1)]), Corrections: corrections.String(),
		})
	}
	return m
}

func (m *Map) draw(p *pen, at geom.Vec2, start bool) {
	at = at.Sub(m.corner).Scale(m.scale)
	p.to(int(math.Round(at.X)), int(math.Round(at.Y)), start)
}

func (m *Map) path(points []Point) string {
	var p pen
	for i, point := range points {
		m.draw(&p, point.Pos.Ground(), i == 0 || point.Cut)
	}
	return p.String()
}

func (m *Map) drawGrid() {
	var p pen
	m.GridStep = roundStep(float64(m.Width) / m.scale / 24)
	for i, corner := range [...]float64{m.corner.X, m.corner.Y} {
		for n := math.Ceil(corner / m.GridStep); ; n++ {
			at := int((float64(n*m.GridStep) - corner) * m.scale)
			if at > [...]int{m.Width, m.Height}[i] {
				break
			}
			fmt.Fprintf(&p, [...]string{"M%d 0v%d", "M0 %dh%d"}[i], at, [...]int{m.Height, m.Width}[i])
		}
	}
	m.Grid = p.String()
}

// face is the part of a triangle that is in the picture.
type face struct {
	outline []geom.Vec2
	// size is the area of a floor in square units, or the length of a wall times 40.
	size, height float64
	wall         bool
}

// faces returns the triangles that are in the picture, except those wholly above a height.
func (m *Map) faces(triangles []level.Triangle, frame geom.Frame, below float64) (all []face) {
	for _, t := range triangles {
		a, b, c := frame.World(t[0]), frame.World(t[1]), frame.World(t[2])
		outline := m.clip([]geom.Vec2{a.Ground(), b.Ground(), c.Ground()})
		if len(outline) < 2 || min(a.Y, b.Y, c.Y) > below {
			continue
		}
		normal := b.Sub(a).Cross(c.Sub(a))
		f := face{outline: outline, height: (a.Y + b.Y + c.Y) / 3, wall: math.Abs(normal.Unit().Y) < 0.2}
		f.size = math.Abs(normal.Y) * m.scale * m.scale
		if f.wall {
			// From above it is a line, between its furthest corners.
			slices.SortFunc(outline, func(p, q geom.Vec2) int { return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y)) })
			f.outline = []geom.Vec2{outline[0], outline[len(outline)-1]}
			f.size = f.outline[1].Sub(f.outline[0]).Len() * m.scale * 40
		} else if normal.Y > 0 {
			slices.Reverse(outline) // wind all faces one way, so that overlapping ones do not cancel out
		}
		all = append(all, f)
	}
	return all
}

// drawLevel leaves out what is over everyone's head, and in a detailed level the smallest faces.
func (m *Map) drawLevel(l *level.Level, highestFeet float64) {
	const bands, headroom, terrainCell = 12, 1.5, 60
	faces := m.faces(slices.Collect(collide.FixedTriangles(l)), geom.Frame{}, highestFeet+headroom)
	slices.SortStableFunc(faces, func(a, b face) int { return cmp.Compare(b.size, a.size) })
	faces = faces[:min(len(faces), m.Width*m.Height/8000)]
	// Terrain has a share of its own, or its large faces would crowd out the buildings. It hides nobody.
	ground := coarse.Terrain(l, m.corner, m.farCorner(), m.Width/terrainCell)
	faces = append(faces, m.faces(slices.Collect(ground), geom.Frame{}, math.Inf(1))...)
	var heights Span
	for _, f := range faces {
		if !f.wall {
			heights.Add(f.height)
		}
	}
	var floors [bands]pen
	var walls, platforms pen
	for _, f := range faces {
		if f.wall {
			m.outline(&walls, f)
		} else {
			m.outline(&floors[int((f.height-heights.Min)/max(heights.Max-heights.Min, 3)*(bands-1))], f)
		}
	}
	for i := range floors {
		if floors[i].Len() > 0 {
			m.Floors = append(m.Floors, Floor{i * 100 / (bands - 1), floors[i].String()})
		}
	}
	for _, p := range l.Platforms() {
		for _, f := range m.faces(p.Shape.Triangles(), p.Path.FrameAt(0), math.Inf(1)) {
			if !f.wall && platforms.Len() < m.Width*4 {
				m.outline(&platforms, f)
			}
		}
	}
	m.Walls, m.Platforms = walls.String(), platforms.String()
}

func (m *Map) outline(p *pen, f face) {
	for i, at := range f.outline {
		m.draw(p, at, i == 0)
	}
}

func (m *Map) farCorner() geom.Vec2 {
	return m.corner.Add(geom.Vec2{X: float64(m.Width), Y: float64(m.Height)}.Scale(1 / m.scale))
}

// clip returns the part of a convex outline that is in the picture.
func (m *Map) clip(outline []geom.Vec2) []geom.Vec2 {
	far := m.farCorner()
	for _, edge := range [...]struct{ on, inward geom.Vec2 }{{m.corner, geom.Vec2{X: 1}}, {m.corner, geom.Vec2{Y: 1}}, {far, geom.Vec2{X: -1}}, {far, geom.Vec2{Y: -1}}} {
		var inside []geom.Vec2
		for i, from := range outline {
			to := outline[(i+1)%len(outline)]
			here, there := from.Sub(edge.on).Dot(edge.inward), to.Sub(edge.on).Dot(edge.inward)
			if here >= 0 {
				inside = append(inside, from)
			}
			if here < 0 != (there < 0) {
				inside = append(inside, from.Add(to.Sub(from).Scale(here/(here-there))))
			}
		}
		outline = inside
	}
	return outline
}
