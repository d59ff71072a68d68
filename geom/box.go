package geom

// Box is an axis-aligned box that includes its faces.
type Box struct{ Min, Max Vec3 }

// BoxAt returns the box that holds p alone.
func BoxAt(p Vec3) Box { return Box{p, p} }

// Include returns b, grown to hold p.
func (b Box) Include(p Vec3) Box {
	return Box{
		Vec3{min(b.Min.X, p.X), min(b.Min.Y, p.Y), min(b.Min.Z, p.Z)},
		Vec3{max(b.Max.X, p.X), max(b.Max.Y, p.Y), max(b.Max.Z, p.Z)},
	}
}

// Overlaps reports whether the two boxes share a point.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Contains reports whether p is in the box.
func (b Box) Contains(p Vec3) bool { return b.Overlaps(BoxAt(p)) }

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box { return b.Include(c.Min).Include(c.Max) }

// Grow returns b with each face moved out by margin along its axis.
func (b Box) Grow(margin Vec3) Box { return Box{b.Min.Sub(margin), b.Max.Add(margin)} }

// Center returns the middle of the box.
func (b Box) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Size returns the lengths of the box's sides.
func (b Box) Size() Vec3 { return b.Max.Sub(b.Min) }

// Clamp returns the point of the box that is nearest to p.
func (b Box) Clamp(p Vec3) Vec3 {
	return Vec3{Clamp(p.X, b.Min.X, b.Max.X), Clamp(p.Y, b.Min.Y, b.Max.Y), Clamp(p.Z, b.Min.Z, b.Max.Z)}
}
