// Package rig holds a character's hit shapes: a capsule for each of some bones, and where each is throughout each animation.
//
// "gait level rig" bakes them from a skinned glTF and prints them as Go, and gait.NewRig declares them.
package rig

// Limits on one rig.
const (
	MaxParts = 64
	// MaxClips bounds all of a game's rigs together too.
	MaxClips = 1023
	// MaxName is in bytes, for a part or a clip.
	MaxName = 128
	// MaxSeconds is the length of the longest clip.
	MaxSeconds = 600
	// MaxReach is how far, in metres, a capsule's end may go from the feet along any axis. It bounds a radius too.
	MaxReach = 1000
)

// Baked is the hit shapes of a character of the room's size, whose feet are at the origin and who faces +Z.
type Baked struct {
	Parts []Part
	Clips []Clip
}

// Part is the capsule of one bone.
type Part struct {
	// Name is what a hit reports. Several parts may share one.
	Name   string
	Radius float64
	// Head makes a hit on it a headshot.
	Head bool
}

// Clip is one animation.
type Clip struct {
	Name    string
	Seconds float64
	// Keys is the path of both ends of every part, packed by the baker.
	Keys string
}
