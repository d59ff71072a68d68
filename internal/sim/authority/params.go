package authority

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Params returns the parameters that the character moves by. They are shared, and never change.
func (c *Character) Params() *move.Params { return c.World.Stage.ParamsOf(&c.State) }

// ControllerAt returns the room's controller, set to move this character as of a tick.
func (c *Character) ControllerAt(tick int64) *motor.Controller {
	return c.World.Step.For(&c.State, tick)
}

// SetParams gives a character parameters of its own: now, or as an [Order] is scheduled.
type SetParams struct {
	Entity int64
	Params move.Params
}

// Code implements Edit.
func (s *SetParams) Code(c *Coder) {
	c.Values(&s.Entity)
	values := world.ParamValues(&s.Params)
	for i, rooms := range world.ParamValues(&c.Stage.Params) {
		if c.Bool(values[i] != rooms) {
			c.Values(&values[i])
		} else {
			values[i] = rooms
		}
	}
}

// Apply implements Edit.
func (s SetParams) Apply(w *World) error {
	c := characterOf(w, s.Entity)
	if c == nil {
		return fmt.Errorf("entity %d is not a character, so it has no parameters", s.Entity)
	}
	asked, err := w.Stage.Override(s.Params)
	if err != nil {
		return fmt.Errorf("the parameters of entity %d: %w", s.Entity, err)
	}
	current, value := world.AskedRow(c.State.Overrides.Asked), world.AskedRow(asked)
	switch {
	case schedulesParams(c):
		scheduleGrant(c, world.ParamsGrant, foreseen(c, world.ParamsGrant, current), value)
	case !slices.Equal(current, value):
		grantAgain(c, world.ParamsGrant, current, value)
		setParamsNow(c, asked)
	}
	return nil
}

func characterOf(w *World, id int64) *Character {
	if e := w.Entities.Find(id); e != nil && e.inGame() {
		return e.Character
	}
	return nil
}

// schedulesParams goes by an order to the body, which an owner too must hear of beforehand.
func schedulesParams(c *Character) bool { return schedules(c, world.SetBoost) }

func setParamsNow(c *Character, asked move.Params) {
	body, how := c.State, world.MakingRoom
	if !c.placed {
		how = world.Unchecked
	} else if c.Role().Held {
		how = world.InPlace
	}
	body.Ask(asked)
	c.World.Stage.Resize(&body, c.ControllerAt(c.Tick), how)
	c.SetBody(&body)
	if c.placed {
		mayMispredict(c, wire.Granted)
		c.did(Ordered, world.ParamsGrant, int(world.Grant))
		c.Moved()
	}
}

func (h *host) Params(id int64, asked bool) (move.Params, bool) {
	c := characterOf(h.World, id)
	if c == nil {
		return h.World.Stage.Params, false
	}
	own := c.State.Overrides
	if !asked {
		return h.World.Stage.InForce(&own), true
	}
	if schedulesParams(c) {
		own = world.BodyOf(foreseen(c, world.ParamsGrant, world.AskedRow(own.Asked))).Overrides
	}
	return h.World.Stage.Asked(&own), true
}
