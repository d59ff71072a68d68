package inspect

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/transport"
)

const (
	// batchSize is how many entities are read in one visit to a room, so that a tick never waits for more.
	batchSize = 256
	// A reading is cached for freshFor, or for costFactor times the time that it took from the room if that is longer.
	freshFor   = 400 * time.Millisecond
	costFactor = 100
)

// reading is what a room was like. It is made over several visits, so a tick may have run between two entities.
type reading struct {
	at        time.Time
	cost      time.Duration
	tick      gait.Tick
	level     *level.Level
	platforms []geom.Frame
	// entities are in order.
	entities []entity
}

type entity struct {
	describe.Entity
	// Place is nil unless it has a pose.
	Place *geom.Placement
	// Link is nil unless it is a player who is connected.
	Link *link
}

type link struct {
	Transport transport.Kind
	RTT       time.Duration
	Loss      float64
	// Silence is 0 unless it is so long that RTT and Loss are out of date.
	Silence            time.Duration
	Queued, Late       int
	Corrections        int
	bytesUp, bytesDown int64
	// Up and Down are bytes a second, which are known from the second reading on.
	Up, Down float64
	Rated    bool
}

func (r *reading) stale() time.Time { return r.at.Add(max(freshFor, costFactor*r.cost)) }

func (r *reading) find(id int64) *entity {
	i, found := slices.BinarySearchFunc(r.entities, id, func(e entity, id int64) int { return cmp.Compare(e.ID, id) })
	if !found {
		return nil
	}
	return &r.entities[i]
}

func inspected(r *room.Room) describe.Room { return describe.Open((*world.Room)(r.World())) }

func read(ctx context.Context, from Room) (*reading, error) {
	out := new(reading)
	visit := func(f func(*room.Room)) error {
		return from.Visit(ctx, func(r *room.Room) {
			began := time.Now()
			f(r)
			out.cost += time.Since(began)
		})
	}
	var ids []int64
	var connections []Connection
	err := visit(func(r *room.Room) {
		ids, connections = slices.Collect(inspected(r).Entities()), from.Connections()
		out.tick, out.level, out.platforms = r.Now(), r.World().Level(), inspected(r).Placements()
	})
	out.entities = make([]entity, 0, len(ids))
	for batch := range slices.Chunk(ids, batchSize) {
		if err == nil {
			err = visit(func(r *room.Room) { out.addEntities(inspected(r), batch) })
		}
	}
	for batch := range slices.Chunk(connections, batchSize) {
		if err == nil {
			err = visit(func(*room.Room) { out.addLinks(batch) })
		}
	}
	out.at = time.Now()
	return out, err
}

func (r *reading) addEntities(from describe.Room, ids []int64) {
	for _, id := range ids {
		e := entity{Entity: from.Identify(id)}
		if pose, ok := from.Pose(id); ok {
			e.Place = &geom.Placement{Pos: pose.Pos, Yaw: pose.Yaw}
		}
		r.entities = append(r.entities, e)
	}
}

func (r *reading) addLinks(connections []Connection) {
	for _, c := range connections {
		if e := r.find(int64(c.Session.Entity())); e != nil && c.Session.Joined() {
			s := c.Session.Stats()
			e.Link = &link{
				Transport: c.Transport, RTT: s.RTT, Loss: s.Loss, Queued: s.Queued, Late: s.Late, Corrections: s.Corrections.Total(),
				bytesUp: s.BytesUp, bytesDown: s.BytesDown,
			}
			if s.Silent() {
				// These sort it among the worst, and are not shown.
				e.Link.Silence, e.Link.RTT, e.Link.Loss = s.Silence, s.Silence, 1
			}
		}
	}
}

// rate works out each link's bandwidth since an earlier reading.
func (r *reading) rate(earlier *reading) {
	seconds := r.at.Sub(earlier.at).Seconds()
	for _, e := range r.entities {
		if was := earlier.find(e.ID); e.Link != nil && was != nil && was.Link != nil {
			l := e.Link
			l.Up, l.Down, l.Rated = float64(l.bytesUp-was.Link.bytesUp)/seconds, float64(l.bytesDown-was.Link.bytesDown)/seconds, true
		}
	}
}
