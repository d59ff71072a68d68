package contact

import "slices"

// A neighbourhood may be too much for a packet. A client goes on predicting those that are left out, ever
// more wrongly, so they take turns.

// noteSent counts how long each neighbour that the client predicts has been left out for.
func (v *viewer) noteSent(sent []entry) {
	v.crowded = false
	for i := range v.neighbours {
		n := &v.neighbours[i]
		at, predicted := findEntry(sent, n.ID)
		v.crowded = v.crowded || !predicted || sent[at].row == nil
		if predicted && sent[at].row == nil {
			n.leftOut++
		} else {
			n.leftOut = 0
		}
	}
}

// takeTurns brings forward the characters, and the bodies that have been left out for longest.
// The very nearest stay first, as one may be the player's vehicle.
func takeTurns(nearestFirst []neighbour) {
	const nearest, bodies = 2, 12
	rest := nearestFirst[min(nearest, len(nearestFirst)):]
	for turns := 0; turns < bodies && len(rest) > 0; rest = rest[1:] {
		next := slices.MaxFunc(rest, func(a, b neighbour) int { return a.urgency() - b.urgency() })
		copy(rest[1:], rest[:slices.Index(rest, next)])
		rest[0] = next
		if next.Body != nil {
			turns++
		}
	}
}

// urgency is in snapshots. A character has a head start, as it changes course far more often.
func (n neighbour) urgency() int {
	const headStart = 16
	if n.Body == nil {
		return n.leftOut + headStart
	}
	return n.leftOut
}
