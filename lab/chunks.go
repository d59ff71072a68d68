package lab

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/gaitnet/gait/level"
)

const (
	// defaultChunkRate is in bytes a second: 2 Mbit/s, which is about what TCP manages on the bad link with a few connections.
	defaultChunkRate = 250e3
	segmentBytes     = 1400
)

// downloads is a player's fetches of chunks, which cross its link as HTTP requests would.
type downloads struct {
	random *rand.PCG
	// busyUntil is when the link will have carried all that is under way.
	busyUntil time.Duration
}

// manifestOf returns a level as a client first has it. Offline and as a listen server's host, that is whole.
func (p *player) manifestOf(l *level.Level) *level.Level {
	if len(l.Chunks()) == 0 || p.lab.hosting == Offline || p.lab.hosting == Listen && p.number == 0 {
		return l
	}
	return level.NewPartial(l).Level()
}

// fetchChunks starts the fetches that the client asks for.
func (p *player) fetchChunks() {
	for chunk, ok := p.client.NextChunk(); ok; chunk, ok = p.client.NextChunk() {
		l, link, d := p.lab, p.link, &p.downloads
		trip := seconds(link.RTT + float64(link.Jitter*chance(d.random)))
		if chance(d.random) < link.ChunkLoss || l.down || p.dead || l.now < max(p.up.outUntil, p.down.outUntil) {
			l.agenda.add(l.now+trip, func() { p.client.ChunkFailed(chunk.Hash) })
			continue
		}
		// One round trip opens a connection and another asks. Each lost segment costs one more.
		d.busyUntil = max(d.busyUntil, l.now+2*trip) + seconds(min(float64(chunk.Size)/cmp.Or(link.ChunkRate, link.Bandwidth, defaultChunkRate), 1e6))
		arrival := d.busyUntil + seconds(link.ChunkDelay)
		for sent := 0; sent < chunk.Size; sent += segmentBytes {
			if chance(d.random) < link.Loss {
				arrival += trip
			}
		}
		data := l.wholeLevel(p.client.Level().Hash()).Chunk(chunk.Index).Bytes()
		l.agenda.add(arrival, func() { _ = p.client.SetChunk(chunk.Hash, data) }) // the bytes are the level's own
	}
}

func (l *Lab) wholeLevel(hash level.Hash) *level.Level {
	for _, v := range l.options.Levels {
		if v.Level.Hash() == hash {
			return v.Level
		}
	}
	return l.options.Level
}
