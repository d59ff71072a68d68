package journal

import (
	"github.com/gaitnet/gait/internal/mechanics/owners"
	"github.com/gaitnet/gait/internal/mechanics/paths"
	"github.com/gaitnet/gait/internal/mechanics/rewind"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// This file is all that differs for a recording of version 1.

// useVersion1Rules undoes what has changed in the simulation since.
func useVersion1Rules(w *authority.World) {
	rewind.HitCarriers(w)
	paths.AsVersion1(w)
	w.UseVersion1()
}

// summedTraits returns the traits of the rows that a checksum sums word by word, and those that it sums whole.
func summedTraits(w *authority.World) (inRow, whole []*world.Trait) {
	layout := &w.Rules.Layout
	if !w.Version1 {
		return layout.Traits, layout.RoomOnly
	}
	for _, i := range layout.Declared {
		inRow = append(inRow, layout.Trait(i))
	}
	return inRow, nil
}

// summedWords returns the places in such a row of the words that it sums.
func summedWords(w *authority.World, words int) []int64 {
	places := make([]int64, words)
	for i := range places {
		places[i] = int64(i)
	}
	if w.Version1 {
		return w.Rules.Layout.AppendVersion1(places[:0], places)
	}
	return places
}

// summedRow returns an entity's row and its traits, as a checksum sums them.
func summedRow(w *authority.World, e *authority.Entity) (schema.Row, world.Traits) {
	if w.Version1 {
		return w.DeclaredRow(nil, e)
	}
	return w.TrueRow(e), e.Traits
}

// storedInput returns the fields of an input that a recording holds. Those that version 1 lacks come last.
func storedInput(w *authority.World) *schema.Layout {
	if w.Version1 {
		return w.Rules.Input.Version1()
	}
	return &w.Rules.Input
}

// In version 1, what the network brought had fixed numbers. So had the end of a choice, and an edit by the room's caller.
const version1EndOfChoice, version1Edit = 1, 6

var version1Arrivals = [...]string{
	0: "tick", 2: "join", "free seats", "close", "job result",
	7: "disconnect", "resume", "call", "refused call", "owner's write", "poses", "hurry poses",
}

func (c *editCoder) readVersion1() (e authority.Edit, ahead, arrival bool) {
	switch number := c.Below(0, len(version1Arrivals)); number {
	case version1EndOfChoice:
		return nil, false, false
	case version1Edit:
		e, ahead = readVersion1Edit(&c.Codec, &c.Rules.Layout)
		return e, ahead, false
	default:
		return c.readKind(c.find(version1Arrivals[number])), false, true
	}
}

// readVersion1Edit reads one struct that had the arguments of every kind.
func readVersion1Edit(c *codec.Codec, layout *world.Layout) (e authority.Edit, ahead bool) {
	var (
		kind   uint8
		entity int64
		index  int
		flag   bool
		row    schema.Row
		number float64
		name   string
		p      world.Pose
		change world.Change
		input  move.Input
		goal   paths.Goal
	)
	pose := codec.Fields{&p.Pos, &p.Yaw, &p.Pitch, &p.Locomotion, &p.Crouched, &p.Cut, &p.Kind, &p.Mode, &p.Motion, &p.Platform, &p.Dead}
	c.Values(codec.Fields{&kind, &entity, &index, &ahead, &flag, &row, &number, &name, pose, checkpoint.Change(&change), checkpoint.Input(&input), goal.Fields()})

	at, write := level.Spawn{Pos: p.Pos, Yaw: p.Yaw}, authority.Write{Entity: entity, Trait: -1}
	if index >= 0 && index < len(layout.Declared) {
		write.Trait = layout.Declared[index]
	}
	if flag {
		write.Value = append(schema.Row{}, row...)
	}
	byKind := [...]authority.Edit{
		&authority.Spawn{Owner: entity}, &authority.Despawn{Entity: entity}, &authority.SetAlwaysRelevant{Entity: entity, Always: flag}, &write,
		&authority.Teleport{Entity: entity, To: at}, &authority.Respawn{Entity: entity}, &authority.Order{Entity: entity, Change: change},
		&solids.Drive{Platform: index, To: number}, &authority.SpawnNPC{At: at}, &authority.SetPose{Entity: entity, Pose: p},
		&authority.Steer{Entity: entity, Input: input}, &authority.SetControl{Entity: entity, Control: index, Value: row},
		&paths.MoveTo{Entity: entity, Goal: goal}, &owners.Give{Entity: entity, Policy: index}, &authority.StartJob{Job: index, In: row},
		&authority.Kill{Entity: entity}, &authority.ChangeLevel{Name: name},
	}
	c.Check(int(kind) < len(byKind))
	if c.Err() != nil {
		return nil, false
	}
	return byKind[kind], ahead
}
