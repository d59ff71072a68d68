// Package truth checks what clients decoded against where the server had its players.
package truth

import (
	"encoding/binary"
	"fmt"
	"math"
	"sort"

	"github.com/gaitnet/gait/bench/internal/workload"
)

const (
	// Both servers send positions to the centimetre, and the coarser yaw has 512 steps.
	placeTolerance = 0.008
	yawTolerance   = math.Pi/512 + 0.001
	// viewMargin allows for views that are refreshed a few times a second, and drawn late.
	viewMargin = 10
)

// Evidence is a server's log, or its watchers' frames.
type Evidence struct {
	Log    Log     `json:"log,omitempty"`
	Frames []Frame `json:"frames,omitempty"`
}

// Log is every step of every player: player, time, x, z and yaw, as
// little-endian float32s. Each server has its own unit of time.
type Log []byte

// RecordSize is the length of one step in a log.
const RecordSize = 20

// Add appends a step.
func (l *Log) Add(player int, time int64, x, z, yaw float64) {
	for _, v := range [...]float64{float64(player), float64(time), x, z, yaw} {
		*l = binary.LittleEndian.AppendUint32(*l, math.Float32bits(float32(v)))
	}
}

// Frame is all that one watcher knew at one time.
type Frame struct {
	Watcher int        `json:"watcher"`
	Time    float64    `json:"time"`
	Seen    []Sighting `json:"seen"`
}

// Sighting is a decoded pose, which the player must have had at some time in a range.
type Sighting struct {
	Player int     `json:"player"`
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	X      float64 `json:"x"`
	Z      float64 `json:"z"`
	Yaw    float64 `json:"yaw"`
}

// Verdict counts the sightings that were right, and the players well within view that were not seen.
type Verdict struct{ Right, Missing int }

// Check fails if any sighting is wrong.
func Check(w workload.Workload, log Log, frames []Frame) (v Verdict, err error) {
	tracks := log.tracks()
	for _, f := range frames {
		seen := map[int]bool{f.Watcher: true}
		for _, s := range f.Seen {
			if !tracks[s.Player].has(s) {
				return v, fmt.Errorf("watcher %d decoded %+v, but the server had that player at %+v", f.Watcher, s, tracks[s.Player].at(s.From))
			}
			seen[s.Player] = true
			v.Right++
		}
		own := tracks[f.Watcher].at(f.Time)
		for player, t := range tracks {
			if p := t.at(f.Time); !seen[player] && (w.View == 0 || math.Hypot(p.x-own.x, p.z-own.z) < w.View-viewMargin) {
				v.Missing++
			}
		}
	}
	return v, nil
}

type pose struct{ time, x, z, yaw float64 }

// track is one player's poses, in order of time.
type track []pose

func (l Log) tracks() map[int]track {
	tracks := map[int]track{}
	for ; len(l) >= RecordSize; l = l[RecordSize:] {
		field := func(i int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(l[4*i:]))) }
		player := int(field(0))
		tracks[player] = append(tracks[player], pose{field(1), field(2), field(3), field(4)})
	}
	return tracks
}

func (t track) from(time float64) track {
	return t[sort.Search(len(t), func(i int) bool { return t[i].time >= time }):]
}

// at returns the first pose from a time on, or else the last.
func (t track) at(time float64) pose {
	if len(t) == 0 {
		return pose{}
	}
	return t[min(len(t)-len(t.from(time)), len(t)-1)]
}

func (t track) has(s Sighting) bool {
	for _, p := range t.from(s.From) {
		if p.time > s.To {
			break
		}
		if math.Hypot(p.x-s.X, p.z-s.Z) <= placeTolerance && math.Abs(math.Remainder(p.yaw-s.Yaw, 2*math.Pi)) <= yawTolerance {
			return true
		}
	}
	return false
}
