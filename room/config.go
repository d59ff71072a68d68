package room

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Config describes a room. Only Game and Level are required.
type Config struct {
	Game  *gait.Game
	Level *level.Level
	// Levels is those that the game may change to, by name. Level may be among them.
	Levels map[string]Venue
	// Name and Options are for the game to read.
	Name    string
	Options map[string]string
	// Seed decides the numbers of gait.Room.Random. No client is told it. A server replaces zero with a random one.
	Seed uint64
	// Move is sent to every client. Nil means move.DefaultParams.
	Move *move.Params
	// Inputs says how clients' inputs are taken. Nil means DefaultInputRules.
	Inputs *InputRules
	// Replication says how much is sent. Nil means DefaultReplication.
	Replication *Replication
	// ViewRadius is how far a player sees, in metres on the map; 0 is any distance. What is in view
	// stays so until it is 5% further off, and at least 2 m.
	ViewRadius float64
	// HideBehindWalls withholds the poses of characters that a player cannot see. See gait.Game.Vision.
	HideBehindWalls bool
	// Workers, if set, share the encoding of large snapshots. Every client gets the same bytes as without them.
	Workers Workers
	// Blocking makes characters solid to each other. See gait.Game.Blocks for who blocks whom.
	Blocking bool
	// Paths says how characters find their way.
	Paths PathRules

	// TickHz is from 20 to 128; 60 if zero.
	TickHz int
	// SnapshotHz is at most TickHz; 20 if zero.
	SnapshotHz int
	// StartTick is the room's tick before the first call of Tick. It is raised to the ticks in SpectatorDelay.
	StartTick gait.Tick
	// Seats is the most players at a time; 1,000 if zero.
	Seats int
	// Spectators is the most who may watch with no seat, up to 10,000. They are sent what is public.
	Spectators int
	// SpectatorDelay is how late they are sent everything, up to 5 minutes. To the game's rules and
	// audiences they are then all one entity, and nothing is hidden from them behind walls.
	SpectatorDelay time.Duration
	// WatchesLive, if set, picks the spectators who have no delay, such as a referee.
	WatchesLive func(gait.Identity) bool
	// Grace is how long a seat is kept for a player whose connection is lost;
	// 30 s if zero, and not at all if negative.
	Grace time.Duration
	// Entities is the most that the game may spawn at a time; 4,096 if zero.
	Entities int
	// MaxRewind is how far back targets are put for a shot, up to 1 s; 500 ms if zero.
	MaxRewind time.Duration

	// Jobs is the work for the game's jobs. One that has none fails.
	Jobs []gait.Work
	// Go must run job off the room's goroutine, and then call what it returns between two ticks.
	// Nil runs each in the next tick, which suits tests and offline play. A server sets it.
	Go func(job func(context.Context) (finish func()))
	// Epoch must rise each time that the room changes hands. A client never goes back to a lower one. A fleet sets it.
	Epoch uint64

	// Spawn may choose where a session's character appears, ahead of the game's
	// own choice. It is not asked while the player is disconnected.
	Spawn func(*Session) (level.Spawn, bool)
	// OnTransfer, if set, is told of each player whom the game sends to another room. A server sets it.
	OnTransfer func(Transfer)
	// OnMove, if set, sees each character after each of its steps and cuts.
	OnMove func(Character)
	// CheckDeterminism runs the game's predicted code again from saved state, and tells Warn
	// of any that gives another result. It is for development: a finding stalls the room for a moment.
	CheckDeterminism bool
	// Warn is told of settings that had to be adjusted, and of mistakes in game code. Nil means standard error.
	Warn func(message string)
}

// InputRules are the limits on each client's inputs. Start from DefaultInputRules.
type InputRules struct {
	// QueueTime is how much input the queue holds, unless QueueLen sets a count.
	QueueTime time.Duration
	QueueLen  int
	// RefuseNewest makes a full queue keep its oldest input, not drop it.
	RefuseNewest bool
	// Horizon is how far ahead of the room an input may be.
	Horizon time.Duration

	// Bank is how long a character waits for a missing input. The steps that it
	// does not spend meanwhile are kept, and past that it steps with a neutral input.
	Bank time.Duration
	// StepsPerTick is the most that a character spends in one tick.
	StepsPerTick int

	// PacketHz is how often clients send, or the tick rate if that is lower.
	PacketHz int
	// Headroom times that rate is accepted from a client, with a second of
	// burst. A value under 1 counts as 1, with a warning.
	Headroom float64

	// HideDepth leaves the queue depth out of snapshots. Clients then
	// estimate it from acknowledgements, which takes a little more lead.
	HideDepth bool
}

// DefaultInputRules returns the rules that a room has unless told otherwise: a QueueTime of 0.5 s,
// a Horizon of 1 s, a Bank of 0.25 s, 2 StepsPerTick, a PacketHz of 30 and a Headroom of 2.
func DefaultInputRules() InputRules {
	return InputRules{
		QueueTime: 500 * time.Millisecond, Horizon: time.Second,
		Bank: 250 * time.Millisecond, StepsPerTick: 2,
		PacketHz: 30, Headroom: 2,
	}
}

func (r InputRules) check() error {
	switch {
	case r.QueueLen < 0 || r.QueueLen > wire.MaxInputs:
		return fmt.Errorf("Inputs.QueueLen is %d: it must be from 0 to %d", r.QueueLen, wire.MaxInputs)
	case r.QueueLen == 0 && (r.QueueTime <= 0 || r.QueueTime > 2*time.Second):
		return fmt.Errorf("Inputs.QueueTime is %v: it must be above 0 and at most 2s (start from DefaultInputRules)", r.QueueTime)
	case r.Horizon < 0 || r.Horizon > time.Minute:
		return fmt.Errorf("Inputs.Horizon is %v: it must be from 0 to 1m", r.Horizon)
	case r.Bank < 0 || r.Bank > time.Second:
		return fmt.Errorf("Inputs.Bank is %v: it must be from 0 to 1s", r.Bank)
	case r.StepsPerTick < 1:
		return fmt.Errorf("Inputs.StepsPerTick is %d: it must be 1 or more", r.StepsPerTick)
	case r.PacketHz < 1:
		return fmt.Errorf("Inputs.PacketHz is %d: it must be 1 or more", r.PacketHz)
	case math.IsNaN(r.Headroom):
		return errors.New("Inputs.Headroom is not a number")
	}
	return nil
}

// Validate returns what New would find wrong with the settings, without running any of the game's code.
func (c Config) Validate() error {
	c.Warn = func(string) {}
	_, err := c.settle()
	return err
}
