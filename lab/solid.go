package lab

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/tomlfile"
)

var errNoSolids = errors.New("the game has no solids; it needs gait.NewSolids")

// builder carries out the actions that build and remove solids.
type builder struct {
	lab    *Lab
	solids gait.Solids
	byName map[string]gait.SolidID
}

func (a Action) checkSolid(path string) error {
	if a.Do != "build" {
		return nil
	}
	const least, most = 0.01, 10_000
	if size := a.Max.Sub(*a.Min); min(size.X, size.Y, size.Z) < least-1e-9 || max(size.X, size.Y, size.Z) > most {
		return tomlfile.BadKey(tomlfile.Join(path, "max"), "must be from %g to %d m above min on each axis", least, most)
	}
	return cmp.Or(checkPlace(tomlfile.Join(path, "min"), *a.Min), checkPlace(tomlfile.Join(path, "max"), *a.Max))
}

func (b *builder) act(a Action) {
	r := b.lab.room.World()
	a.schedule(r, func() {
		if err := b.change(r, a); err != nil {
			b.lab.problems = append(b.lab.problems, fmt.Sprintf("at %.3f s the room cannot %s %q: %v", b.lab.Now(), a.Do, a.Name, err))
		}
	})
}

func (b *builder) change(r *gait.Room, a Action) (err error) {
	_, standing := b.solids.Get(r, b.byName[a.Name])
	switch {
	case a.Do == "build" && standing:
		return errors.New("one of that name stands already")
	case a.Do == "build":
		b.byName[a.Name], err = b.solids.Add(r, gait.BoxSolid(geom.Box{Min: *a.Min, Max: *a.Max}))
		return err
	case standing:
		b.solids.Remove(r, b.byName[a.Name])
		return nil
	case b.solids.HasPart(r, a.Name):
		return b.solids.RemovePart(r, a.Name)
	}
	return errors.New("no solid or part of the level has that name")
}
