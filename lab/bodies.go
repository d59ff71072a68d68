package lab

import (
	"fmt"
	"maps"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/world"
)

// bodies numbers a run's bodies, and passes on what the room and the screens have of them.
type bodies struct {
	lab *Lab
	// probe is nil if the game has no physics.
	probe contact.Probe
	// entities is by number. It has 0 for a throw that the room has yet to make.
	entities []int64
	byEntity map[int64]int
	byOrigin map[contact.Origin]int
	// paths is by number, for those that are in the room or have lately been.
	paths map[int]*bodyPath
}

func (bs *bodies) room() *world.Room { return (*world.Room)(bs.lab.room.World()) }

// start spawns the scenario's bodies, which are numbered before the game's.
func (bs *bodies) start(l *Lab) error {
	*bs = bodies{
		lab: l, probe: contact.ProbeOf(l.host().Stage().Rules),
		byEntity: map[int64]int{}, byOrigin: map[contact.Origin]int{}, paths: map[int]*bodyPath{},
	}
	for i := range l.scenario.Bodies {
		entity, err := int64(0), errNoPhysics
		if bs.probe != nil {
			entity, err = l.scenario.Bodies[i].spawn(bs.probe, bs.room())
		}
		if err != nil {
			return fmt.Errorf("lab: body[%d]: %w", i, err)
		}
		bs.number(entity, contact.Origin{})
	}
	bs.watch()
	return nil
}

// watch starts on a room, which may have been restored from before some bodies were made.
func (bs *bodies) watch() {
	if bs.probe == nil {
		return
	}
	// A room that has lost some ticks may give their entities to other things.
	maps.DeleteFunc(bs.byEntity, func(entity int64, number int) bool {
		_, there := bs.probe.Read(bs.room(), entity)
		if !there {
			bs.entities[number] = 0
		}
		return !there
	})
	clear(bs.paths)
	for e := range bs.lab.room.World().Entities() {
		if b, ok := bs.probe.Read(bs.room(), int64(e)); ok {
			bs.pathOf(bs.number(b.Entity, b.Origin)).add(b)
		}
	}
	bs.probe.Observe(bs.room(), bs.recordTruth)
}

// number returns a body's, which it is given when it is first seen. A thrown one is on its thrower's screen before it has an entity.
func (bs *bodies) number(entity int64, origin contact.Origin) int {
	number, known := bs.byEntity[entity]
	if known {
		return number
	}
	if number, known = bs.byOrigin[origin]; !known {
		number, bs.entities = len(bs.entities), append(bs.entities, 0)
	}
	if origin != (contact.Origin{}) {
		bs.byOrigin[origin] = number
	}
	if entity != 0 {
		bs.byEntity[entity], bs.entities[number] = number, entity
	}
	return number
}

func (bs *bodies) pathOf(number int) *bodyPath {
	if bs.paths[number] == nil {
		bs.paths[number] = new(bodyPath)
	}
	return bs.paths[number]
}

func (bs *bodies) recordTruth(b contact.Reading) {
	l, number := bs.lab, bs.number(b.Entity, b.Origin)
	if bs.pathOf(number).add(b) {
		l.updates.bodies[gait.Entity(b.Entity)] = true
	}
	l.tracer.add(Row{Kind: BodyRow, T: l.Now(), Body: number, Tick: float64(b.Tick), Pos: b.Pos, Rot: b.Rot, Asleep: b.Asleep})
}

// recordFrame traces and measures the bodies that a player has just drawn.
func (bs *bodies) recordFrame(viewer *player) {
	l, drawn := bs.lab, viewer.guest().Bodies()
	for i := range drawn {
		d := &drawn[i]
		detail, known := d.Detail.(contact.Body)
		if !known { // so physics.Drawn leaves it out
			continue
		}
		number := bs.number(d.Entity, detail.Origin())
		if viewer.traced() {
			l.tracer.add(Row{
				Kind: DrawnBodyRow, T: l.Now(), Viewer: viewer.number, Body: number,
				Tick: float64(d.At.Tick) + d.At.Fraction, Pos: d.Pos, Rot: d.Rot, Predicted: d.Predicted,
			})
		}
		path := bs.pathOf(number)
		viewer.screen.see(subject{kind: aBody, number: number}, sighting{pos: d.Pos, speed: d.Velocity.Len(), tick: d.At.Tick, cut: d.Cut}, path)
		if l.now >= warmUp {
			path.waiting = append(path.waiting, bodyFrame{d.At, d.Pos, d.Cut, d.Predicted})
		}
	}
}

// judge measures the frames whose truth has come, and forgets the paths that nobody can still draw.
func (bs *bodies) judge() {
	l := bs.lab
	for number, path := range bs.paths {
		_, there := bs.probe.Read(bs.room(), bs.entities[number])
		if !path.judge(int64(l.room.Now()), int64(l.room.TickHz()), l.addBodyError) && !there {
			delete(bs.paths, number)
		}
	}
}

func (l *Lab) addBodyError(predicted bool, metres float64) {
	errors := &l.measures.interpolatedBodies
	if predicted {
		errors = &l.measures.predictedBodies
	}
	errors.add(metres)
	l.report.addBodyError(predicted, metres)
}

// Body returns the entity of a numbered body, or 0 if the room has not made it.
func (l *Lab) Body(number int) gait.Entity {
	if number < 0 || number >= len(l.bodies.entities) {
		return 0
	}
	return gait.Entity(l.bodies.entities[number])
}
