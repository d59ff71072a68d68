package authority

import "github.com/gaitnet/gait/internal/store/checkpoint"

// A checkpoint of version 1 has the same parts for its mechanics, but with no names, and at fixed places among the rest.

// version1Place is a point in a stored character. Its value is the name of the mechanic whose part comes there.
type version1Place string

const (
	afterTicks  version1Place = "rewind"
	afterNPC    version1Place = "attachment"
	afterOrders version1Place = "paths"
	afterWrites version1Place = "owners"
)

func readVersion1(a *checkpoint.Archive, c *Character, place version1Place) {
	if a.Version != 1 {
		return
	}
	m := c.World.mechanics.find(func(m *Mechanic) bool { return m.Name == string(place) })
	switch {
	case m == nil:
		a.Bool(false) // only attachment can be left out, and its part is one flag
	case place != afterWrites || a.Bool(false):
		m.StoreCharacter(a, c)
	}
}

// readVersion1Room reads a mechanic's part of the room.
func readVersion1Room(w *World, a *checkpoint.Archive, name string) {
	if a.Version == 1 {
		w.mechanics.find(func(m *Mechanic) bool { return m.Name == name }).Store(a)
	}
}

// skipVersion1Tick reads past the tick until which doors were flagged to every player.
func skipVersion1Tick(a *checkpoint.Archive) {
	if a.Version == 1 {
		a.Int(0)
	}
}
