package server

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/server/token"
)

const (
	// sinceName is the file that says from when a cache has every spent credential.
	sinceName = "since"
	// clockLeeway is how far a backend's clock may be behind the server's.
	clockLeeway = 5 * time.Second
	// A bucket that another server has locked is tried every lockPoll, for lockWait.
	lockPoll, lockWait = 2 * time.Millisecond, 5 * time.Second
)

var errBeforeStart = refusal(gait.Unauthorized, "the token was issued before the server started, which cannot tell whether it has been used")

// cacheLedger is the ledger of a lone server with no store: a folder in the user's cache. That may be lost,
// as with a container, so it also refuses a credential that was issued before its records begin.
type cacheLedger struct {
	*storeLedger
	dir cacheDir
	// oldest returns the earliest time of issue that it takes. A server that spends nothing never touches the folder.
	oldest func() time.Time
	warn   sync.Once
}

func newCacheLedger(call backendCall, log *slog.Logger) *cacheLedger {
	started, dir := time.Now(), findCacheDir()
	l := &cacheLedger{storeLedger: newStoreLedger(dir, call, log), dir: dir}
	l.oldest = sync.OnceValue(func() time.Time {
		since, err := dir.since(started)
		if err != nil {
			l.failed(err)
			// Every restart will forget, so there is no leeway beyond the whole second that "iat" counts in.
			return started.Truncate(time.Second)
		}
		return since.Add(-clockLeeway).Truncate(time.Second)
	})
	return l
}

func (l *cacheLedger) spend(ctx context.Context, pass token.Pass) error {
	if oldest := l.oldest(); !pass.Issued.IsZero() && pass.Issued.Before(oldest) {
		return errBeforeStart
	}
	defer l.dir.lock(ctx, pass)()
	err := l.add(ctx, pass)
	if err == nil || isVerdict(err) {
		return err
	}
	l.failed(err)
	return nil
}

func (l *cacheLedger) refund(ctx context.Context, pass token.Pass) error {
	defer l.dir.lock(ctx, pass)()
	if err := l.storeLedger.refund(ctx, pass); err != nil {
		l.failed(err)
	}
	return nil
}

// failed tells the next process that the records have a gap. This one still has its memory.
func (l *cacheLedger) failed(err error) {
	if l.dir != "" {
		_ = os.Remove(l.dir.path(sinceName))
	}
	l.warn.Do(func() {
		l.log.Warn(`spent tokens cannot be kept, so one with no "iat" will work again after a restart: give the server a store`, "error", err)
	})
}

// cacheDir is a [Store] for our own names. Unlike a [DirStore], several processes may have it open. It is empty if the user has no cache.
type cacheDir string

var errNoCache = errors.New("the user has no cache folder")

func findCacheDir() cacheDir {
	root, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return cacheDir(filepath.Join(root, "gait-spent", filepath.Base(os.Args[0])))
}

func (d cacheDir) path(name string) string {
	return filepath.Join(string(d), strings.ReplaceAll(name, "\t", "-"))
}

// lock keeps the machine's other servers from a credential's bucket. If it cannot, the write is still worth making.
func (d cacheDir) lock(ctx context.Context, pass token.Pass) (unlock func()) {
	if d == "" {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(d.path(bucketName(keyOf(pass)[0])) + lockFile)
	_, _ = lock.TryLockContext(ctx, lockPoll)
	return func() { _ = lock.Close() }
}

// since returns when the records begin, which for a new folder is now.
func (d cacheDir) since(now time.Time) (time.Time, error) {
	since := now
	if text, err := d.Load(context.Background(), sinceName); err == nil {
		if earlier, err := time.Parse(time.RFC3339, string(text)); err == nil && earlier.Before(now) {
			since = earlier
		}
	}
	// Writing it back shows that the folder can still be written.
	return since, d.Save(context.Background(), sinceName, []byte(since.Format(time.RFC3339)))
}

func (d cacheDir) Load(_ context.Context, name string) ([]byte, error) {
	if d == "" {
		return nil, errNoCache
	}
	return os.ReadFile(d.path(name))
}

func (d cacheDir) Save(_ context.Context, name string, data []byte) error {
	if d == "" {
		return errNoCache
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(d), "partial-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), d.path(name))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
