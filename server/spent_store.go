package server

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/gaitnet/gait/server/token"
)

// A bucket is the header, and then for each credential its key and its expiry in big-endian Unix seconds.
const (
	bucketHeader = "gait spent 1\n"
	spentSize    = len(spentKey{}) + 8
	buckets      = 256
	maxInBucket  = 2 * maxSpent / buckets
)

var errBadBucket = errors.New("it is damaged, or from a later release")

// backendCall is [Server.callBackend].
type backendCall func(context.Context, func(context.Context) error) error

// storeLedger keeps spent credentials in a [Store], which can neither list nor delete. So they are
// spread over a fixed set of buckets, and each write of one drops those in it that have expired.
type storeLedger struct {
	store Store
	call  backendCall
	log   *slog.Logger
	// Each of these holds a value while its bucket is in use.
	locks [buckets]chan struct{}
}

func newStoreLedger(store Store, call backendCall, log *slog.Logger) *storeLedger {
	l := &storeLedger{store: store, call: call, log: log}
	for i := range l.locks {
		l.locks[i] = make(chan struct{}, 1)
	}
	return l
}

// bucketName has a tab, which no room's name can.
func bucketName(n byte) string { return fmt.Sprintf("gait\tspent-%02x", n) }

func (l *storeLedger) spend(ctx context.Context, pass token.Pass) error {
	err := l.add(ctx, pass)
	if err == nil || isVerdict(err) {
		return err
	}
	l.log.Error("the store cannot record a spent token, so its player is refused", "error", err)
	return errBackend
}

// isVerdict reports whether an error of add is about the credential, and not the store.
func isVerdict(err error) bool { return errors.Is(err, errReplayed) || errors.Is(err, errTooManySpent) }

func (l *storeLedger) add(ctx context.Context, pass token.Pass) error {
	key := keyOf(pass)
	return l.edit(ctx, key[0], func(until map[spentKey]int64) error {
		if _, used := until[key]; used {
			return errReplayed
		} else if len(until) >= maxInBucket {
			return errTooManySpent
		}
		until[key] = pass.Expires.Unix()
		return nil
	})
}

func (l *storeLedger) refund(ctx context.Context, pass token.Pass) error {
	key := keyOf(pass)
	return l.edit(ctx, key[0], func(until map[spentKey]int64) error {
		delete(until, key)
		return nil
	})
}

// edit reads a bucket afresh each time, as servers with rooms of their own may share one database.
func (l *storeLedger) edit(ctx context.Context, n byte, change func(until map[spentKey]int64) error) error {
	return l.call(ctx, func(ctx context.Context) error {
		select {
		case l.locks[n] <- struct{}{}:
			defer func() { <-l.locks[n] }()
		case <-ctx.Done():
			return ctx.Err()
		}
		name := bucketName(n)
		data, err := l.store.Load(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			data = []byte(bucketHeader)
		} else if err != nil {
			return err
		}
		until, err := readBucket(data, time.Now())
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
		if err := change(until); err != nil {
			return err
		}
		return l.store.Save(ctx, name, writeBucket(until))
	})
}

// readBucket leaves out what has expired.
func readBucket(data []byte, now time.Time) (map[spentKey]int64, error) {
	data, ok := bytes.CutPrefix(data, []byte(bucketHeader))
	if !ok || len(data)%spentSize != 0 || len(data) > maxInBucket*spentSize {
		return nil, errBadBucket
	}
	until := map[spentKey]int64{}
	for ; len(data) > 0; data = data[spentSize:] {
		key := spentKey(data)
		if expires := int64(binary.BigEndian.Uint64(data[len(key):])); expires >= now.Unix() {
			until[key] = expires
		}
	}
	return until, nil
}

func writeBucket(until map[spentKey]int64) []byte {
	data := []byte(bucketHeader)
	for key, expires := range until {
		data = binary.BigEndian.AppendUint64(append(data, key[:]...), uint64(expires))
	}
	return data
}
