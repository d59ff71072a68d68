package cli

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/bot"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/dial"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/level"
)

const (
	botFrame = time.Second / 60
	// botArea is the side of the square that a bot keeps to, around the nearest person.
	botArea = 20
	// botDashEvery is the mean time between a bot's dashes.
	botDashEvery = 8 * time.Second
)

// troupe is play's bots. Each is a real client on a real socket.
type troupe struct {
	url     string
	game    *gait.Game
	level   *level.Level
	members sync.Map // of gait.Entity
}

// run plays one bot until ctx ends or its connection does.
func (t *troupe) run(ctx context.Context, seed uint64) error {
	conn, err := dial.Join(ctx, t.url, client.Config{Game: t.game, Level: t.level}, dial.Options{})
	if err != nil {
		return err
	}
	defer conn.Close()
	c := conn.Client()
	spawned, _ := c.Own()
	t.members.Store(spawned.Entity, true)

	brain := bot.New(bot.Config{Style: bot.Romp, Seed: seed, Area: botArea})
	frames := time.NewTicker(botFrame)
	defer frames.Stop()
	for {
		own, _ := c.Own()
		// The bot keeps near its origin, so moving that makes it follow.
		centre := t.nearestPerson(own.Pos, c.Others(), spawned.Pos)
		now := conn.Now()
		if err := c.SetInput(now, brain.Input(now, own.Pos.Sub(centre))); err != nil {
			return err
		}
		if rand.N(botDashEvery) < botFrame {
			t.dash(c)
		}
		if err := conn.Frame(); err != nil {
			return err
		}
		select {
		case <-frames.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// dash sends the game's command of that name, if it has one that needs no
// payload or target. Bots send no other, so they never attack.
func (t *troupe) dash(c *client.Client) {
	commands := world.Open((*world.Game)(t.game)).Commands
	i := slices.IndexFunc(commands, func(c *world.Command) bool { return c.Name == "dash" && c.Payload.Len() == 0 && !c.Targeted })
	if i >= 0 {
		guest := *world.Open((*world.View)(c.View()))
		guest.Send(i, 0, schema.Row{}, func(schema.Row, world.Refusal) {})
	}
}

func (t *troupe) nearestPerson(to geom.Vec3, others []client.Character, fallback geom.Vec3) geom.Vec3 {
	nearest, found := fallback, false
	for _, other := range others {
		if _, isBot := t.members.Load(other.Entity); isBot || other.Kind != gait.Player {
			continue
		}
		if !found || other.Pos.Sub(to).Len() < nearest.Sub(to).Len() {
			nearest, found = other.Pos, true
		}
	}
	return nearest
}
