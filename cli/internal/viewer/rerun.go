package viewer

import (
	"errors"
	"slices"
	"sync"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/footage"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/replay"
)

// rerun is a source that plays a recording on this build's game. It has every tick, and every trait.
type rerun struct {
	mutex    sync.Mutex
	playback *replay.Playback
	// exact refuses a tick that is not as recorded.
	exact bool
}

// seek, unlike a step, starts afresh at each checkpoint. So on a build that
// diverges, a tick looks the same however the viewer came to it.
func (r *rerun) seek(tick gait.Tick) (describe.Room, error) {
	err := r.playback.Seek(tick)
	if err == nil && r.exact && r.playback.Differs() {
		err = errors.New("this build does not play the tick as it was recorded")
	}
	return describe.Open((*world.Room)(r.playback.Room().World())), err
}

func (r *rerun) scenes(first, last gait.Tick, show func(*level.Level, footage.Scene)) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for tick := first; tick <= last; tick++ {
		room, err := r.seek(tick)
		if err != nil {
			return err
		}
		scene := footage.Scene{Platforms: room.Placements()}
		if stage := room.Stage(); stage.Building != nil {
			scene.Solids = slices.Collect(solids.Standing(stage, room.Now()))
			for _, part := range solids.GoneParts(stage, room.Now()) {
				scene.GoneParts = append(scene.GoneParts, stage.Level.Pieces()[part].Name)
			}
		}
		for e := range room.Entities() {
			scene.Entities = append(scene.Entities, room.Identify(e))
			if c, ok := room.Character(e); ok {
				scene.Characters = append(scene.Characters, c)
			} else if b, ok := room.Body(e); ok {
				scene.Bodies = append(scene.Bodies, b)
			}
		}
		show(room.Stage().Level, scene)
	}
	return nil
}

func (r *rerun) traits(tick gait.Tick, entity int64) ([]describe.Trait, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	room, err := r.seek(tick)
	if err != nil {
		return nil, err
	}
	return room.Traits(entity), nil
}
