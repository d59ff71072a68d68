package server

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/gaitnet/gait/replay"
)

const (
	// maxNamesakes bounds the search for a free name among the files of one second.
	maxNamesakes = 10000
	maxFileStem  = 64
	// maxReserve is the most bytes of a volume that recordings leave free.
	maxReserve = 1 << 30
)

var unfitForFiles = regexp.MustCompile(`^-|[^A-Za-z0-9_-]+`)

// RecordTo returns a Config.Record that makes a new file in a folder for each run of a room, such as
// main-20270131T180405Z.gaitplay. The folder must exist. Nothing in it is ever overwritten or deleted.
// A recording stops, and none starts, when only 1 GiB of the volume would be left, or a tenth of a small one.
func RecordTo(dir string) func(room string) (io.WriteCloser, error) {
	return (&recordFolder{dir: dir, space: diskSpace}).create
}

// recordFolder lets one recording write at a time, so that two cannot count on the same space.
type recordFolder struct {
	dir   string
	space func(dir string) (free, total uint64, err error)
	mu    sync.Mutex
}

// fits returns an error unless so many more bytes leave enough of the volume for saves and logs.
func (f *recordFolder) fits(size int) error {
	free, total, err := f.space(f.dir)
	if err != nil {
		return fmt.Errorf("%s: %w", f.dir, err)
	}
	if reserve := min(total/10, maxReserve); total > 0 && free < reserve+uint64(size) {
		return fmt.Errorf("the volume of %s is nearly full, and its last %d MiB are not for recordings: delete some", f.dir, reserve>>20)
	}
	return nil
}

func (f *recordFolder) create(room string) (io.WriteCloser, error) {
	if err := f.fits(0); err != nil {
		return nil, err
	}
	stem := unfitForFiles.ReplaceAllString(room, "_")
	stem = filepath.Join(f.dir, stem[:min(len(stem), maxFileStem)]+time.Now().UTC().Format("-20060102T150405Z"))
	for n, path := 2, stem; ; n, path = n+1, fmt.Sprintf("%s-%d", stem, n) {
		file, err := os.OpenFile(path+".gaitplay", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return recordFile{file, f}, nil
		} else if !errors.Is(err, fs.ErrExist) || n > maxNamesakes {
			return nil, err
		}
	}
}

type recordFile struct {
	file   *os.File
	folder *recordFolder
}

func (f recordFile) Write(part []byte) (int, error) {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	if err := f.folder.fits(len(part)); err != nil {
		return 0, err
	}
	return f.file.Write(part)
}

// Close learns whether the disk took it all.
func (f recordFile) Close() error { return errors.Join(f.file.Sync(), f.file.Close()) }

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
	if f, ok := to.(recordFile); ok {
		r.host.log.Info("recording", "file", f.file.Name())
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
