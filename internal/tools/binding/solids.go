package binding

import "github.com/gaitnet/gait/internal/sim/world"

// Solids gathers what a renderer must change of the solids that come and go.
type Solids struct {
	Changes []SolidChange
	Parts   []PartChange
}

// SolidChange is a solid that has appeared, moved or changed, or else has gone.
type SolidChange struct {
	world.Solid
	Gone bool
}

// PartChange is a named part of the level that has gone, or has come back.
type PartChange struct {
	Name string
	Gone bool
}

// Watch has each of a client's updates append to the lists. A game with no solids never does.
func (s *Solids) Watch(client world.Guest) {
	if b := client.Stage().Building; b != nil {
		b.Watch(func(solid world.Solid, present bool) { s.Changes = append(s.Changes, SolidChange{solid, !present}) })
		b.WatchParts(func(name string, present bool) { s.Parts = append(s.Parts, PartChange{name, !present}) })
	}
}

// Take returns the changes since it was last called.
func (s *Solids) Take() (taken Solids) {
	taken, *s = *s, Solids{}
	return taken
}
