package plaza

import (
	"time"

	"github.com/gaitnet/gait"
)

// Gesture is what an emote looks like.
type Gesture int

// The gestures.
const (
	Wave Gesture = iota
	Cheer
	Dance
	Love
	gestures
)

const emoteTime = 3 * time.Second

// Emote asks for a gesture.
type Emote struct {
	Gesture Gesture `gait:"0..3"`
}

// Emoting is a character's latest gesture. As a trait, it is also seen by those who arrive in the middle of it.
type Emoting struct {
	Gesture Gesture `gait:"0..3"`
	Until   gait.Tick
}

func (p *Plaza) addEmotes(g *gait.Game) {
	p.Emoting = gait.NewTrait(g, "emoting", Emoting{})
	p.Emote = gait.NewCommand[Emote, gait.None](g, "emote", gait.Rate(1, 4))
	p.Emote.Handle(func(r *gait.Room, c gait.Call[Emote]) (gait.None, error) {
		return gait.None{}, p.Emoting.Set(r, c.From, Emoting{Gesture: c.Payload.Gesture, Until: r.Now() + r.Ticks(emoteTime)})
	})
}
