package server

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gaitnet/gait/replay"
)

const (
	// maxNamesakes bounds the search for a free name among the files of one second.
	maxNamesakes = 10000
	maxFileStem  = 64
)

var unfitForFiles = regexp.MustCompile(`^-|[^A-Za-z0-9_-]+`)

// RecordTo returns a Config.Record that makes a new file in a folder for each run of a room, such as
// main-20270131T180405Z.gaitplay. The folder must exist. Nothing in it is ever overwritten or deleted.
func RecordTo(dir string) func(room string) (io.WriteCloser, error) {
	return func(room string) (io.WriteCloser, error) {
		stem := unfitForFiles.ReplaceAllString(room, "_")
		stem = filepath.Join(dir, stem[:min(len(stem), maxFileStem)]+time.Now().UTC().Format("-20060102T150405Z"))
		for n, path := 2, stem; ; n, path = n+1, fmt.Sprintf("%s-%d", stem, n) {
			file, err := os.OpenFile(path+".gaitplay", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if err == nil {
				return syncedFile{file}, nil
			} else if !errors.Is(err, fs.ErrExist) || n > maxNamesakes {
				return nil, err
			}
		}
	}
}

// syncedFile learns as it closes whether the disk took it all.
type syncedFile struct{ *os.File }

func (f syncedFile) Close() error { return errors.Join(f.Sync(), f.File.Close()) }

// recordSink is where a room's recorder writes. It is opened, written and closed on the recorder's goroutine.
type recordSink struct {
	host *host
	to   io.WriteCloser
	done chan struct{}
}

// record starts to record the room, if the server does that. Call stop once the room has stopped, whatever stopped it.
func (h *host) record() (stop func(panicked bool)) {
	if h.config.Record == nil {
		return func(bool) {}
	}
	r := &recordSink{host: h, done: make(chan struct{})}
	recorder := replay.Record(h.room, r, replay.Options{Done: r.finish})
	return func(panicked bool) {
		if panicked {
			recorder.StopAfterPanic()
		} else {
			recorder.Stop()
		}
		// The server waits for the disk, but the room's name is free meanwhile.
		h.server.running.Go(r.await)
	}
}

func (r *recordSink) Write(part []byte) (n int, err error) {
	err = guard(func() error {
		if r.to == nil {
			if err := r.open(); err != nil {
				return err
			}
		}
		n, err = r.to.Write(part)
		return err
	})
	return n, err
}

func (r *recordSink) open() error {
	to, err := r.host.config.Record(r.host.name)
	if err != nil {
		return err
	}
	r.to = to
	if file, ok := to.(syncedFile); ok {
		r.host.log.Info("recording", "file", file.Name())
	}
	return nil
}

func (r *recordSink) finish(err error) {
	defer close(r.done)
	if r.to != nil {
		err = errors.Join(err, guard(r.to.Close))
	}
	if err != nil {
		r.host.server.metrics.recordingFailures.Inc()
		r.host.log.Error("recording stopped", "error", err)
	}
}

func (r *recordSink) await() {
	select {
	case <-r.done:
	case <-time.After(r.host.config.BackendTimeout):
		r.host.log.Warn("recording unfinished, as it is still being written")
	}
}
