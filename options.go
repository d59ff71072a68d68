package gait

import (
	"errors"
	"time"

	"github.com/gaitnet/gait/internal/sim/world"
)

// TraitOption changes a trait from its defaults: sent to everyone, not
// interpolated, at most 256 bytes, on any number of entities.
type TraitOption interface{ setTrait(*world.Trait) error }

type traitOption func(*world.Trait) error

func (o traitOption) setTrait(t *world.Trait) error { return o(t) }

func anyTrait(set func(*world.Trait)) traitOption {
	return func(t *world.Trait) error {
		set(t)
		return nil
	}
}

func ownerTraitOnly(option string, set func(*world.Trait)) traitOption {
	return func(t *world.Trait) error {
		if t.Writer != world.ByOwner {
			return errors.New(option + " is for a trait that its owner writes")
		}
		set(t)
		return nil
	}
}

// OwnerOnly sends a trait to its entity's owner alone.
func OwnerOnly() TraitOption { return anyTrait(func(t *world.Trait) { t.OwnerOnly = true }) }

// RoomOnly sends a trait to no client. Like any other, it is saved and moves with its room.
// It counts towards none of the limits on what is sent. It may hold 16,384 numbers, of which six bytes
// of text are one, and a game may have 1,024 such traits. Each Get, Set or Edit copies the whole value.
func RoomOnly() TraitOption { return anyTrait(func(t *world.Trait) { t.RoomOnly = true }) }

// VisibleTo sends a trait to the players that a rule allows, asking it afresh
// for each snapshot. An owner is always sent what it predicts or writes.
func VisibleTo(rule func(w World, viewer, subject Entity) bool) TraitOption {
	return traitOption(func(t *world.Trait) error {
		if rule == nil {
			return errNil
		}
		t.Visible = func(r *world.Room, viewer, subject int64) bool {
			return rule((*Room)(r), Entity(viewer), Entity(subject))
		}
		return nil
	})
}

// HiddenWithPose withholds a trait from the players that its character is hidden from, in a room that hides behind
// walls. Use it for whatever tells where the character is or what it is doing. Their clients see the trait taken
// away, and given back when the character reappears. On an entity with no pose, it goes with the pose of the entity's
// owner. An owner is always sent its own.
func HiddenWithPose() TraitOption {
	return anyTrait(func(t *world.Trait) { t.HiddenWithPose = true })
}

// OnCharacters gives a trait to every character when its player joins.
// Predicted traits, and those that the owner writes, need no such option.
func OnCharacters() TraitOption { return anyTrait(func(t *world.Trait) { t.OnCharacters = true }) }

// OnRoom gives a trait to [TheRoom] from the start.
func OnRoom() TraitOption { return anyTrait(func(t *world.Trait) { t.OnRoom = true }) }

// Interpolated makes clients see a trait's floats, vectors, angles and
// rotations glide between snapshots, at the delay at which others are drawn.
// The owner of a predicted trait sees it glide between its own last two steps, as its character does.
func Interpolated() TraitOption { return anyTrait(func(t *world.Trait) { t.Interpolated = true }) }

// MaxCount limits how many entities, besides those that start with it, may be given a trait.
func MaxCount(n int) TraitOption { return anyTrait(func(t *world.Trait) { t.MaxCount = n }) }

// MaxSize changes the most bytes that a trait may take on the wire, up to 720.
func MaxSize(bytes int) TraitOption { return anyTrait(func(t *world.Trait) { t.MaxSize = bytes }) }

// WithPose makes an owner's trait part of its pose, while it moves its own
// character: the two are sent together, and accepted or refused together.
func WithPose() TraitOption {
	return ownerTraitOnly("WithPose", func(t *world.Trait) { t.WithPose = true })
}

// CommandOption changes a command from its defaults: 10 a second with a burst
// of 10, no cooldown, no target, no refusals of its own, and 10 s to answer.
type CommandOption interface{ setCommand(*world.Command) error }

type commandOption func(*world.Command) error

func (o commandOption) setCommand(c *world.Command) error { return o(c) }

func anyCommand(set func(*world.Command)) commandOption {
	return func(c *world.Command) error {
		set(c)
		return nil
	}
}

// RateOption is an option for both commands and traits.
type RateOption interface {
	CommandOption
	TraitOption
}

// Rate limits each player's uses of a command, or writes to a trait that it
// owns (by default 30 a second, with a burst of 8).
func Rate(perSecond float64, burst int) RateOption {
	rate := world.Rate{PerSecond: perSecond, Burst: burst}
	return struct {
		commandOption
		traitOption
	}{
		anyCommand(func(c *world.Command) { c.Rate = rate }),
		ownerTraitOnly("Rate", func(t *world.Trait) { t.Rate = rate }),
	}
}

// Cooldown refuses a command for a time after each use that was accepted.
func Cooldown(d time.Duration) CommandOption {
	return anyCommand(func(c *world.Command) { c.Cooldown = d })
}

// Refusals declares the reasons, besides the built-in ones, that a command's handler may return.
func Refusals(reasons ...Refusal) CommandOption {
	return anyCommand(func(c *world.Command) { c.Refusals = append(c.Refusals, reasons...) })
}

// Targeted makes a command act on an entity. It is sent with SendTo, and is
// [Invalid] unless the target exists and the sender may see it.
// A target that has been hidden for no longer than the room's MaxRewind still counts.
func Targeted() CommandOption { return anyCommand(func(c *world.Command) { c.Targeted = true }) }

// Rewound makes a command carry what its sender had drawn, for [Call.Sight].
// It is [Late] if the room has since put the sender's character somewhere else.
func Rewound() CommandOption { return anyCommand(func(c *world.Command) { c.Rewound = true }) }

// Timeout sets how long a sender waits for a result. The room does not run a
// command that reaches it later than that.
func Timeout(d time.Duration) CommandOption {
	return anyCommand(func(c *world.Command) { c.Timeout = d })
}

// Window sets how many ticks late a predicted command may still run; 17 by default.
func Window(ticks int) CommandOption {
	return commandOption(func(c *world.Command) error {
		if !c.Predicted {
			return errors.New("Window is for a predicted command")
		}
		c.Window = ticks
		return nil
	})
}

// EventOption changes an event from its default, which is reliable and ordered.
type EventOption interface{ applyToEvent(*world.Event) }

type eventOption func(*world.Event)

func (o eventOption) applyToEvent(e *world.Event) { o(e) }

// Lossy makes an event arrive at most once and in any order, and not at all after its lifetime.
func Lossy(lifetime time.Duration) EventOption {
	if lifetime == 0 {
		lifetime = -1 // a fault, where 0 would mean reliable
	}
	return eventOption(func(e *world.Event) { e.Lifetime = lifetime })
}
