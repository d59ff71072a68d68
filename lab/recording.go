package lab

import (
	"io"
	"strconv"

	"github.com/gaitnet/gait/replay"
)

// Record records the room from now on, for package replay. That ends at [Lab.StopRecording], or if the room migrates or crashes.
func (l *Lab) Record(to io.Writer) {
	_ = l.StopRecording() // its caller has had the chance to ask
	l.recorder = replay.Record(l.room, to, replay.Options{Wait: true})
	for _, p := range l.players {
		p.nameInRecording()
	}
}

// nameInRecording has the replay viewer number the player as the scenario and the report do, and not by its entity.
func (p *player) nameInRecording() {
	if r := p.lab.recorder; r != nil && p.entity != 0 {
		r.Name(p.entity, "Player "+strconv.Itoa(p.number))
	}
}

// StopRecording returns once the recording is all written.
func (l *Lab) StopRecording() error {
	if l.recorder == nil {
		return nil
	}
	l.recorder.Stop()
	return l.recorder.Wait()
}
