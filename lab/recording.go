package lab

import (
	"io"

	"github.com/gaitnet/gait/replay"
)

// Record records the room from now on, for package replay. That ends at [Lab.StopRecording], or if the room migrates or crashes.
func (l *Lab) Record(to io.Writer) {
	_ = l.StopRecording() // its caller has had the chance to ask
	l.recorder = replay.Record(l.room, to, replay.Options{Wait: true})
}

// StopRecording returns once the recording is all written.
func (l *Lab) StopRecording() error {
	if l.recorder == nil {
		return nil
	}
	l.recorder.Stop()
	return l.recorder.Wait()
}
