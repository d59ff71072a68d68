package wasm

import (
	"errors"
	"time"

	"github.com/gaitnet/gait"
)

// update is what came of bringing the client up to date.
type update struct {
	News     news
	Resuming bool
	// MovedTo is set once when the room has gone to another node: its URL, or "" if the room did not say.
	MovedTo *string
	Ended   *ending
	// Wanted is the hash of a level that the room has changed to, while the client lacks it.
	Wanted *string
	// Level is set once, with the first frame on a new level. Loading is set from the change until then.
	Level   *levelInfo
	Loading bool
	// Chunks is set on a large level, and on leaving one.
	Chunks *chunkNews
	Solids *solidNews
	// Frame is missing until the room has spawned the player, and while a level loads.
	Frame *frame
}

type ending struct{ Reason, Message string }

func (b *bridge) update(now time.Duration) (update, error) {
	c := b.client
	if b.offline != nil {
		b.offline.Update(now)
	} else {
		c.Update(now)
	}
	b.news.findGlides(b.game, b.guest)
	u := update{News: b.news, Resuming: c.Resuming(), MovedTo: optional(c.Moved()), Frame: b.framer.draw(b.game, c)}
	b.news = news{}
	if why, ended := errors.AsType[*gait.Disconnect](c.Err()); ended {
		u.Ended = &ending{why.Reason.String(), why.Error()}
	}
	if hash, wanted := c.WantedLevel(); wanted {
		u.Wanted = new(hash.String())
	}
	if c.Joined() && c.Level() != b.level {
		b.level, u.Level = c.Level(), new(describeLevel(c.Level()))
	}
	u.Chunks, u.Solids = b.chunks.news(c), newsOfSolids(b.solids.Take())
	u.Loading = u.Wanted != nil || c.Level() != b.level
	return u, nil
}
