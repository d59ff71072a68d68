package authority

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// grant is the room's write to a predicted trait. If it is scheduled, the fields that it leaves alone go on being predicted meanwhile.
func grant(c *Character, trait int, value schema.Row) {
	current := c.World.Rules.Layout.Traits[trait].In(c.Row)
	if schedules(c, world.Grant) {
		scheduleGrant(c, trait, foreseen(c, trait, current), value)
		return
	} else if slices.Equal(current, value) {
		return
	}
	mayMispredict(c, wire.Granted)
	grantAgain(c, trait, current, value)
	copy(current, value)
	c.did(Ordered, trait, int(world.Grant))
}

// grantAgain schedules the fields of a grant that is made now after any that are waiting, which would undo it.
func grantAgain(c *Character, trait int, current, value schema.Row) {
	if len(c.Orders) == 0 {
		return
	}
	wanted := foreseen(c, trait, value)
	for i, word := range value {
		if word != current[i] {
			wanted[i] = word
		}
	}
	scheduleGrant(c, trait, foreseen(c, trait, value), wanted)
}

// foreseen returns a value of a predicted trait as it will be once the scheduled grants are made.
func foreseen(c *Character, trait int, value schema.Row) schema.Row {
	value = slices.Clone(value)
	for i := range c.Orders {
		if o := &c.Orders[i]; o.Kind == world.Grant && int(o.Index) == trait {
			o.Overlay(value)
		}
	}
	return value
}

// scheduleGrant schedules the fields in which a value differs from the one that is foreseen.
func scheduleGrant(c *Character, trait int, foreseen, value schema.Row) {
	o := world.Order{Change: world.Change{Kind: world.Grant, Index: uint8(trait)}, Values: slices.Clone(value)}
	for i, word := range foreseen {
		o.Changed = append(o.Changed, word != value[i])
	}
	if slices.Contains(o.Changed, true) {
		schedule(c.Player, o)
	}
}
