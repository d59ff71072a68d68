package plaza

import (
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

// The most blocks in one room.
const (
	BlocksEach  = 40
	BlocksInAll = 5000
)

// Why a block cannot be built or knocked down.
const (
	NoRoom  gait.Refusal = "no room"  // a wall is in the way, or the stack is too high to reach
	NoBlock gait.Refusal = "no block" // there is none ahead
)

// Dye is the colour of a new block.
type Dye struct {
	Hue uint32 `gait:"0..359"`
}

// A block is a cube of one metre, which a jump just clears.
var blockSize = geom.Vec3{X: 1, Y: 1, Z: 1}

func (p *Plaza) addBlocks(g *gait.Game) {
	p.Blocks = gait.NewSolids(g, gait.SolidRules{Most: BlocksInAll, PerPlayer: BlocksEach})

	p.Build = gait.NewPredictedCommand[Dye, gait.None](g, "build", gait.Rate(4, 4), gait.Builds(), gait.Refusals(NoRoom))
	p.Build.Handle(func(s *gait.Step, dye Dye) error {
		middle, ok := site(s)
		if !ok {
			return NoRoom
		}
		_, err := p.Blocks.Build(s, gait.Solid{Placement: geom.Placement{Pos: middle}, Size: blockSize, Data: dye.Hue})
		return err
	})

	// Anyone may knock down any block, so that nobody can be walled in.
	// A plain command could reach the room before the step that built its block.
	p.Knock = gait.NewPredictedCommand[gait.None, gait.None](g, "knock", gait.Rate(4, 4), gait.Refusals(NoBlock))
	p.Knock.Handle(func(s *gait.Step, _ gait.None) error {
		if len(p.Blocks.Around(s, columnAhead(s.State().Pos, s.Facing()))) == 0 {
			return NoBlock
		}
		return nil
	})
	p.Knock.Outcome(func(r *gait.Room, c gait.Call[gait.None]) gait.None {
		pose, _ := r.Pose(c.From)
		var top gait.Solid
		for _, block := range p.Blocks.Near(r, columnAhead(pose.Pos, geom.Heading(pose.Yaw))) {
			if top.ID == 0 || block.Pos.Y > top.Pos.Y {
				top = block
			}
		}
		r.Ahead(func() { p.Blocks.Remove(r, top.ID) })
		return gait.None{}
	})

	g.OnLeave(func(r *gait.Room, player gait.Entity) {
		for block := range p.Blocks.All(r) {
			if block.Builder == player {
				r.Ahead(func() { p.Blocks.Remove(r, block.ID) })
			}
		}
	})
}

// columnAhead returns the upright line that a player can reach, in the middle of the first square of the grid that is clear of the player.
func columnAhead(feet geom.Vec3, facing geom.Vec2) geom.Box {
	const clearance, below, above = 0.95, 1.5, 2.5
	at := feet
	for step := 1.0; max(math.Abs(at.X-feet.X), math.Abs(at.Z-feet.Z)) < clearance; step += 0.25 {
		at = feet.Add(facing.Scale(step).AtHeight(0))
		at.X, at.Z = math.Floor(at.X)+0.5, math.Floor(at.Z)+0.5
	}
	return geom.Box{Min: at.Sub(geom.Vec3{Y: below}), Max: at.Add(geom.Vec3{Y: above})}
}

// site returns the middle of the next block: on whatever is ahead or, over a drop, level with the ground as a bridge.
func site(s *gait.Step) (geom.Vec3, bool) {
	feet := s.State().Pos
	column := columnAhead(feet, s.Facing())
	middle := column.Min
	middle.Y = feet.Y - float64(blockSize.Y/2)
	if under, found := s.Ray(column.Max, column.Min); found {
		middle.Y = under.Point.Y + float64(blockSize.Y/2)
	}
	_, walled := s.Ray(feet.Ground().AtHeight(column.Max.Y), column.Max)
	return middle, !walled && middle.Y < column.Max.Y
}
