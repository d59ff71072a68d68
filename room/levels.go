package room

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/nav"
)

// Venue is a level that a room may change to.
type Venue struct {
	Level *level.Level
	// Mesh is as in PathRules.
	Mesh *nav.Mesh
}

// PathRules say how a room finds paths, for NPCs and for click-to-move.
type PathRules struct {
	// Mesh is baked for the room's level and movement parameters, or imported. Without one, every goal is refused.
	Mesh *nav.Mesh
	// AllowMoveTo lets players ask for paths. Otherwise their requests are dropped.
	AllowMoveTo bool
	// ArrivalRadius is how near a waypoint counts as there, in metres; 0.03 if zero.
	ArrivalRadius float64
	// Budget is the polygon edges that searches may cross in one tick, in all; 20,000 if zero.
	// A search that runs out carries on in the next.
	Budget int
	// Rate is the searches that a player's character may have each second; 10 if zero. Its newest goal waits for its turn.
	Rate float64
}

func (p *PathRules) settle() error {
	p.ArrivalRadius, p.Budget, p.Rate = cmp.Or(p.ArrivalRadius, 0.03), cmp.Or(p.Budget, 20000), cmp.Or(p.Rate, 10)
	switch {
	case !(p.ArrivalRadius >= 0.001 && p.ArrivalRadius <= 1000):
		return fmt.Errorf("Paths.ArrivalRadius is %g: it must be from 0.001 to 1000", p.ArrivalRadius)
	case p.Budget < 0:
		return fmt.Errorf("Paths.Budget is %d: it must be 1 or more", p.Budget)
	case !(p.Rate >= 0.001 && p.Rate <= 1000):
		return fmt.Errorf("Paths.Rate is %g: it must be from 0.001 to 1000", p.Rate)
	}
	return nil
}

func (s *settings) checkLevels() error {
	suits := func(v Venue) bool {
		return v.Mesh == nil || v.Mesh.Key() == (nav.Key{}) || v.Mesh.Key() == nav.KeyOf(v.Level, *s.Move)
	}
	if !s.Level.Whole() {
		return errors.New("the level is a manifest without its chunks")
	}
	if !suits(Venue{s.Level, s.Paths.Mesh}) {
		return errors.New("Paths.Mesh was baked for another level, or for a character of another size: bake it again")
	}
	for name, v := range s.Levels {
		switch {
		case name == "" || v.Level == nil:
			return errors.New("each of Levels needs a name and a level")
		case !v.Level.Whole():
			return fmt.Errorf("Levels[%q] is a manifest without its chunks", name)
		case !suits(v):
			return fmt.Errorf("Levels[%q].Mesh was baked for another level, or for a character of another size: bake it again", name)
		}
	}
	return nil
}

// meshOf returns the navmesh of a level, by its name. The first level has its own under any.
func (s *settings) meshOf(name string) *nav.Mesh {
	if v := s.Levels[name]; name != "" && (v.Mesh != nil || v.Level.Hash() != s.Level.Hash()) {
		return v.Mesh
	}
	return s.Paths.Mesh
}
