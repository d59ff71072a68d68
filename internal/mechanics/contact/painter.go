package contact

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// A neighbour is blended in time, and so never leaves its path. These are how much faster it plays
// until it has caught up with the player, and how much slower until interpolation has caught up with it.
const catchUp, fallBack = 1, 0.5

// These bound, in metres a second, what catching up and keeping out of the player add to a neighbour's speed.
const fastestCatchUp, fastestAside = 18, 10

// painter draws the neighbours, and hides their errors.
type painter struct {
	seat *predict.Seat
	set  *predictedSet
	own  *Member
	// looks outlast their neighbours, for as long as an error is still fading.
	looks []*look
}

// look is how one neighbour is drawn.
type look struct {
	id int64
	// behind is how many ticks before the player's own moment it is drawn.
	behind float64
	// plain is the last frame's figure before smoothing, and shown the one after.
	plain, shown world.Figure
	drawn        bool
	// platforms is the moment at which those were drawn in that frame.
	platforms timeline.Moment
	seat      seatLook
	// aside is how far it was moved to keep it out of the player.
	aside    geom.Vec3
	smoother interpolate.Smoother
	turn     interpolate.TurnSmoother
}

func (pt *painter) find(id int64) *look {
	if i := slices.IndexFunc(pt.looks, func(l *look) bool { return l.id == id }); i >= 0 {
		return pt.looks[i]
	}
	return nil
}

func (pt *painter) rename(from, to int64) {
	if l := pt.find(from); l != nil {
		l.id = to
	}
}

func (pt *painter) draw(f *interpolate.Frame, how interpolate.Smoothing) {
	for _, p := range pt.set.all {
		// One that its owner or the game moves cannot be foreseen, so it stays interpolated.
		if (p.other == nil || !p.other.Pinned) && p.last >= f.Platforms.Tick && pt.find(p.ID) == nil {
			l := &look{id: p.ID}
			if playhead, playing := pt.seat.Picture.Playhead(p.ID); playing {
				l.behind = ticksBetween(playhead, f.Platforms)
			}
			pt.looks = append(pt.looks, l)
		}
	}
	pt.looks = slices.DeleteFunc(pt.looks, func(l *look) bool { return !pt.advance(l, f, how) })
	pt.seatOwn(f.Platforms)
	for _, l := range pt.looks {
		p := pt.set.find(l.id)
		if p != nil && p.other != nil {
			pt.seatOther(p, l, f, how)
			if pt.seat.LooksHeld {
				pt.holdLook(p, &l.shown)
			}
			shift := pt.keepOut(p, l, f.Platforms).Sub(l.aside)
			l.aside = l.aside.Add(shift.Unit().Scale(min(shift.Len(), float64(fastestAside*f.Length.Seconds()))))
			l.shown.Pos = l.shown.Pos.Add(l.aside)
			if drawn, _ := pt.seat.Picture.Drawn(p.ID); drawn != nil {
				l.shown.Kind = drawn.Kind // its exact state does not say
			}
		}
		id := l.id
		if Thrown(id) {
			id = 0
		}
		if body := pt.seat.Picture.Show(id, &l.shown); body != nil && p != nil {
			body.Detail = p.Body
		}
	}
}

func ticksBetween(from, to timeline.Moment) float64 { return to.Since(from.Tick) - from.Fraction }

// advance moves a look on by a frame, and reports whether it still has anything to show.
func (pt *painter) advance(l *look, f *interpolate.Frame, how interpolate.Smoothing) bool {
	p, now := pt.set.find(l.id), f.Platforms
	playhead, playing := pt.seat.Picture.Playhead(l.id)
	if p != nil && p.other != nil && p.other.Pinned {
		p = nil
	}
	if p != nil && p.other != nil {
		how.TopSpeed /= 2 // what passes for a ball's flight would be a jerk in a character
	}
	pt.carry(&l.plain, l.platforms, now)
	l.platforms = now
	var figure, was world.Figure
	switch ticks, most := f.Ticks(f.Length), ticksBetween(playhead, now); {
	case p != nil:
		goal := 0.0
		if p.fading && playing {
			goal = most
		} else if playing {
			goal = min(float64(pt.slack(p)*f.Hz), most)
		}
		speed := float64(pt.stride(p, timeline.MomentOf(now.Tick, now.Fraction-l.behind)) * f.Hz)
		gain := min(catchUp, fastestCatchUp/max(speed, 1))
		l.behind = geom.Clamp(goal, l.behind-float64(ticks*gain), l.behind+float64(ticks*fallBack))
		figure, was = pt.figure(p, timeline.MomentOf(now.Tick, now.Fraction-l.behind), now), pt.figure(p, l.plain.At, now)
		figure.Predicted = !playing || l.behind < most
	case playing && l.drawn:
		var sampled bool
		if figure, sampled = pt.seat.Picture.Sampled(l.id, playhead); !sampled {
			return false
		}
		l.behind, was = most, l.plain
		if l.plain.Predicted { // it was dropped before it had fallen back
			was = figure
		}
	default:
		return false
	}
	// Whatever has changed about the moment that was last drawn is an error.
	if l.drawn {
		l.smoother.Absorb(how, l.plain.Pose, was.Pose)
		l.turn.AbsorbTurn(l.plain.Rot, was.Rot)
	}
	if figure.Cut != l.plain.Cut {
		l.smoother, l.turn = interpolate.Smoother{}, interpolate.TurnSmoother{}
	}
	l.smoother.Fade(how, f.Length)
	l.turn.Fade(how, f.Length)
	l.plain, l.shown, l.drawn = figure, figure, true
	l.smoother.Apply(&l.shown.Pose)
	l.shown.Rot = l.turn.Turn(figure.Rot)
	return p != nil || l.smoother.Distance() > 0
}

