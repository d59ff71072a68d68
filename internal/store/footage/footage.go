// Package footage is the part of a recording that holds what a spectator would have been sent.
// Reading it needs no game and no simulation, so any later build can show it.
//
// It is a stored format, which docs/replay.md specifies. A [Schema] names some tables and their columns. A clip
// holds a few seconds of frames, and needs no other clip. Readers find tables and columns by name and ignore
// the rest, so a new kind of thing is a new table or column, and not a new version.
package footage

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// These limit what a file can make a reader hold. No room comes near them.
const (
	MaxSchemaBytes = 16 << 20
	MaxClipBytes   = 256 << 20

	maxTables = 1 << 10
	// These are for one clip.
	maxFrames, maxRows, maxTexts = 1 << 10, 1 << 22, 1 << 22
	// maxRowsInFrame is for one table.
	maxRowsInFrame = 1 << 16
)

// Schema describes the clips of a recording. It is stored as JSON.
type Schema struct {
	// Params has the room's size and speeds for characters, by the names in [Params].
	Params map[string]float64 `json:"params"`
	Tables []Table            `json:"tables"`
}

// Table is one kind of thing. Each of its rows has an id, and exists for a run of frames.
type Table struct {
	Name    string   `json:"name"`
	Columns []Column `json:"columns"`
}

// Column is an integer that each row of a table has in each frame.
type Column struct {
	Name string `json:"name"`
	// Type is empty for a number. A reader takes a type that it does not know for a number too.
	Type string `json:"type,omitempty"`
	// Steps is how many steps make one unit of a number. Zero stands for 1.
	Steps float64 `json:"steps,omitempty"`
	// Smooth says that the value is predicted to change at a steady rate, and not to stay as it is.
	Smooth bool `json:"smooth,omitempty"`
}

const (
	boolType = "bool"
	// A text is stored as its place in the clip's list of texts.
	textType = "text"
)

// The tables' names. A game's trait has the prefix and then its own name.
const (
	roomTable     = "room"
	entityTable   = "entity"
	poseTable     = "pose"
	platformTable = "platform"
	bodyTable     = "body"
	solidTable    = "solid"
	gonePartTable = "gone part"
	traitPrefix   = "trait "
)

// sizeSteps is the steps in a metre of a character's size.
const sizeSteps = 500

// builtIn is the tables that every recording has. A stored name must never change its meaning.
var builtIn = [...]Table{
	// Its one row says which of the recording's levels is in play.
	{roomTable, []Column{{Name: "level"}}},
	{entityTable, []Column{{Name: "kind", Type: textType}, {Name: "name", Type: textType}}},
	// Places are in the world's frame, and as precise as a spectator's.
	{poseTable, append(placement(100, 512),
		Column{Name: "pitch", Steps: 512 / (2 * math.Pi), Smooth: true},
		Column{Name: "cut"}, Column{Name: "platform"},
		Column{Name: "crouched", Type: boolType}, Column{Name: "dead", Type: boolType},
		Column{Name: "kind", Type: textType}, Column{Name: "locomotion", Type: textType},
		Column{Name: "mode", Type: textType}, Column{Name: "motion", Type: textType},
		// These are 0 for the size in the schema's Params.
		Column{Name: "radius", Steps: sizeSteps}, Column{Name: "height", Steps: sizeSteps}, Column{Name: "crouchHeight", Steps: sizeSteps},
	)},
	// Ids count the level's platforms from 1.
	{platformTable, append(placement(1000, 8192),
		Column{Name: "tiltX", Steps: 8192 / (2 * math.Pi), Smooth: true}, Column{Name: "tiltZ", Steps: 8192 / (2 * math.Pi), Smooth: true},
	)},
}

func placement(perMetre, perTurn float64) []Column {
	return []Column{
		{Name: "x", Steps: perMetre, Smooth: true}, {Name: "y", Steps: perMetre, Smooth: true}, {Name: "z", Steps: perMetre, Smooth: true},
		{Name: "yaw", Steps: perTurn / (2 * math.Pi), Smooth: true},
	}
}

// DecodeSchema reads a stored schema.
func DecodeSchema(data []byte) (*Schema, error) {
	s := new(Schema)
	if err := json.Unmarshal(data, s); err != nil {
		return nil, fmt.Errorf("the footage's schema cannot be read: %w", err)
	}
	// Dividing by such a step could overflow.
	tiny := func(c Column) bool { return c.Steps != 0 && c.Steps < 1e-100 }
	if len(s.Tables) > maxTables || slices.ContainsFunc(s.Tables, func(t Table) bool { return slices.ContainsFunc(t.Columns, tiny) }) {
		return nil, errors.New("the footage's schema has too many tables, or a step that is out of range")
	}
	return s, nil
}
