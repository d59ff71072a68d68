package binding

import (
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Picture is what a frame shows besides the player's own character and the level.
type Picture struct {
	// Others leaves out the props that are drawn as Things. They are valid until the client's next update.
	Others []*client.Character
	Things []Thing
	Bodies Bodies
}

// Thing is something to draw that is not a character, with the declaration that says what it is.
type Thing struct {
	world.Thing
	Of *Declaration
}

// Draw replaces the picture with that of a client's last update.
func (p *Picture) Draw(g *Game, c *client.Client) {
	view, others, drawables := (*world.View)(c.View()), c.Others(), g.Rules.Drawables
	p.Others, p.Things = p.Others[:0], p.Things[:0]
	for i := range others {
		other := &others[i]
		replaces := func(d world.Drawable) bool { return d.Replaces(view, int64(other.Entity)) }
		if other.Kind != gait.Prop || !slices.ContainsFunc(drawables, replaces) {
			p.Others = append(p.Others, other)
		}
	}
	p.Bodies.Draw(g, Guest(c.View()).Bodies())
	for _, d := range drawables {
		of := g.Named(Kind(d.Kind), d.Name)
		d.Draw(view, func(t world.Thing) { p.Things = append(p.Things, Thing{t, of}) })
	}
}
