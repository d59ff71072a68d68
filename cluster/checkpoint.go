package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	epochHeader = "Gait-Epoch"
	buildHeader = "Gait-Build"
	// partsHeader is there if the checkpoint is too large for one message: an id, a dot, and how many parts.
	partsHeader = "Gait-Parts"

	// maxCheckpoint bounds one, before compression and after.
	maxCheckpoint = 256 << 20
)

var checkpointHeaders = []string{epochHeader, buildHeader, partsHeader}

var errDamaged = errors.New("the stored checkpoint is damaged")

// slot is where one owner stores a room's checkpoints.
type slot struct {
	*record
	epoch uint64
	build string
	// parted says that there may be parts to delete.
	parted bool
}

// claim shuts out the slot's earlier owners, by writing what it holds again
// under this epoch. It returns that, or nil if it was empty.
func (s *slot) claim(ctx context.Context) (*jetstream.RawStreamMsg, error) {
	for {
		last, err := s.ledger.read(ctx, s.subject)
		if err != nil {
			return nil, err
		}
		header, data := nats.Header{}, []byte(nil)
		if s.seq = 0; last != nil {
			if epoch, _ := strconv.ParseUint(last.Header.Get(epochHeader), 10, 64); epoch > s.epoch {
				return nil, errTaken
			}
			if s.seq, data = last.Sequence, last.Data; last.Header != nil {
				header = last.Header
			}
		}
		header.Set(epochHeader, strconv.FormatUint(s.epoch, 10))
		s.parted = header.Get(partsHeader) != ""
		switch _, err := s.write(ctx, header, data, 0); {
		case errors.Is(err, errTaken): // The last owner has got another in.
		case err != nil || !holdsCheckpoint(last):
			return nil, err
		default:
			return last, nil
		}
	}
}

func holdsCheckpoint(head *jetstream.RawStreamMsg) bool {
	return head != nil && (len(head.Data) > 0 || head.Header.Get(partsHeader) != "")
}

// save writes any parts first, so that a checkpoint is replaced whole or not at all.
func (s *slot) save(ctx context.Context, checkpoint []byte) error {
	if len(checkpoint) > maxCheckpoint {
		return fmt.Errorf("the checkpoint has %d bytes, and the limit is %d", len(checkpoint), maxCheckpoint)
	}
	header := nats.Header{epochHeader: {strconv.FormatUint(s.epoch, 10)}, buildHeader: {s.build}}
	data := s2.Encode(nil, checkpoint)
	var firstPart uint64
	if len(data) > s.ledger.partSize {
		s.parted = true
		id, count := rand.Text(), 0
		for part := range slices.Chunk(data, s.ledger.partSize) {
			seq, _, err := s.ledger.publish(ctx, &nats.Msg{Subject: partSubject(s.subject, id, count), Data: part})
			if err != nil {
				return err
			}
			if count++; count == 1 {
				firstPart = seq
			}
		}
		header.Set(partsHeader, id+"."+strconv.Itoa(count))
		data = nil
	}
	if _, err := s.write(ctx, header, data, 0); err != nil {
		return err
	}
	if firstPart == 0 {
		s.dropParts(ctx, s.seq)
	} else {
		s.dropParts(ctx, firstPart)
		s.parted = true
	}
	return nil
}

// dropParts goes by sequence, so it cannot touch those of a later owner. If it fails, the next call makes up for it.
func (s *slot) dropParts(ctx context.Context, before uint64) {
	if s.parted && s.ledger.purge(ctx, s.subject+".>", before) == nil {
		s.parted = false
	}
}

func (s *slot) discard(ctx context.Context) error {
	// Only a write proves that no later owner needs the parts.
	if _, err := s.write(ctx, nats.Header{epochHeader: {strconv.FormatUint(s.epoch, 10)}}, nil, 0); err != nil {
		return err
	}
	s.parted = true // An owner that died may have left some.
	s.dropParts(ctx, s.seq)
	return s.remove(ctx)
}

func partSubject(head, id string, n int) string { return head + "." + id + "." + strconv.Itoa(n) }

// unpack returns the checkpoint that a slot's message holds or names, or nil.
func (l *ledger) unpack(ctx context.Context, head *jetstream.RawStreamMsg) ([]byte, error) {
	if !holdsCheckpoint(head) {
		return nil, nil
	}
	data := head.Data
	if parts := head.Header.Get(partsHeader); parts != "" {
		id, count, ok := parseParts(parts)
		if !ok {
			return nil, fmt.Errorf("%w: its parts are %q", errDamaged, parts)
		}
		for n := range count {
			part, err := l.read(ctx, partSubject(head.Subject, id, n))
			if err != nil {
				return nil, err
			}
			if part == nil || len(data)+len(part.Data) > s2.MaxEncodedLen(maxCheckpoint) {
				return nil, fmt.Errorf("%w: part %d of %d is missing or too large", errDamaged, n+1, count)
			}
			data = append(data, part.Data...)
		}
	}
	return inflate(data, maxCheckpoint)
}

func parseParts(text string) (id string, count int, ok bool) {
	id, digits, _ := strings.Cut(text, ".")
	count, err := strconv.Atoi(digits)
	return id, count, err == nil && count > 0 && plainToken.MatchString(id)
}

func inflate(data []byte, limit int) ([]byte, error) {
	if size, err := s2.DecodedLen(data); err != nil || size == 0 || size > limit {
		return nil, fmt.Errorf("%w: it must inflate to between 1 and %d bytes", errDamaged, limit)
	}
	checkpoint, err := s2.Decode(nil, data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return checkpoint, nil
}
