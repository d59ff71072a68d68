package contact

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// sharedCharacter is what other players' clients predict a character from. It has nothing
// of the game's own: no trait, no control, no button but those that move it, and no path.
type sharedCharacter struct {
	Input move.Input
	Body  world.Body
	// Pinned is as in Character, and Held says that it stays where the game has put it.
	Pinned, Held bool
}

var sharedCharacters = schema.Must[sharedCharacter]()

const (
	// MovementButtons are those that others are sent.
	MovementButtons = move.Run | move.Jump | move.Crouch
	// inputWords is the length of the row of a move.Input.
	inputWords = 5
)

func inputIn(shared schema.Row) schema.Row { return shared[:inputWords] }

func share(c *Character, held bool) sharedCharacter {
	s := sharedCharacter{Input: c.Input, Body: *c.Body, Pinned: c.Pinned, Held: held}
	s.Input.Buttons, s.Body.Route = s.Input.Buttons&MovementButtons, world.Route{}
	return s
}

// other is another character as a client predicts it: by the controller alone, without the game's code.
type other struct {
	Character
	stage *world.Stage
	now   sharedCharacter
	past  Past[savedOther]
}

type savedOther struct {
	sharedCharacter
	seated bool
}

func newOther(stage *world.Stage) *other {
	o := &other{stage: stage}
	o.Body = &o.now.Body
	return o
}

func (o *other) Pack(row schema.Row) { sharedCharacters.Pack(&o.now, row) }

func (o *other) Unpack(row schema.Row) {
	sharedCharacters.Unpack(row, &o.now)
	o.Input, o.Pinned = o.now.Input, o.now.Pinned
}

func (o *other) Save(tick int64) {
	o.now.Input = o.Input
	to := o.past.At(tick)
	to.sharedCharacter, to.seated = o.now, o.Seated
}

func (o *other) Load(tick int64) {
	from := o.past.At(tick)
	o.now, o.Seated = from.sharedCharacter, from.seated
	o.Input, o.Pinned = o.now.Input, o.now.Pinned
}

func (o *other) Figure(tick int64) world.Figure {
	body := &o.past.At(tick).Body
	return world.Figure{Pose: o.stage.Pose(body, world.Player)}
}

// step takes the scene's tick. In one of the game's modes, it can only be taken to go on as it was.
func (o *other) step(sc *Scene, m *Member, input move.Input) {
	steer := input
	if o.Dead || sc.Tick < o.FrozenUntil {
		steer.Move, steer.Buttons = geom.Vec2{}, steer.Buttons&^move.Jump
	}
	sc.beforeMove(m, sc.controller)
	growth := world.MakingRoom
	if o.Seated || o.now.Held {
		growth = world.InPlace
	}
	sc.Stage.Resize(o.Body, sc.controller, growth)
	switch {
	case o.Seated || o.now.Held:
		sc.Stage.Carry(&o.State, sc.Tick)
	case sc.Stage.Rules.OnGround(o.Mode):
		sc.controller.StepWith(&o.State, steer, motor.Adjustment{Steered: true})
	case o.Mode != 0:
		sc.controller.Glide(&o.State, steer, o.Vel)
	default:
		sc.controller.Step(&o.State, steer)
	}
	sc.afterMove(m, sc.controller, steer)
	o.Input = input
}
