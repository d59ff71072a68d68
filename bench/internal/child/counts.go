//go:build linux

package child

// Count names a running total. colyseus/child.ts uses the same words.
type Count string

// Counts are a process's totals so far, or their rates.
type Counts map[Count]float64

// The counts.
const (
	// Every process has these, in seconds.
	Wall Count = "wall"
	CPU  Count = "cpu"

	// Servers count ticks, and the steps in which a player moved.
	Ticks Count = "ticks"
	Steps Count = "steps"

	// Bots count what they receive and send. Payloads leave out the transport's own bytes.
	Snapshots   Count = "snapshots"
	PacketsDown Count = "packetsDown"
	PayloadDown Count = "payloadDown"
	PacketsUp   Count = "packetsUp"
	PayloadUp   Count = "payloadUp"

	// Watchers count bytes with the transport's own, the moved players in their
	// snapshots, and the seconds for which each player was in view.
	BytesDown Count = "bytesDown"
	Updates   Count = "updates"
	InView    Count = "inView"

	// Gait's server sums these of room.Stats, for light bots and watchers apart.
	Accepted  Count = "accepted"
	Repeats   Count = "repeats"
	Filled    Count = "filled"
	Malformed Count = "malformed"
	SentBytes Count = "sentBytes"
)

// OfWatchers names the watchers' part of one of the room's counts.
func (c Count) OfWatchers() Count { return c + "OfWatchers" }

// RatesSince returns how fast each total has grown, a second.
func (c Counts) RatesSince(before Counts) Counts {
	rates := Counts{}
	for name, total := range c {
		rates[name] = (total - before[name]) / (c[Wall] - before[Wall])
	}
	delete(rates, Wall)
	return rates
}
