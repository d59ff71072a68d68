package authority

import (
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/level"
)

// Network is the players' connections, and the room's caller, as the simulation sees them.
type Network interface {
	Oracle

	// Send sends a reliable message, and does not keep it. An urgent one is needed in time by the player's prediction.
	Send(p *Player, message []byte, urgent bool)
	// Backlog returns the bytes of those that are unacknowledged. The simulation must not depend on it.
	Backlog(p *Player) (bytes int, connected bool)
	// Emit sends an event to those of its audience who can see its subject, or to the one player that it names.
	Emit(w *World, e wire.Event, to func(player int64) bool)
	// Kick and Transfer end a player's stay, once NextToLeave is asked.
	Kick(p *Player, detail string)
	Transfer(p *Player, room string, claims map[string]string) error
	// View is what a player has been sent.
	View(p *Player) *snapshot.View
	// QueuedInput returns a player's input for a later tick, or nil if that has not come. The simulation must not depend on it.
	QueuedInput(p *Player, tick int64) schema.Row
	// StoreSeat adds the network's part of a player to a checkpoint, or reads it.
	StoreSeat(a *checkpoint.Archive, p *Player)
}

// Oracle answers all that the simulation asks and cannot work out from its own state.
type Oracle interface {
	// NextInput returns the input for a player's next step, or nil for a neutral one, unless the character must wait.
	NextInput(p *Player, mayWait bool) (input schema.Row, wait bool)
	// LeadTicks returns how far ahead to schedule a change so that the player hears of it in time.
	LeadTicks(p *Player, most int64) int64
	// Sees reports whether a player is being sent an entity, or with lately set, could still be drawing it.
	Sees(p *Player, entity int64, lately bool) bool
	// NextToLeave returns a player whose seat is to be freed, or nil.
	NextToLeave() *Player
	// ChooseSpawn returns where the room's caller wants a player, if it has a wish. It may make edits meanwhile.
	ChooseSpawn(p *Player) (level.Spawn, bool)
	// Rewound is given each sight whose targets come from what a player has been sent.
	Rewound(s *world.Sight)
}

// Uplink is a mechanic's part of a client's packets.
type Uplink interface {
	wire.Section
	// Take uses what was read, from a packet whose inputs reach a tick.
	Take(p *Player, lastInput int64)
	// ClockRestarted is told that the client has set its clock back.
	ClockRestarted(p *Player)
}

// Downlink is a mechanic's part of each snapshot. It follows the player's own character, and has the same baseline.
type Downlink interface {
	// Prepare is called for each player in turn, once its view has looked about.
	Prepare(p *Player, snapshot int64)
	// Write may be called for several players at once. It should stop short of a length in bits. An age of 0 is no baseline.
	Write(w *bits.Writer, p *Player, age int64, limit int)
}

// Send sends the player what has been written to a message.
func (p *Player) Send(message *bits.Writer, urgent bool) {
	w := p.World
	if w.packet == nil {
		w.packet = make([]byte, 0, lane.MaxPayload)
	}
	w.Network.Send(p, message.AppendTo(w.packet[:0]), urgent)
}
