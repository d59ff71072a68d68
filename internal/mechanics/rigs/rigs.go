// Package rigs gives characters hit shapes that follow an animation. What a character plays is a predicted
// trait that holds when the clip began, so it is sent, predicted, stored and rewound like any other.
package rigs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/keyframes"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/digest"
	"github.com/gaitnet/gait/rig"
)

// Declared is a game's rigs. It is a [world.Rigs].
type Declared struct {
	clips []*Clip
	// trait is the place of each character's State.
	trait  int
	states *schema.Codec[State]
	// partNames has each name once, after an empty one.
	rigNames, partNames []string
}

// Clip is an animation of one rig.
type Clip struct {
	Rig, Name string
	Seconds   float64
	parts     []rig.Part
	// ends has two for each part.
	ends []keyframes.Track
	// bounds holds all the capsules throughout, in the character's frame.
	bounds geom.Box
}

// Of returns a game's rigs, or nil if it has none.
func Of(r *world.Rules) *Declared {
	d, _ := r.Rigs.(*Declared)
	return d
}

// Open checks a rig and unpacks its clips.
func Open(name string, baked rig.Baked) (clips []*Clip, err error) {
	if len(baked.Parts) == 0 || len(baked.Parts) > rig.MaxParts || len(baked.Clips) == 0 || len(baked.Clips) > rig.MaxClips {
		return nil, fmt.Errorf("it has %d parts and %d clips, and needs 1 to %d and 1 to %d", len(baked.Parts), len(baked.Clips), rig.MaxParts, rig.MaxClips)
	}
	parts := slices.Clone(baked.Parts)
	for _, p := range parts {
		if p.Name == "" || len(p.Name) > rig.MaxName || !(p.Radius > 0 && p.Radius <= rig.MaxReach) {
			return nil, fmt.Errorf("part %q needs a name of 1 to %d bytes, and a radius above 0 and at most %d", p.Name, rig.MaxName, rig.MaxReach)
		}
	}
	for _, c := range baked.Clips {
		ends, ok := keyframes.Unpack(c.Keys)
		switch {
		case c.Name == "" || len(c.Name) > rig.MaxName || slices.ContainsFunc(clips, func(other *Clip) bool { return other.Name == c.Name }):
			return nil, fmt.Errorf("clip %q needs a name of its own, of 1 to %d bytes", c.Name, rig.MaxName)
		case !(c.Seconds >= 0 && c.Seconds <= rig.MaxSeconds):
			return nil, fmt.Errorf("clip %q must last from 0 to %d s", c.Name, rig.MaxSeconds)
		case !ok || len(ends) != 2*len(parts):
			return nil, fmt.Errorf("the keys of clip %q are damaged, or are for other parts: bake it again", c.Name)
		}
		clips = append(clips, &Clip{Rig: name, Name: c.Name, Seconds: c.Seconds, parts: parts, ends: ends})
	}
	return clips, nil
}

// Declare adds the mechanic to a game, with the trait that holds each character's [State].
func Declare(r *world.Rules, trait int, states *schema.Codec[State]) {
	r.Rigs = &Declared{trait: trait, states: states, partNames: []string{""}}
}

// Add adds the clips that Open made of a rig, and returns the number of the first.
func (d *Declared) Add(r *world.Rules, baked rig.Baked, clips []*Clip) (first int, err error) {
	if len(d.clips)+len(clips) > rig.MaxClips {
		return 0, errors.New("with it, the game has over 1,023 clips")
	}
	sum := digest.Sum(fmt.Append(nil, baked))
	r.Share("rig", clips[0].Rig, func() []any { return []any{sum} })
	for _, p := range baked.Parts {
		if !slices.Contains(d.partNames, p.Name) {
			d.partNames = append(d.partNames, p.Name)
		}
	}
	for _, c := range clips {
		c.measure(&r.Limbs)
	}
	first = len(d.clips) + 1
	d.clips, d.rigNames = append(d.clips, clips...), append(d.rigNames, clips[0].Rig)
	return first, nil
}

// measure works out the clip's bounds, and widens a game's to hold them.
func (c *Clip) measure(all *world.Limbs) {
	c.bounds = geom.BoxAt(c.ends[0][0].Pos())
	for i, track := range c.ends {
		radius := c.parts[i/2].Radius
		for _, key := range track {
			at := key.Pos()
			c.bounds = c.bounds.Union(geom.BoxAt(at).Grow(geom.Vec3{X: radius, Y: radius, Z: radius}))
			all.Reach = max(all.Reach, at.Ground().Len()+radius)
		}
	}
	all.Top, all.Bottom = max(all.Top, c.bounds.Max.Y), min(all.Bottom, c.bounds.Min.Y)
}

// Prepare makes room for a part's name in every hit that the game sends or keeps, and names the clips for checkpoints.
func (d *Declared) Prepare(r *world.Rules) {
	clipNames := []string{""}
	for _, c := range d.clips {
		clipNames = append(clipNames, c.Rig+"\x00"+c.Name)
	}
	for word, f := range d.states.Fields {
		if strings.HasSuffix(f.Name, "Clip") {
			d.states.SetNames(word, clipNames)
		}
	}
	for _, t := range r.Traits {
		t.Struct.AllowNames(d.partNames)
		t.Initial = append(t.Initial, make(schema.Row, t.Len()-len(t.Initial))...)
	}
	for _, c := range r.Commands {
		c.Payload.AllowNames(d.partNames)
		c.Reply.AllowNames(d.partNames)
	}
	for _, e := range r.Events {
		e.Payload.AllowNames(d.partNames)
	}
}

// Declared implements world.Rigs.
func (d *Declared) Declared() (rigs, clips, parts []string) {
	for _, c := range d.clips {
		clips = append(clips, c.Name)
	}
	return d.rigNames, clips, d.partNames[1:]
}

// Clips implements world.Rigs.
func (d *Declared) Clips() int { return len(d.clips) }

// Names implements world.Rigs.
func (d *Declared) Names(clip int) (rig, name string) {
	return d.clips[clip-1].Rig, d.clips[clip-1].Name
}
