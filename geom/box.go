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
