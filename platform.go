package gait

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Platform is where one of the level's platforms is.
type Platform struct {
	geom.Placement
	// Tilt is zero for one that stays upright. The placement's methods leave it out, so use [Platform.Frame].
	Tilt geom.Tilt
	// Progress is the share of its path at which a driven one is.
	Progress float64
}

// Frame returns the platform's place with its tilt.
func (p Platform) Frame() geom.Frame { return geom.Frame{Placement: p.Placement, Tilt: p.Tilt} }

func platformOf(w World, name string) (Platform, bool) {
	stage, at := w.store().Stage(), w.store().Platforms()
	number := stage.Solids.Platforms.Named(name)
	if number == 0 || stage.Hz == 0 {
		return Platform{}, false
	}
	frame := stage.FrameAt(number, at)
	return Platform{frame.Placement, frame.Tilt, stage.Solids.Platforms.Progress(number, at.Tick)}, true
}

// Platform returns where the platform with a name is now.
func (r *Room) Platform(name string) (Platform, bool) { return platformOf(r, name) }

// Platform returns where the platform with a name is drawn.
func (v *View) Platform(name string) (Platform, bool) { return platformOf(v, name) }

// Drive sends a driven platform, such as a door, to a share of its path from 0 to 1, at the
// path's own pace. It sets off once the players near it will have heard, so that they predict it.
func (r *Room) Drive(platform string, to float64) {
	host, platforms := r.host(), &r.host().Stage().Solids.Platforms
	if number := platforms.Named(platform); !platforms.Driven(number) {
		host.Warn(fmt.Sprintf("the level has no driven platform named %q", platform))
	} else if !(to >= 0 && to <= 1) {
		host.Warn(fmt.Sprintf("platform %q was not driven to %g: that must be from 0 to 1", platform, to))
	} else {
		r.warnOf(authority.Do(r.context(), solids.Drive{Platform: number, To: to}))
	}
}

// OnCrush adds a hook that runs when a platform has left a character or a prop no room.
// By then it is in the nearest free place, or has respawned if there was none.
// The hook runs again if it is crushed there too.
func (g *Game) OnCrush(run func(r *Room, e Entity, platform string)) {
	r := g.rules()
	declare(r, "OnCrush", run == nil, func() {
		r.OnCrush = append(r.OnCrush, func(room *world.Room, e int64, platform string) { run((*Room)(room), Entity(e), platform) })
	})
}
