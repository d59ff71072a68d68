package authority

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

// The most of each that a room may have. Together they stay under what a client will hold.
const (
	MaxPlayers    = 20000
	MaxSpectators = 10000
	MaxSpawned    = 10000
)

// Player is all that the simulation keeps for one who has a seat, for its whole stay.
type Player struct {
	*Character
	Identity world.Identity
	Client   Client
	// Own is the driver for its kind of client. It is the character's Driver, unless a mechanic has put another in its place.
	Own Driver
	// Present is whether the game takes the player to be connected.
	Present bool
	// AwayUntil is how long the Network waits for it while it has no connection.
	AwayUntil int64
	Counts    *Counts
	// Seat is for the Network.
	Seat any

	calls    calls
	writes   ownerWrites
	spawning bool
}

// Counts is a player's commands, poses and writes to traits, by their verdict. It outlives the player.
type Counts struct {
	Commands, RefusedCommands       int
	Poses, RefusedPoses, StalePoses int
	Writes, RefusedWrites           int
}

// addPlayer makes a character a player's.
func addPlayer(c *Character, who world.Identity, client Client) *Player {
	w, layout := c.World, &c.World.Rules.Layout
	p := &Player{
		Character: c, Identity: who, Present: true, Counts: new(Counts),
		calls:  calls{limits: slices.Clone(w.Rules.PlainLimits.Zero)},
		writes: ownerWrites{row: slices.Clone(layout.Initial), paid: make([]int64, len(layout.Traits))},
	}
	c.Player, w.Players = p, slices.Insert(w.Players, w.placeOf(p), p)
	p.setClient(client)
	if !p.Role().Plays {
		c.Traits = world.BodyTrait
	}
	w.On.Seated.run(p)
	return p
}

func (p *Player) setClient(c Client) {
	replaced := p.Driver != p.Own
	p.Client, p.Own = c, c.driverFor(p)
	if !replaced {
		p.Driver = p.Own
	}
}

func (p *Player) runHooks(kind world.Hook) {
	if p.Role().Plays {
		p.World.runHooks(kind, p.ID)
	}
}

// Brief sends a client all that its steps need, when it may know none of that.
func (p *Player) Brief() {
	w := p.World
	w.Levels.brief(p)
	briefOrders(p)
	w.On.Briefing.run(p)
}

func (w *World) placeOf(p *Player) int {
	i, _ := slices.BinarySearchFunc(w.Players, p.ID, func(p *Player, id int64) int { return cmp.Compare(p.ID, id) })
	return i
}

// Join takes a new player in.
type Join struct {
	Who    world.Identity
	Client Client
	// Welcome, if set, is called before the game hears of the player.
	Welcome func(*Player)
}

// Code implements Edit.
func (j *Join) Code(c *Coder) {
	checkpoint.Identity(&c.Codec, &j.Who)
	c.Values(&j.Client.Thin, &j.Client.Spectator)
	c.Check(len(c.Players) < MaxPlayers+MaxSpectators)
}

// Apply implements Edit.
func (j Join) Apply(w *World) error {
	e := w.Entities.add(nil)
	if !j.Client.Spectator {
		w.Entities.furnish(e)
	}
	p := addPlayer(embody(w, e, world.Player), j.Who, j.Client)
	if j.Welcome != nil {
		j.Welcome(p)
	}
	p.runHooks(world.OnJoin)
	defer w.Acted(w.Act(world.Actor{Kind: "the join"}))
	p.Driver.Respawn()
	return nil
}

// Disconnect tells the game that a player's connection is lost.
type Disconnect struct{ Player *Player }

// Code implements Edit.
func (d *Disconnect) Code(c *Coder) { c.Player(&d.Player) }

// Apply implements Edit.
func (d Disconnect) Apply(w *World) error {
	p := d.Player
	p.Present = false
	if p.Hidden() {
		w.On.Vanishing.run(func(e *Entity) bool { return e == p.Entity })
	}
	p.runHooks(world.OnDisconnect)
	return nil
}

// Resume says that a player has a client again. The game is told, unless it never knew otherwise.
type Resume struct {
	Player *Player
	Thin   bool
}

// Code implements Edit.
func (r *Resume) Code(c *Coder) {
	c.Player(&r.Player)
	c.Values(&r.Thin)
}

// Apply implements Edit.
func (r Resume) Apply(w *World) error {
	p := r.Player
	defer w.Acted(w.Act(world.Actor{Kind: "the player's return"}))
	p.setClient(Client{Thin: r.Thin, Spectator: p.Client.Spectator})
	w.On.Returning.run(p)
	if p.Present {
		return nil
	}
	if p.Hidden() {
		p.Cut(p.Body().State, world.Teleported)
	}
	p.Present = true
	p.runHooks(world.OnResume)
	return nil
}

// FreeSeats lets go of the players who are to leave, without waiting for the end of a tick.
type FreeSeats struct{}

// Code implements Edit.
func (*FreeSeats) Code(*Coder) {}

// Apply implements Edit.
func (FreeSeats) Apply(w *World) error {
	freeSeats(w)
	return nil
}

func freeSeats(w *World) {
	// A leave hook may dismiss others, so each search starts afresh.
	for p := w.Network.NextToLeave(); p != nil; p = w.Network.NextToLeave() {
		p.runHooks(world.OnLeave)
		i := w.placeOf(p)
		w.Players = slices.Delete(w.Players, i, i+1)
		removeEntities(w, func(e *Entity) bool { return e.Source.Owner() == p.ID })
		w.On.Left.run(p)
	}
}

// Close is FreeSeats for a room that has dismissed everyone, and runs the game's close hooks.
type Close struct{}

// Code implements Edit.
func (*Close) Code(*Coder) {}

// Apply implements Edit.
func (Close) Apply(w *World) error {
	freeSeats(w)
	w.runHooks(world.OnClose, world.TheRoom)
	return nil
}
