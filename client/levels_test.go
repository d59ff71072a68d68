package client

import (
	"errors"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

func TestDrivesWaitForTheLevelThatTheyBelongTo(t *testing.T) {
	slab := level.Cuboid(geom.Box{Max: geom.Vec3{X: 1, Y: 1, Z: 1}})
	door := level.Platform{Triangles: slab, Path: level.Spin(geom.Vec3{}, 1), Driven: true}
	next, err := level.Bake(level.Source{Triangles: slab, Platforms: []level.Platform{door, door, door}})
	if err != nil {
		t.Fatal(err)
	}
	hash := next.Hash()
	change, drive := append([]byte{wire.LevelMessage}, hash[:]...), driveMessage(collide.Drive{Platform: 3, To: 1})

	w := ordered(t)
	ls := &w.levels
	if _, err := w.takeUrgent(change); err != nil || ls.wants(level.Flat()) || !ls.wants(next) {
		t.Fatal(err)
	}
	_, err = w.takeUrgent(drive)
	if err := errors.Join(err, w.SetLevel(next)); err != nil || ls.stage.Solids.Platforms.Target(3) != 1 {
		t.Errorf("the drive was lost: %v", err)
	}
	if have, err := ls.takeChange(change); have != next || err != nil {
		t.Errorf("it would fetch the level that it has: %v", err)
	}
	if _, err := ls.takeChange(change[:5]); err == nil {
		t.Error("half a hash was taken")
	}
}
