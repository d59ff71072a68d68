package motor

// This file is all that differs in the step of a recording of version 1, which holds inputs and no positions.

// revision is the step that a controller takes. The zero value is today's.
type revision struct{ version1 bool }

// UseVersion1 makes the controller move and place characters as it did then.
func (r *revision) UseVersion1() { r.version1 = true }

// A jump rose at the same speed on any slope.
func (r *revision) jumpsClearSlopes() bool { return !r.version1 }

// A stride stopped at the first ceiling that it met, even over ground that fell away.
func (r *revision) followsCeilings() bool { return !r.version1 }

// A character that was put wholly inside a solid stayed there.
func (r *revision) putsOutside() bool { return !r.version1 }

// The guess of spawns counted a thin slab twice, took a roof for a floor like any other, and kept near the level's detail.
func (r *revision) knowsBuildings() bool { return !r.version1 }
