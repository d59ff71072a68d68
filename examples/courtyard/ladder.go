package courtyard

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Rungs is the input for ladders.
type Rungs struct {
	// Climb is 1 for up, and -1 for down.
	Climb int `gait:"-1..1"`
}

// Ladder is a mode that a trigger switches. A marker named "ladder" faces the way that its climber does.
type Ladder struct {
	Rungs    *gait.Controls[Rungs]
	Climbing *gait.Mode
}

func (l *Ladder) add(g *gait.Game) {
	l.Rungs = gait.NewControls[Rungs](g, "rungs")
	l.Climbing = gait.NewMode(g, "climb", func(s *gait.Step) geom.Vec3 {
		climb := float64(l.Rungs.Get(s).Climb)
		// Leaning in on the way up carries the climber over the top.
		return s.Facing().Scale(max(climb, 0)).AtHeight(float64(2.5 * climb))
	})
	g.Trigger("ladder", gait.Trigger{
		Markers: "ladder",
		Stay: func(s *gait.Step, ladder level.Marker) {
			climb, height := l.Rungs.Get(s).Climb, s.State().Pos.Y-ladder.World(ladder.Box.Min).Y
			switch {
			case s.Input().Buttons&move.Jump != 0, climb <= 0 && height < 0.3:
				l.Climbing.Leave(s)
			case climb > 0 && s.Facing().Dot(geom.Heading(ladder.Yaw)) > 0.5:
				l.Climbing.Enter(s)
			}
		},
		Leave: func(s *gait.Step, _ level.Marker) { l.Climbing.Leave(s) },
	})
}
