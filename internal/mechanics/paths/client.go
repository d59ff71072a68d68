package paths

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// clientSide keeps the paths that the room has sent, and names the one to walk in each input.
type clientSide struct {
	stage   *world.Stage
	lookout lookout
	pilot   Pilot
	agreed  uint32
	// wanted says that the player has asked for a path, and has not steered by hand since. The room cancels a goal by the same rule.
	wanted bool
	// steered says that it has steered by hand since it agreed to a path, which ended that walk.
	steered bool
}

// StartClient starts the client's half of paths.
func (*Declared) StartClient(s *predict.Seat) {
	c := &clientSide{stage: s.Stage, lookout: lookout{seat: s}}
	s.Character.Step().Pilot = &c.pilot
	s.Messages[wire.PathMessage] = c.takePath
	s.OnSent = append(s.OnSent, c.noteRequest)
	s.OnInput = append(s.OnInput, c.namePath, c.avoid)
	s.Path = func() []geom.Vec3 { return c.pilot.Ahead(s.Character.Body().Route) }
}

func (c *clientSide) noteRequest(call *predict.Call) {
	c.wanted = c.wanted || call.Index == Command(c.stage.Rules)
}

func (c *clientSide) takePath(message []byte) error {
	path, err := Read(message)
	if err != nil {
		return err
	}
	c.pilot.Add(path)
	if path.Again && !c.steered || !path.Again && (c.wanted || !path.Asked) {
		c.agreed, c.steered = path.ID, false
	}
	return nil
}

func (c *clientSide) namePath(input schema.Row, held *move.Input) {
	if held != nil && c.stage.Manual(held) {
		c.wanted, c.steered = false, true
	}
	*world.RouteIn(input) = int64(c.agreed)
}

// avoid leaves a neutral input alone, as the room must be able to make the same one.
func (c *clientSide) avoid(input schema.Row, held *move.Input) {
	if held != nil && !c.steered {
		c.lookout.steer(input, &c.pilot)
	}
}
