package dial

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

// levelPatience limits one download of a level, and also how long failed downloads are retried.
const levelPatience = time.Minute

// download is a download in progress of a level that the room has changed to.
type download struct {
	hash   level.Hash
	cancel context.CancelFunc
	// The rest may be read once done is closed.
	done  chan struct{}
	level *level.Level
	err   error
}

// loadLevel starts or polls the download of the level that the client wants. An error is final.
func (c *Conn) loadLevel() error {
	hash, wanted := c.client.WantedLevel()
	if c.download != nil && (!wanted || c.download.hash != hash) {
		c.stopDownload()
	}
	if !wanted {
		return nil
	}
	if c.download == nil {
		ctx, cancel := context.WithCancel(context.Background())
		d := &download{hash: hash, cancel: cancel, done: make(chan struct{})}
		c.download = d
		c.links.Go(func() {
			defer close(d.done)
			d.level, d.err = c.route.level(ctx, hash)
		})
	}
	select {
	case <-c.download.done:
	default:
		return nil
	}
	err := c.download.err
	if err == nil {
		err = c.client.SetLevel(c.download.level)
	}
	c.stopDownload()
	if err != nil {
		return &gait.Disconnect{Reason: gait.LevelDiffers, Detail: fmt.Sprintf("the room's new level could not be loaded: %v", err)}
	}
	return nil
}

func (c *Conn) stopDownload() {
	if c.download != nil {
		c.download.cancel()
		c.download = nil
	}
}

// level downloads one of the room's levels, from whichever server has the room at each attempt.
func (r *route) level(ctx context.Context, hash level.Hash) (*level.Level, error) {
	if r.first == "" {
		return nil, errors.New("JoinVia has no server to fetch it from, so it must be in config.Levels")
	}
	for began, failures := time.Now(), 0; ; failures++ {
		attempt, cancel := context.WithTimeout(ctx, levelPatience)
		l, err := fetchLevel(attempt, r.besideLevel(hash.String()), hash.String())
		cancel()
		if err == nil || time.Since(began) > levelPatience {
			return l, err
		}
		select {
		case <-time.After(backOff(failures)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// besideLevel returns the URL of a path in the directory of the invitation's level.
func (r *route) besideLevel(path string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	link, _ := url.Parse(r.last.LevelURL) // It has been parsed before.
	return link.ResolveReference(&url.URL{Path: path}).String()
}
