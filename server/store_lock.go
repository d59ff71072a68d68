package server

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

const lockFile = ".lock"

// ErrStoreInUse is why [New] fails if another server has its [DirStore]'s directory.
var ErrStoreInUse = errors.New("another server is saving its rooms there")

// folderLock keeps other servers out of a folder of saves. The system lets go of it if the process dies.
type folderLock struct {
	dir    string
	shared bool

	mu   sync.Mutex
	lock *flock.Flock
	file fs.FileInfo
}

// hold takes the lock, or takes it again if its file has been deleted, as when an operator empties the folder.
func (l *folderLock) hold() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	path := filepath.Join(l.dir, lockFile)
	if now, err := os.Stat(path); err == nil && l.lock != nil && os.SameFile(now, l.file) {
		return nil
	}
	lock := flock.New(path)
	try := lock.TryLock
	if l.shared {
		try = lock.TryRLock
	}
	locked, err := try()
	if err != nil {
		return fmt.Errorf("locking the saved rooms: %w", err)
	}
	if !locked {
		return fmt.Errorf("%s: %w: stop it, or give this one a folder of its own", l.dir, ErrStoreInUse)
	}
	if l.lock != nil {
		_ = l.lock.Unlock()
	}
	l.lock = lock
	l.file, err = lock.Stat()
	return err
}

func (l *folderLock) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.lock.Unlock()
}