// stride returns how far a neighbour goes in the tick that follows a moment.
func (pt *painter) stride(p *predicted, at timeline.Moment) float64 {
	next := timeline.MomentOf(at.Tick+1, at.Fraction)
	return pt.figure(p, next, next).Pos.Sub(pt.figure(p, at, next).Pos).Len()
}

// slack returns by how many seconds less than the player a character can be predicted,
// being too far from the player and from any body for that to show.
// A wrong guess at its input takes it off by the square of the time, so a little slack halves its errors.
func (pt *painter) slack(p *predicted) float64 {
	const most, from, until = 0.05, 0.3, 1.5 // seconds, and gaps in metres
	if p.other == nil {
		return 0
	}
	gap := min(Gap(&p.Bounds, &pt.own.Bounds), until)
	for _, body := range pt.set.all {
		if body.Body != nil {
			gap = min(gap, Gap(&p.Bounds, &body.Bounds))
		}
	}
	return most * max(gap-from, 0) / (until - from)
}

// figure returns a neighbour at a moment: from the snapshots as far as they go, and then from its prediction.
// A rider is on its platform as that is drawn now.
func (pt *painter) figure(p *predicted, at, now timeline.Moment) world.Figure {
	if at.Tick < p.exact {
		if figure, ok := pt.seat.Picture.Sampled(p.ID, at); ok {
			return figure
		}
	}
	oldest := max(p.first, p.last-pastTicks+1)
	from, figure := p.state.Figure(min(max(at.Tick, oldest), p.last)), p.state.Figure(min(max(at.Tick+1, oldest), p.last))
	if from.Cut == figure.Cut {
		figure.Pos = from.Pos.Lerp(figure.Pos, at.Fraction)
		figure.Yaw, figure.Pitch = geom.LerpAngle(from.Yaw, figure.Yaw, at.Fraction), geom.LerpAngle(from.Pitch, figure.Pitch, at.Fraction)
		if p.Body != nil {
			figure.Rot = from.Rot.Lerp(figure.Rot, at.Fraction)
		}
	}
	figure.At = at
	pt.carry(&figure, at, now)
	return figure
}

// carry moves a rider with its platform from one moment to another.
func (pt *painter) carry(f *world.Figure, from, to timeline.Moment) {
	if f.Platform != 0 && from != to {
		was, is := pt.seat.Stage.FrameAt(f.Platform, from), pt.seat.Stage.FrameAt(f.Platform, to)
		f.Pos, f.Yaw = is.World(motor.KeepUpright(was.Local(f.Pos), f.Size.Radius, was, is)), geom.WrapAngle(f.Yaw+is.Yaw-was.Yaw)
	}
}

// keepOut returns how far to move another character, so that smoothing does not draw it inside the player.
func (pt *painter) keepOut(p *predicted, l *look, now timeline.Moment) geom.Vec3 {
	own, _ := pt.seat.Picture.Drawn(pt.own.ID)
	way := l.shown.Pos.Sub(own.Pos)
	apart, width := way.Ground().Len(), own.Size.Radius+l.shown.Size.Radius
	lower := own.Size
	if way.Y < 0 {
		lower = l.shown.Size
	}
	if apart >= width || apart == 0 || max(way.Y, -way.Y) > lower.CrouchHeight-width || !pt.set.scene.Blocks(pt.own, &p.Member) {
		return geom.Vec3{}
	}
	plain, _ := pt.seat.Character.PoseAt(now)
	truly := min(l.plain.Pos.Sub(plain.Pos).Ground().Len(), width)
	return way.Ground().Scale(max(truly/apart-1, 0)).AtHeight(0)
}
