package inspect

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func TestABodyIsListedMappedAndDescribed(t *testing.T) {
	g := gait.NewGame("bodies", "")
	kind := physics.NewKind(g, "barrel", physics.Capsule(0.3, 1))
	r, err := room.New(room.Config{Game: g, Level: level.Flat()})
	if err != nil {
		t.Fatal(err)
	}
	b, err := kind.Spawn(r.World(), physics.State{Pos: geom.Vec3{X: 3, Y: 2, Z: 7}})
	if err != nil {
		t.Fatal(err)
	}
	open := Room{Name: "main", Connections: func() []Connection { return nil }, Visit: func(_ context.Context, f func(*room.Room)) error {
		f(r)
		return nil
	}}
	c := crowd{Handler: New(func() []Room { return []Room{open} }, nil)}
	page := c.get(fmt.Sprint("?room=main&entity=", b.Entity())).Body.String()
	for _, want := range []string{`<bdi>barrel</bdi><small>`, `class="body c`, "<h3>rigid body</h3>", "<dt>Pos<dd>3, 2, 7", "<dt>Asleep<dd>false"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
