package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const writerHeader = "Gait-Writer"

// errTaken says that a record is another writer's, or has expired.
var errTaken = errors.New("another node has taken over")

// record is one writer's hold on a subject. Each write names the last, so that
// once another has written there, none succeeds. Use it from one goroutine.
type record struct {
	ledger  *ledger
	subject string
	writer  string
	// inherits, if set, is a writer that has stopped for good, and whose message this one may replace.
	inherits string
	// seq is that of the message which the next write replaces, or 0 for none.
	seq uint64
	// outlived, if set, reports whether the writer has kept its right by other means while its message expired.
	outlived func() bool
}

func (l *ledger) record(kind, name string) *record {
	return &record{ledger: l, subject: l.subject(kind, name), writer: rand.Text()}
}

// write returns a time before the write that counted was sent. A ttl of 0 is for ever.
func (r *record) write(ctx context.Context, header nats.Header, data []byte, ttl time.Duration) (time.Time, error) {
	for {
		m := nats.NewMsg(r.subject)
		m.Data = data
		for _, key := range checkpointHeaders {
			if value := header.Get(key); value != "" {
				m.Header.Set(key, value)
			}
		}
		m.Header.Set(writerHeader, r.writer)
		opts := []jetstream.PublishOpt{jetstream.WithExpectLastSequencePerSubject(r.seq)}
		if ttl > 0 {
			// JetStream rounds down.
			opts = append(opts, jetstream.WithMsgTTL((ttl + time.Second - 1).Truncate(time.Second)))
		}
		seq, sent, err := r.ledger.publish(ctx, m, opts...)
		if err == nil {
			r.seq = seq
		}
		if !errors.Is(err, errConflict) {
			return sent, err
		}
		if err := r.catchUp(ctx); err != nil {
			return sent, err
		}
	}
}

// catchUp finds out whether a conflict was with a write of our own, which had no answer and yet was
// applied, or with one that is ours to replace.
func (r *record) catchUp(ctx context.Context) error {
	switch last, err := r.ledger.read(ctx, r.subject); {
	case err != nil:
		return err
	case last == nil && r.seq == 0, last != nil && last.Sequence == r.seq:
		// The other write is still on its way to the replicas.
		return pause(ctx, retryPause/10)
	case last == nil && r.outlived != nil && r.outlived():
		r.seq = 0
		return nil
	case last != nil && (last.Header.Get(writerHeader) == r.writer || r.inherits != "" && last.Header.Get(writerHeader) == r.inherits):
		r.seq = last.Sequence
		return nil
	}
	return errTaken
}

// remove deletes the record, unless it is another writer's.
func (r *record) remove(ctx context.Context) error {
	for {
		last, err := r.ledger.read(ctx, r.subject)
		if err != nil || last == nil || last.Header.Get(writerHeader) != r.writer {
			return err
		}
		r.seq = last.Sequence
		if err := r.ledger.purge(ctx, r.subject, r.seq+1); err != nil {
			return err
		}
	}
}
