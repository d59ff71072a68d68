package checkpoint

import (
	"cmp"
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
)

// LevelEdit says how the numbered parts of a level have changed since a checkpoint was taken.
type LevelEdit struct {
	// platforms are as they were, and numbers says what each is now: 0 for one that is gone.
	// Both are nil for a checkpoint of version 1, whose platforms can only be matched by their order.
	platforms []storedPlatform
	numbers   []int
	// Lost describes what mechanics could not keep, for the warning.
	Lost []string
	// Occupied is the triggers' volumes that each character was in.
	Occupied map[int64][]world.Occupied
}

type storedPlatform struct {
	name  string
	reach geom.Box
}

// LevelParts stores what is needed to tell the platforms, and the volumes that characters are in, apart on an edited level.
// The rest of a checkpoint has only their numbers.
func (a *Archive) LevelParts(occupied []world.Occupied) {
	var platforms []storedPlatform
	for _, p := range a.Stage.Level.Platforms() {
		platforms = append(platforms, storedPlatform{p.Name, p.Reach})
	}
	a.Values(codec.Each(&platforms, func(p *storedPlatform) codec.Fields { return codec.Fields{&p.name, &p.reach} }))
	a.Values(codec.Each(&occupied, func(o *world.Occupied) codec.Fields {
		v := &o.Volume
		return codec.Fields{&o.Entity, &o.Trigger, codec.Fields{&v.Name, &v.Placement, &v.Box, &v.Extras}}
	}))
	if a.Edit == nil {
		return
	}
	a.Edit.matchPlatforms(platforms, a.Stage.Level)
	a.Edit.Occupied = map[int64][]world.Occupied{}
	for _, v := range occupied {
		a.Edit.Occupied[v.Entity] = append(a.Edit.Occupied[v.Entity], v)
	}
}

// matchPlatforms goes by name. One whose name is gone may have been renamed, which leaves the space that it moves through the same.
func (e *LevelEdit) matchPlatforms(old []storedPlatform, now *level.Level) {
	e.platforms, e.numbers = old, make([]int, len(old))
	wasNamed := map[string]bool{}
	for _, p := range old {
		wasNamed[p.name] = p.name != ""
	}
	byName, byReach := map[string]int{}, map[geom.Box]int{}
	for i, p := range now.Platforms() {
		if wasNamed[p.Name] {
			byName[p.Name] = i + 1
		} else {
			byReach[p.Reach] = i + 1
		}
	}
	for i, p := range old {
		e.numbers[i] = cmp.Or(byName[p.name], byReach[p.reach])
	}
}

// ByName reports whether platforms were matched by their names, and not by their order.
func (e *LevelEdit) ByName() bool { return e.numbers != nil }

// PlatformName describes a platform as it was.
func (e *LevelEdit) PlatformName(old int) string {
	if old > len(e.platforms) {
		return fmt.Sprint(old)
	}
	return fmt.Sprintf("%q", e.platforms[old-1].name)
}

// Renumber returns the number that a stored platform has now, which is 0 if an edit has removed it.
func (a *Archive) Renumber(old int) int {
	switch e := a.Edit; {
	case e == nil, e.numbers == nil && old <= len(a.Stage.Level.Platforms()):
		return old
	case old > 0 && old <= len(e.numbers):
		return e.numbers[old-1]
	}
	return 0
}

// CheckPlatform renumbers a platform that has been read, and checks that the level has it.
func (a *Archive) CheckPlatform(number *uint16) {
	if a.Edit == nil && a.Stage.Building != nil && *number <= level.MaxPlatforms {
		return // it may be a solid on the move
	}
	*number = uint16(a.Renumber(int(*number)))
	a.Check(int(*number) <= len(a.Stage.Level.Platforms()))
}
