package collide

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// Platforms is the [Source] of a level's platforms, which count from 1. One that loops is where the
// tick puts it. One that is driven, such as a door, is where its drives have taken it.
type Platforms struct {
	// Hz is the tick rate.
	Hz int

	all []level.BakedPlatform
	// drives holds each platform's recent drives.
	drives []timeline.Line[Drive]
}

// Drive sets a driven platform going at a tick, from one share of its path to another.
type Drive struct {
	Platform int
	Tick     int64
	From, To float64
}

// When returns the drive's tick.
func (d Drive) When() int64 { return d.Tick }

// driveMemory is how many seconds back a platform's place is known: further than any step or replay reads.
const driveMemory = 10

// Near implements [Source].
func (p *Platforms) Near(to []Solid, box geom.Box, tick int64) []Solid {
	for i := range p.all {
		if p.all[i].Reach.Overlaps(box) {
			s, _ := p.Find(ID(i+1), tick)
			to = append(to, s)
		}
	}
	return to
}

// Find implements [Source].
func (p *Platforms) Find(id ID, tick int64) (Solid, bool) {
	if id < 1 || int(id) > len(p.all) {
		return Solid{}, false
	}
	baked := &p.all[id-1]
	if !baked.Driven {
		return Solid{ID: id, Shape: baked.Shape, Frame: baked.FrameAt(tick, p.Hz), Surface: baked.Surface, Reach: baked.Reach}, true
	}
	at := baked.Path.FrameAt(float64(p.Progress(int(id), tick) * baked.Path.Duration()))
	return Solid{ID: id, Shape: baked.Shape, Frame: at, Surface: baked.Surface, Reach: baked.Reach}, true
}

// Named returns the number of the platform with a name, or 0.
func (p *Platforms) Named(name string) int {
	return 1 + slices.IndexFunc(p.all, func(b level.BakedPlatform) bool { return b.Name == name && name != "" })
}

// Name returns the name of the platform with a number. Any other solid has none.
func (p *Platforms) Name(platform int) string {
	if platform < 1 || platform > len(p.all) {
		return ""
	}
	return p.all[platform-1].Name
}

// Driven reports whether the level has a driven platform with this number.
func (p *Platforms) Driven(platform int) bool {
	return platform >= 1 && platform <= len(p.all) && p.all[platform-1].Driven
}

// Progress returns the share of its path at which a driven platform is.
func (p *Platforms) Progress(platform int, tick int64) float64 {
	drives := p.drives[platform-1]
	if d, ok := drives.Latest(tick - 1); ok {
		most := float64(tick-d.Tick) / float64(float64(p.Hz)*p.all[platform-1].Path.Duration())
		return geom.Clamp(d.To, d.From-most, d.From+most)
	}
	if len(drives) > 0 {
		return drives[0].From
	}
	return 0
}

// Target returns the share of its path to which a platform was last driven.
func (p *Platforms) Target(platform int) float64 {
	last, _ := p.drives[platform-1].Last()
	return last.To
}

// PlanDrive returns the drive that sends a platform on from wherever it will be, at a
// tick or at that of its last drive if that is later. It does not add the drive.
func (p *Platforms) PlanDrive(platform int, to float64, tick int64) Drive {
	last, _ := p.drives[platform-1].Last()
	tick = max(tick, last.Tick)
	return Drive{Platform: platform, Tick: tick, From: p.Progress(platform, tick), To: to}
}

// AddDrive records a drive, in place of any of the platform's that are no
// earlier. It reports false if the level has no such driven platform.
func (p *Platforms) AddDrive(d Drive) bool {
	if !p.Driven(d.Platform) {
		return false
	}
	drives := &p.drives[d.Platform-1]
	drives.Replace(d)
	drives.ForgetSuperseded(d.Tick - int64(driveMemory*p.Hz) - 1)
	return true
}

// Drives returns every remembered drive, by platform and then by tick.
func (p *Platforms) Drives() []Drive { return slices.Concat(p.drives...) }

// DrivesOf returns the remembered drives of one platform. Do not change them.
func (p *Platforms) DrivesOf(platform int) timeline.Line[Drive] { return p.drives[platform-1] }

// ForgetFrom drops a platform's drives from a tick on.
func (p *Platforms) ForgetFrom(platform int, tick int64) {
	if p.Driven(platform) {
		p.drives[platform-1] = p.drives[platform-1].Through(tick - 1)
	}
}

// CopyFrom makes p a copy of other, reusing its own memory.
func (p *Platforms) CopyFrom(other *Platforms) {
	p.Hz, p.all, p.drives = other.Hz, other.all, slices.Grow(p.drives[:0], len(other.drives))[:len(other.drives)]
	for i, drives := range other.drives {
		p.drives[i] = append(p.drives[i][:0], drives...)
	}
}
