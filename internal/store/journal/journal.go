// Package journal records what reaches a room's simulation, and runs that again to the same bits.
//
// Two things go in a journal, in the order in which they happen: the edits that come from outside the simulation,
// and the answers to what it asks of the network. It has no packets, so it is small, has no secrets, and
// outlives changes to the netcode. The simulation does not know of it: it stands in for the network, and watches.
package journal

import (
	"time"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
)

// checkpointEvery bounds how much a seek has to run again.
const checkpointEvery = 4 * time.Second

// Sink takes a room's journal, on the room's goroutine.
type Sink interface {
	// Checkpoint is the room after a tick, from which the frames that follow can be played.
	Checkpoint(tick int64, data []byte)
	// Frame is all that reached the room up to the end of a tick. Its data is valid only during the call.
	Frame(tick int64, data []byte)
}

// Journal is one room's. It records, or it plays.
type Journal struct {
	w *authority.World
	// coder holds the frame in hand.
	coder    authority.Coder
	edits    editCoder
	checksum checksum

	// sink is nil unless it is recording.
	sink           Sink
	checkpointedAt int64
	frame          []byte
}

// Of returns a room's journal, which is idle at first.
func Of(w *authority.World) *Journal {
	if a, ok := w.Network.(*answers); ok {
		return a.journal
	}
	j := &Journal{w: w, coder: authority.Coder{World: w}}
	j.edits = newEditCoder(&j.coder)
	w.Network = &answers{Network: w.Network, journal: j, coder: &j.coder}
	w.On.Entered.Add(func(e authority.Edit) {
		if j.sink != nil && !w.IsAside() {
			j.edits.write(e)
		}
	})
	w.On.Ticked.Add(j.endFrame)
	return j
}

// active reports whether what the simulation now asks is written to the journal, or read from it.
func (j *Journal) active() bool { return (j.sink != nil || j.coder.Reading) && !j.w.IsAside() }

// Record sends the room to a sink from now on, starting with a checkpoint.
func (j *Journal) Record(sink Sink) {
	j.sink, j.coder.Codec = sink, codec.Codec{}
	j.checkpoint()
}

// Stop ends that, and returns what has reached the room since the last frame. After a panic, that is part of a tick.
func (j *Journal) Stop() (rest []byte) {
	rest, j.sink, j.coder.Data = j.coder.Data, nil, nil
	return rest
}

func (j *Journal) checkpoint() {
	j.checkpointedAt = j.w.Tick
	j.checksum.restart(j.w)
	j.edits.restart()
	j.sink.Checkpoint(j.w.Tick, authority.Checkpoint(j.w, checkpoint.ForJournal, nil))
}

// endFrame hands on a tick's frame: the checksum of the state that it led to, and then its edits and answers.
func (j *Journal) endFrame(w *authority.World) {
	if j.sink == nil {
		return
	}
	frame := codec.Codec{Data: j.frame[:0]}
	j.checksum.write(&frame, w)
	frame.Data = append(frame.Data, j.coder.Data...)
	j.frame, j.coder.Data = frame.Data, j.coder.Data[:0]
	j.sink.Frame(w.Tick, j.frame)
	if j.sink != nil && w.Tick-j.checkpointedAt >= w.Ticks(checkpointEvery) && !w.Busy() {
		j.checkpoint()
	}
}

func (j *Journal) load(version int, data []byte) {
	if !j.coder.Reading {
		j.coder.Reading = true
		if version == 1 {
			useVersion1Rules(j.w)
		}
		j.checksum.restart(j.w)
	}
	j.coder.Data, j.edits.version = data, version
}

// Play runs the next frame, of a recording of some version, in a room that was restored from one of its checkpoints.
// If it is asked to verify, it returns the fields whose recorded checksums differ afterwards.
func (j *Journal) Play(version int, frame []byte, verify bool) (differing []string, err error) {
	j.load(version, frame)
	j.checksum.read(&j.coder.Codec)
	j.coder.Check(j.edits.playTick())
	if verify {
		differing = j.checksum.differences(j.w)
	}
	return differing, j.coder.Finish()
}

// Finish plays what Stop returned.
func (j *Journal) Finish(version int, rest []byte) error {
	j.load(version, rest)
	j.edits.playTick()
	return j.coder.Finish()
}
