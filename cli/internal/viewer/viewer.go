// Package viewer serves a recording to the page of gait replay view. The page needs no WebAssembly, and suits any game.
//
//	GET /recording                 what it is, and how long
//	GET /verdict                   whether it replays as recorded, once that is known
//	GET /stretches/{number}        half a second of poses, bodies and platforms
//	GET /traits/{tick}/{entity}    one entity's traits
//	GET /levels/{hash}             a level that a stretch has named; also its /triangles, /terrain and /scenery
package viewer

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"sync"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/store/footage"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/replay"
)

// Options say how a recording is shown.
type Options struct {
	// Game is this build's, which need not be the one that was recorded.
	Game *gait.Game
	// Scenery returns a level's, as JSON.
	Scenery func(*level.Level) []byte
	// Rerun shows this build's play even where that differs from the recording.
	Rerun bool
}

// source is one way to learn what a room was like.
type source interface {
	// scenes calls show for each tick from first to last, until there is an error.
	scenes(first, last gait.Tick, show func(*level.Level, footage.Scene)) error
	traits(tick gait.Tick, entity int64) ([]describe.Trait, error)
}

type viewer struct {
	rec   *replay.Recording
	about about
	// Sources are tried in order, the most detailed first. The page fetches
	// stretches ahead of the tick whose traits it shows, so each has its own.
	ahead, shown []source
	levels       sync.Map // by hash
}

type about struct {
	Game       string             `json:"game"`
	Room       string             `json:"room"`
	TickHz     int                `json:"tickHz"`
	First      gait.Tick          `json:"first"`
	Last       gait.Tick          `json:"last"`
	Stretch    gait.Tick          `json:"stretch"` // ticks
	Incomplete string             `json:"incomplete,omitempty"`
	Params     map[string]float64 `json:"params"`
	// Footage says that the page gets the recording's footage wherever this build cannot play it as recorded.
	Footage bool `json:"footage"`
}

// verdict is empty for a recording that replays as it was made.
type verdict struct {
	Problem string    `json:"problem,omitempty"`
	Tick    gait.Tick `json:"tick"`
	// Unplayable says that this build cannot even start it.
	Unplayable bool `json:"unplayable,omitempty"`
}

// Mount adds the routes for a recording. It fails if the game cannot play it and there is no footage to show instead.
func Mount(mux *http.ServeMux, rec *replay.Recording, o Options) error {
	stored := footage.Of(rec)
	v := &viewer{rec: rec, about: about{
		Game: rec.Game, Room: rec.Room, TickHz: rec.TickHz, First: rec.First, Last: rec.Last, Stretch: gait.Tick(rec.TickHz+1) / 2,
		Footage: stored != nil && !o.Rerun,
	}}
	if rec.Incomplete != nil {
		v.about.Incomplete = rec.Incomplete.Error()
	}
	for _, sources := range []*[]source{&v.ahead, &v.shown} {
		if p, err := rec.Play(o.Game); err == nil {
			*sources, v.about.Params = []source{&rerun{playback: p, exact: v.about.Footage}}, footage.Params(p.Room().World().Params())
		} else if !v.about.Footage {
			return err
		}
		if v.about.Footage {
			*sources, v.about.Params = append(*sources, recorded{stored, rec.TickHz}), stored.Params
		}
	}
	judged := sync.OnceValue(func() verdict { return judge(rec, o.Game) })

	mux.HandleFunc("GET /recording", func(w http.ResponseWriter, _ *http.Request) { answer(w, v.about) })
	mux.HandleFunc("GET /verdict", func(w http.ResponseWriter, _ *http.Request) { answer(w, judged()) })
	mux.HandleFunc("GET /stretches/{number}", v.serveStretch)
	mux.HandleFunc("GET /traits/{tick}/{entity}", v.serveTraits)
	mux.HandleFunc("GET /levels/{hash}", v.withLevel(serveLevel))
	mux.HandleFunc("GET /levels/{hash}/triangles", v.withLevel(serveTriangles))
	mux.HandleFunc("GET /levels/{hash}/terrain", v.withLevel(serveTerrain))
	mux.HandleFunc("GET /levels/{hash}/scenery", v.withLevel(func(w http.ResponseWriter, l *level.Level) { answer(w, json.RawMessage(o.Scenery(l))) }))
	return nil
}

func judge(rec *replay.Recording, game *gait.Game) verdict {
	p, err := rec.Play(game)
	if err != nil {
		return verdict{err.Error(), rec.First, true}
	}
	err = p.Verify()
	if err == nil {
		return verdict{}
	} else if d, ok := errors.AsType[*replay.Divergence](err); ok {
		return verdict{Problem: err.Error(), Tick: d.Tick}
	}
	return verdict{Problem: err.Error(), Tick: min(p.Room().Now(), rec.Last)}
}

func (v *viewer) serveStretch(w http.ResponseWriter, r *http.Request) {
	number, err := strconv.ParseUint(r.PathValue("number"), 10, 32)
	first := v.rec.First + gait.Tick(number)*v.about.Stretch
	if err != nil || first > v.rec.Last {
		http.NotFound(w, r)
		return
	}
	var s *stretch
	for _, from := range v.ahead {
		s = newStretch(first, v.rec.Names)
		err := from.scenes(first, min(first+v.about.Stretch, v.rec.Last), func(l *level.Level, scene footage.Scene) {
			hash := l.Hash().String()
			v.levels.LoadOrStore(hash, l)
			s.add(hash, scene)
		})
		if err == nil {
			break
		}
		s.Problem = err.Error()
	}
	answer(w, s)
}

func (v *viewer) serveTraits(w http.ResponseWriter, r *http.Request) {
	tick, badTick := strconv.ParseInt(r.PathValue("tick"), 10, 64)
	entity, badEntity := strconv.ParseInt(r.PathValue("entity"), 10, 64)
	if badTick != nil || badEntity != nil || gait.Tick(tick) < v.rec.First || gait.Tick(tick) > v.rec.Last {
		http.NotFound(w, r)
		return
	}
	for _, from := range v.shown {
		if traits, err := from.traits(gait.Tick(tick), entity); err == nil {
			answer(w, traits)
			return
		}
	}
	answer(w, []describe.Trait{}) // The tick's stretch says why.
}

func answer(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store") // The next run may have another recording at this address.
	_ = json.NewEncoder(w).Encode(value)        // The page has gone.
}
