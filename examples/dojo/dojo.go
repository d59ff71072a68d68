// Package dojo is a small game with one of everything, which the programs in c and csharp play.
package dojo

import (
	"cmp"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

type (
	// Stamina is predicted.
	Stamina struct {
		Dashes    int `gait:"0..1"`
		Sprinting bool
	}
	// Sprint is the game's own input.
	Sprint struct{ Held bool }
	// Bag can be written only by the room.
	Bag struct {
		Hits  int `gait:"0..1000"`
		Items [3]Item
	}
	// Item is something in a bag.
	Item struct {
		Name  string `gait:"max=12"`
		Count uint8
	}
	// Badge is written by its owner.
	Badge struct {
		Motto string `gait:"max=24"`
		Paint []byte `gait:"max=3"`
	}
	// Speech is a command and an event.
	Speech struct {
		Text string `gait:"max=64"`
	}
)

// The refusals.
const (
	Tired gait.Refusal = "tired"
	Empty gait.Refusal = "empty"
)

// Dojo is the game, and its traits.
type Dojo struct {
	*gait.Game
	Stamina *gait.PredictedTrait[Stamina]
	Bag     *gait.Trait[Bag]
	Badge   *gait.OwnerTrait[Badge]
}

// New returns the game.
func New() *Dojo {
	d := new(Dojo)
	d.Game = gait.NewGame("dojo", "1", d.moving, d.training, d.talking, kicking, travelling)
	return d
}

func (d *Dojo) moving(g *gait.Game) {
	d.Stamina = gait.NewPredictedTrait(g, "stamina", Stamina{Dashes: 1})
	whoosh := gait.NewEffect[gait.None](g, "whoosh")
	dash := gait.NewPredictedCommand[gait.None, gait.None](g, "dash", gait.Refusals(Tired))
	dash.Handle(func(s *gait.Step, _ gait.None) error {
		stamina := d.Stamina.Edit(s)
		if stamina.Dashes == 0 {
			return Tired
		}
		stamina.Dashes--
		s.Impulse(s.Facing(), 3, 20)
		whoosh.Play(s, gait.None{})
		return nil
	})

	sprint := gait.NewControls[Sprint](g, "sprint")
	g.EachStep(gait.BeforeMove, "sprint", func(s *gait.Step) {
		stamina := d.Stamina.Edit(s)
		stamina.Sprinting = sprint.Get(s).Held
		if stamina.Sprinting {
			s.ScaleSpeed(2)
		}
	})

	gait.NewCommand[gait.None, gait.None](g, "let-go").Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		r.GiveToOwner(c.From, nil)
		return gait.None{}, nil
	})
}

// training has a dummy to shoot and to rob.
func (d *Dojo) training(g *gait.Game) {
	d.Bag = gait.NewTrait(g, "bag", Bag{}, gait.OnCharacters())
	g.OnStart(func(r *gait.Room) {
		if dummy, err := r.SpawnNPC(geom.Vec3{X: 6}, 0); err == nil {
			_ = d.Bag.Set(r, dummy, Bag{Items: [3]Item{2: {"café", 7}}}) // It fits.
		}
	})
	take := gait.NewCommand[gait.None, Item](g, "take", gait.Targeted(), gait.Refusals(Empty))
	take.Handle(func(r *gait.Room, c gait.Call[gait.None]) (Item, error) {
		theirs, _ := d.Bag.Get(r, c.Target)
		item := theirs.Items[2]
		if item.Count == 0 {
			return item, Empty
		}
		d.Bag.Edit(r, c.Target, func(b *Bag) { b.Items[2] = Item{} })
		d.Bag.Edit(r, c.From, func(b *Bag) { b.Items[1] = item })
		return item, nil
	})
	gait.NewHitscan(g, "bow", gait.Weapon{OnHit: func(r *gait.Room, shooter gait.Entity, _ gait.Hit) {
		d.Bag.Edit(r, shooter, func(b *Bag) { b.Hits++ })
	}})
	gait.NewProjectile(g, "stone", gait.Ballistics{Speed: 5, Lifetime: 2 * time.Second})
}

func (d *Dojo) talking(g *gait.Game) {
	d.Badge = gait.NewOwnerTrait(g, "badge", Badge{})
	said := gait.NewEvent[Speech](g, "said")
	g.OnJoin(func(r *gait.Room, player gait.Entity) {
		said.Send(r, gait.Only(player), Speech{"Welcome " + cmp.Or(r.Identity(player).ID, "guest")})
	})
	gait.NewCommand[Speech, gait.None](g, "say", gait.Rate(100, 100)).Handle(func(r *gait.Room, c gait.Call[Speech]) (gait.None, error) {
		said.Send(r, gait.Everyone, c.Payload)
		return gait.None{}, nil
	})
}

func travelling(g *gait.Game) {
	gait.NewCommand[gait.None, gait.None](g, "descend").Handle(func(r *gait.Room, _ gait.Call[gait.None]) (gait.None, error) {
		return gait.None{}, r.ChangeLevel("cellar")
	})
	gait.NewCommand[gait.None, gait.None](g, "bow-out").Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		r.Kick(c.From, "sayonara")
		return gait.None{}, nil
	})
}
