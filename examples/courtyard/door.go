package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

// Latch is when the door shuts again.
type Latch struct {
	Open   bool
	ShutAt gait.Tick
}

// Door is the platform named "door", which the room drives. A lever opens it, and so does a plate in the floor.
type Door struct {
	Latch *gait.Trait[Latch]
	Pull  *gait.Command[gait.None, gait.None]
}

func (d *Door) add(g *gait.Game) {
	d.Latch = gait.NewTrait(g, "latch", Latch{}, gait.OnRoom())
	d.Pull = gait.NewCommand[gait.None, gait.None](g, "pull", gait.Refusals(TooFar))
	d.Pull.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		if lever, ok := r.Level().Marker("lever"); !ok || !(Place{Pos: lever.Pos}).within(3, r, c.From) {
			return gait.None{}, TooFar
		}
		d.open(r)
		return gait.None{}, nil
	})
	g.Trigger("plate", gait.Trigger{Markers: "plate", Outcome: func(r *gait.Room, _ gait.Entity, _ level.Marker) { d.open(r) }})
	g.EachTick(gait.BeforeSteps, "shut", func(r *gait.Room) {
		if latch, _ := d.Latch.Get(r, gait.TheRoom); latch.Open && r.Now() >= latch.ShutAt {
			d.Latch.Edit(r, gait.TheRoom, func(l *Latch) { l.Open = false })
			r.Drive("door", 0)
		}
	})
}

func (d *Door) open(r *gait.Room) {
	d.Latch.Edit(r, gait.TheRoom, func(l *Latch) { l.Open, l.ShutAt = true, r.Now()+r.Ticks(5*time.Second) })
	r.Drive("door", 1)
}
