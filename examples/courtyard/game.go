package courtyard

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/room"
)

// Courtyard is the game and its mechanics.
type Courtyard struct {
	*gait.Game

	// One for each way to network a mechanic.
	Stall  Stall  // authoritative
	Chests Chests // authoritative, with a cosmetic start
	Dash   Dash   // predicted
	Rifle  *gait.Hitscan
	Paint  Paint // trusted client
	Melee  Melee // predicted, with an outcome that only the room decides
	Combat Combat

	// One for each way to extend movement. Pads, portals, mud, crushes and barrels need no handle.
	Roll    Roll
	Ladder  Ladder
	Flight  Flight
	Door    Door
	Home    *gait.Command[gait.None, gait.None]
	Boots   *gait.PredictedTrait[Boots]
	Hastes  *gait.Trait[Haste]
	Patrols *gait.Trait[Patrol]

	// Rigid bodies.
	Toys    Toys
	Grenade Grenade
}

// New returns the game, which the server and the browser both run.
func New() *Courtyard {
	c := withoutBodies("3")
	c.Toys.add(c.Game)
	c.Grenade.add(c.Game)
	gait.NewSolids(c.Game, gait.SolidRules{}) // for scenarios that build
	c.Vision(gait.Vision{CameraReach: 6})     // the page's camera, unless it is zoomed out
	return c
}

// Earlier returns the game as Gait 1.0.0 had it, without which the recordings made then could not be played.
func Earlier() []*gait.Game { return []*gait.Game{withoutBodies("2").Game} }

func withoutBodies(version string) *Courtyard {
	c := new(Courtyard)
	c.Game = gait.NewGame("courtyard", version,
		c.Stall.add, c.Chests.add, c.Dash.add, c.Paint.add,
		func(g *gait.Game) { c.Combat.add(g, &c.Stall) },
		func(g *gait.Game) { c.Rifle = addRifle(g, &c.Combat) },
		func(g *gait.Game) { c.Melee.add(g, &c.Combat) },
		c.Roll.add, c.Ladder.add, c.Flight.add, c.Door.add, addPads, addPortals, addMud, addBarrels,
		func(g *gait.Game) { addCrush(g, &c.Combat) },
		func(g *gait.Game) {
			c.Home, c.Boots, c.Hastes, c.Patrols = addHome(g), addBoots(g), addHaste(g), addGuard(g)
		},
	)
	return c
}

// Game returns the game alone, for a program that needs none of its mechanics by name.
func Game() *gait.Game { return New().Game }

// Room returns the settings of the game's room, which lets players click to move.
func Room() room.Config {
	return room.Config{Game: Game(), Paths: room.PathRules{AllowMoveTo: true}}
}

// Place is where a prop stands.
type Place struct {
	Pos geom.Vec3 `gait:"-100..100,step=0.01"`
	Yaw float64   `gait:"angle=256"`
}

// TooFar refuses a command from a player who is not beside its target.
const TooFar gait.Refusal = "too far"

// within uses the room's position for the player, which a client cannot forge.
func (p Place) within(metres float64, r *gait.Room, player gait.Entity) bool {
	pose, ok := r.Pose(player)
	return ok && pose.Pos.Sub(p.Pos).Len() <= metres
}

// inCourtyard reports whether a room is on the game's own level.
func inCourtyard(r *gait.Room) bool {
	spawns := r.Level().Spawns()
	return len(spawns) == len(namedSpawns) && spawns[0].Pos == namedSpawns[0].pos
}

// furnish puts props in a room that plays the courtyard. On any other level they would stand in its walls.
func furnish[T any](g *gait.Game, trait *gait.Trait[T], props ...T) {
	g.OnStart(func(r *gait.Room) {
		if !inCourtyard(r) {
			return
		}
		for _, prop := range props {
			// A new room has space for these few.
			e, _ := r.Spawn()
			_ = trait.Set(r, e, prop)
		}
	})
}
