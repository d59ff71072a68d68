package replay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/room"
)

const (
	// partSeconds is how much a crash can take from the end of a recording.
	partSeconds = 2
	// maxBacklog bounds the bytes, and maxWaiting the parts, that wait for a slow disk.
	maxBacklog = 64 << 20
	maxWaiting = 256
)

var errTooSlow = errors.New("the recording has stopped, as it could not be written fast enough")

// Options tune a recorder. The zero value suits a server.
type Options struct {
	// Wait makes the room wait for a slow writer, and not stop the recording. It is for virtual time.
	Wait bool
	// Done, if set, is called on the recorder's goroutine once nothing more will be written: after Stop, or at the first error.
	Done func(error)
}

// Recorder records one room. It compresses and writes on a goroutine of its own. If
// that fails, as on a full disk, the recording stops and the room goes on.
type Recorder struct {
	room    *room.Room
	options Options
	frames  part
	stopped bool

	parts   chan part
	backlog atomic.Int64
	failed  atomic.Bool
	done    chan struct{}
	err     error
}

// Record starts to record a room. Call it between ticks, and call [Recorder.Stop] before the room is dropped.
func Record(r *room.Room, to io.Writer, o Options) *Recorder {
	rec := &Recorder{room: r, options: o, parts: make(chan part, maxWaiting), done: make(chan struct{})}
	config := deckOf(r).Config().(room.Config)
	go rec.run(&partWriter{to: to}, &config)
	deckOf(r).Record(sink{rec})
	return rec
}

// Name gives an entity a name of up to 100 bytes, for whoever watches the recording. The game never sees it.
// Call it on the room's goroutine.
func (rec *Recorder) Name(e gait.Entity, name string) {
	rec.send(part{kind: namePart, tick: int64(e), data: []byte(name[:min(len(name), maxName)])})
}

// Stop ends the recording, without waiting for it to be written. Call it on the room's goroutine.
func (rec *Recorder) Stop() { rec.stop(rec.room.StateHash) }

// StopAfterPanic is Stop for a room whose game has panicked. The recording then leads up to that panic.
func (rec *Recorder) StopAfterPanic() { rec.stop(func() string { return "" }) }

func (rec *Recorder) stop(stateHash func() string) {
	if rec.stopped {
		return
	}
	rec.flush()
	hash := stateHash()
	rec.send(part{kind: endPart, count: len(hash), data: append([]byte(hash), deckOf(rec.room).Stop()...)})
	rec.giveUp()
}

// Wait returns once nothing more will be written, with the error that ended the recording, if any.
func (rec *Recorder) Wait() error {
	<-rec.done
	return rec.err
}

func (rec *Recorder) giveUp() {
	if !rec.stopped {
		rec.stopped = true
		deckOf(rec.room).Stop()
		close(rec.parts)
	}
}

func (rec *Recorder) send(p part) {
	behind := rec.backlog.Add(int64(len(p.data))) > maxBacklog+int64(len(p.data)) || len(rec.parts) == cap(rec.parts)
	if rec.stopped || rec.failed.Load() || behind && !rec.options.Wait {
		rec.giveUp()
		return
	}
	select {
	case rec.parts <- p:
	case <-rec.done:
	}
}

func (rec *Recorder) flush() {
	if full := rec.frames; full.count > 0 {
		rec.frames = part{data: make([]byte, 0, len(full.data)+len(full.data)/4)}
		rec.send(full)
	}
}

// sink is the recorder as a reel.Sink.
type sink struct{ *Recorder }

func (s sink) Checkpoint(tick int64, data []byte) {
	s.flush()
	s.send(part{kind: checkpointPart, tick: tick, data: data})
}

func (s sink) Frame(tick int64, data []byte) {
	f := &s.frames
	if f.count == 0 {
		f.kind, f.tick = framesPart, tick-1
	}
	f.data = append(binary.AppendUvarint(f.data, uint64(len(data))), data...)
	if f.count++; f.count == partSeconds*s.room.TickHz() {
		s.flush()
	}
}

func (rec *Recorder) run(w *partWriter, c *room.Config) {
	defer close(rec.done)
	rec.err = rec.writeAll(w, c)
	if rec.failed.Store(true); rec.options.Done != nil {
		rec.options.Done(rec.err)
	}
}

func (rec *Recorder) writeAll(w *partWriter, c *room.Config) error {
	h := headerOf(c)
	described, err := json.Marshal(h)
	start, venues := []part{{kind: headerPart, data: described}}, []room.Venue{{Level: c.Level, Mesh: c.Paths.Mesh}}
	for _, name := range h.Levels {
		venues = append(venues, c.Levels[name])
	}
	for i, v := range venues {
		if start = append(start, part{kind: levelPart, count: i, data: v.Level.Bytes()}); v.Mesh != nil {
			start = append(start, part{kind: meshPart, count: i, data: v.Mesh.Bytes()})
		}
	}
	for _, p := range start {
		if err == nil {
			err = w.write(p)
		}
	}
	for err == nil {
		p, ok := <-rec.parts
		if !ok {
			return errTooSlow
		}
		if err = w.write(p); p.kind == endPart {
			break
		}
		rec.backlog.Add(-int64(len(p.data)))
	}
	return err
}
