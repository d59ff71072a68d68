package binding

import "github.com/gaitnet/gait/internal/sim/world"

// Bodies is the rigid bodies of a frame. Its lists are valid until the client's next update.
type Bodies struct {
	All []DrawnBody
	// Added has the models that are new in this frame, and Dropped the IDs of those that have been let go.
	Added   []*Model
	Dropped []int

	models map[world.BodyModel]*Model
	byID   map[int]*Model
	riders []int64
	lastID int
	frame  int
}

// DrawnBody is one body in one frame.
type DrawnBody struct {
	*world.DrawnBody
	// Key names it for all its life, even before it has an entity.
	Key    int64
	Model  *Model
	Sensor bool
	Holder int64
	// Riders has the character in each seat, or 0.
	Riders []int64
	// These are 0 unless a step threw it.
	ThrownBy, ThrownAt int64
}

// Model is all that never changes about a body. Bodies that are alike share one, so a renderer gets it once.
type Model struct {
	// ID is above 0, and is never given out twice.
	ID int
	// Kind is nil for a body of no kind. Name is a body's in the level, or empty.
	Kind *Declaration
	Name string
	// Parts has just one, at the origin, unless it is a Compound.
	Compound bool
	Parts    []world.ShapePart

	lastFrame int
}

// spareModels is how many are kept though nothing has them, so that each new grenade does not bring its own.
const spareModels = 64

// Draw replaces the bodies with those of a client's last update.
func (bs *Bodies) Draw(g *Game, drawn []world.DrawnBody) {
	bs.All, bs.Added, bs.Dropped, bs.riders = bs.All[:0], bs.Added[:0], bs.Dropped[:0], bs.riders[:0]
	bs.frame++
	for i := range drawn {
		d := &drawn[i]
		detail, known := d.Detail.(world.BodyDetail)
		if !known {
			continue
		}
		first := len(bs.riders)
		f, ready := detail.Facts(&bs.riders)
		if ready {
			bs.All = append(bs.All, DrawnBody{d, keyOf(d.Entity, &f), bs.model(g, &f.Model, detail), f.Sensor, f.Holder, bs.riders[first:], f.ThrownBy, f.ThrownAt})
		}
	}
	if len(bs.models) > len(bs.All)+spareModels {
		bs.dropUnused()
	}
}

// keyOf returns a body's entity, or for a thrown one a negative number that both ends can tell from the throw. It fits a float64.
// Two throws share one only if their ticks are a multiple of 2^30 apart, and their characters a multiple of 2^20.
func keyOf(entity int64, f *world.BodyFacts) int64 {
	if f.ThrownBy == 0 {
		return entity
	}
	return -1 - (f.ThrownBy%(1<<20)<<32 | f.ThrownAt%(1<<30)<<2 | int64(f.ThrownAfter))
}

func (bs *Bodies) model(g *Game, key *world.BodyModel, detail world.BodyDetail) *Model {
	m := bs.models[*key]
	if m == nil {
		if bs.models == nil {
			bs.models, bs.byID = map[world.BodyModel]*Model{}, map[int]*Model{}
		}
		bs.lastID++
		m = &Model{ID: bs.lastID, Kind: g.Named(Body, key.Kind), Name: key.Name}
		m.Parts, m.Compound = detail.Outline()
		bs.models[*key], bs.byID[m.ID], bs.Added = m, m, append(bs.Added, m)
	}
	m.lastFrame = bs.frame
	return m
}

func (bs *Bodies) dropUnused() {
	for key, m := range bs.models {
		if m.lastFrame != bs.frame {
			delete(bs.models, key)
			delete(bs.byID, m.ID)
			bs.Dropped = append(bs.Dropped, m.ID)
		}
	}
}

// Model returns the one that has an ID, or nil if it has been let go.
func (bs *Bodies) Model(id int) *Model { return bs.byID[id] }
