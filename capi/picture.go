//go:build cgo

package capi

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/dial"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/move"
)

// picture is what there is to draw, as of the last update.
type picture struct {
	joined    bool
	own       cCharacter
	others    []cCharacter
	hidden    []gait.Entity
	drawn     binding.Picture
	platforms []geom.Frame
	path      []geom.Vec3
	chunks    []int
}

func (s *session) update() cStatus {
	s.step()
	s.built.update()
	s.picture = picture{others: s.picture.others[:0], drawn: s.picture.drawn}
	s.picture.drawn.Things, s.bodies().All = s.picture.drawn.Things[:0], s.bodies().All[:0]
	var status cStatus
	if s.conn != nil {
		s.draw(s.conn.Client())
		status = s.status(s.conn.Client())
	}
	status.level = s.levels
	switch {
	case s.ended != nil:
		status.state, status.reason = stateEnded, i32(s.ended.Reason)
	case s.conn == nil:
		status.state = stateJoining
	case !s.picture.joined:
		status.state = stateLoading
	case s.conn.Status().State == dial.Reconnecting:
		status.state = stateReconnecting
	default:
		status.state = statePlaying
	}
	return status
}

func (s *session) draw(c *client.Client) {
	own, joined := c.Own()
	if !joined {
		return
	}
	if s.level != c.Level() {
		s.level, s.levels = c.Level(), s.levels+1
	}
	p := &s.picture
	p.joined, p.own, p.platforms, p.path = true, s.character(&own), c.PlatformFrames(), c.View().Path()
	p.chunks, p.hidden = c.Chunks(), c.Hidden()
	p.drawn.Draw(s.catalog.Game, c)
	for _, other := range p.drawn.Others {
		p.others = append(p.others, s.character(other))
	}
}

func (s *session) hidden(to *i64, capacity i32) (int, error) {
	return putFixed(to, capacity, s.picture.hidden, func(e gait.Entity) i64 { return i64(e) })
}

// things returns the picture's things of one kind. gait.h has a function and a struct for each kind.
func (s *session) things(kind binding.Kind) []binding.Thing {
	return slices.DeleteFunc(slices.Clone(s.picture.drawn.Things), func(t binding.Thing) bool { return t.Of.Kind != kind })
}

func (s *session) flight(t binding.Thing) cFlight {
	return cFlight{by: i64(t.By), launched: i64(t.Since), position: toVec3(t.Pos), velocity: toVec3(t.Velocity), weapon: s.id(t.Of.Kind, t.Of.Name)}
}

func (s *session) character(c *client.Character) cCharacter {
	playing, _ := s.conn.Client().View().Playback(c.Entity)
	return cCharacter{
		entity: i64(c.Entity), position: toVec3(c.Pos), velocity: toVec3(c.Velocity),
		yaw: double(c.Yaw), pitch: double(c.Pitch), turned: double(c.Turned),
		radius: double(c.Size.Radius), height: double(c.Size.Height), crouch_height: double(c.Size.CrouchHeight),
		kind: i32(c.Kind), locomotion: i32(c.Locomotion), cut: i32(c.Cut), platform: i32(c.Platform - 1),
		flags: u32(toInt(c.Crouched)*flagCrouched | toInt(c.Dead)*flagDead | toInt(c.Extrapolated)*flagExtrapolated | toInt(c.Owned)*flagOwned |
			toInt(c.Predicted)*flagPredicted),
		mode: s.id(binding.Mode, c.Mode), motion: s.id(binding.Motion, c.Motion),
		rig: s.id(binding.Rig, playing.Rig), clip: s.id(binding.Clip, playing.Clip), clip_time: double(playing.Time),
	}
}

func (s *session) status(c *client.Client) cStatus {
	stats, params := c.Stats(), c.Params()
	return cStatus{
		tick_hz: i32(s.guest.Stage().Hz), tick: i64(c.View().Now()), self: i64(c.View().Self()), eye: toVec3(c.Eye()), waiting: i32(toInt(c.Waiting())),
		rtt: double(stats.RTT.Seconds()), jitter: double(stats.Jitter.Seconds()), loss: double(stats.Loss), delay: double(stats.Delay.Seconds()),
		radius: double(params.Radius), height: double(params.Height), crouch_height: double(params.CrouchHeight),
		walk_speed: double(params.WalkSpeed), run_speed: double(params.RunSpeed), jump_speed: double(params.JumpSpeed), gravity: double(params.Gravity),
	}
}

var errNotFinite = errors.New("a number is NaN or infinite")

func finite(place geom.Vec3, numbers ...double) bool {
	for _, x := range numbers {
		if !geom.Finite(float64(x)) {
			return false
		}
	}
	return place.Finite()
}

func (s *session) setInput(given *cInput, size i32) error {
	in, err := take(given, size, leastInput)
	switch {
	case err != nil:
		return err
	case !finite(geom.Vec3{}, in.move_x, in.move_z, in.yaw, in.pitch):
		return errNotFinite
	case in.buttons > math.MaxUint16:
		return fmt.Errorf("buttons is %#x, and there are only 16", in.buttons)
	case s.conn == nil:
		return nil
	}
	return s.conn.Client().SetInput(s.conn.Now(), gait.Input{
		Move: geom.Vec2{X: float64(in.move_x), Y: float64(in.move_z)}, Yaw: float64(in.yaw), Pitch: float64(in.pitch), Buttons: move.Buttons(in.buttons),
	})
}

func (s *session) setPose(given *cPose, size i32) error {
	p, err := take(given, size, leastPose)
	switch {
	case err != nil:
		return err
	case !finite(fromVec3(p.position), p.yaw, p.pitch):
		return errNotFinite
	case p.locomotion < 0 || p.locomotion > i32(move.Airborne):
		return fmt.Errorf("there is no locomotion %d", p.locomotion)
	case p.flags&^flagCrouched != 0:
		return fmt.Errorf("flags is %#x, and only GAIT_CROUCHED may be set", p.flags)
	case p.cut < 0 || p.cut > math.MaxUint8:
		return fmt.Errorf("cut is %d, which is not from gait_own", p.cut)
	case s.conn == nil:
		return nil
	}
	return s.conn.Client().SetPose(s.conn.Now(), gait.Pose{
		Pos: fromVec3(p.position), Yaw: float64(p.yaw), Pitch: float64(p.pitch),
		Locomotion: move.Locomotion(p.locomotion), Crouched: p.flags != 0, Cut: uint8(p.cut),
	})
}

func (s *session) ray(from, direction *cVec3, reach float64, out *cHit, part *i32) (int, error) {
	switch {
	case from == nil || direction == nil || out == nil || part == nil:
		return 0, errNull
	case !finite(fromVec3(*from), direction.x, direction.y, direction.z, double(reach)):
		return 0, errNotFinite
	case reach < 0:
		return 0, fmt.Errorf("the reach is %g", reach)
	case s.conn == nil:
		return 0, s.joined()
	}
	hit, found := s.conn.Client().View().Sight().Ray(fromVec3(*from), fromVec3(*direction), reach)
	*out = cHit{entity: i64(hit.Entity), head: toBool(hit.Head), point: toVec3(hit.Point), distance: double(hit.Distance)}
	*part = s.id(binding.Part, hit.Part)
	return toInt(found), nil
}
