package lab

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/bot"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// frozenBacklog is how many packets wait for a frozen client, as in the browser SDK.
const frozenBacklog = 64

type player struct {
	Player
	lab     *Lab
	number  int
	random  *rand.PCG
	client  *client.Client
	session *room.Session
	entity  gait.Entity
	// connection numbers the current connection. Packets in flight on an earlier one are lost.
	connection int
	dead       bool

	link      Link
	up, down  way
	downloads downloads

	// Frames are counted from when the rate last changed, so that rounding does not add up.
	framesFrom  time.Duration
	frames      int
	frameSerial int
	frozenUntil time.Duration
	backlog     [][]byte

	bot      *bot.Bot
	gameBot  func(time.Duration, *client.Client) error
	input    gait.Input
	jumpKeys int // scripted presses that are down
	left     bool
	engine   gait.Pose
	warp     geom.Vec3

	unexplained []pendingCorrection
	// loggedIn is the room in which its movement log is on.
	loggedIn *room.Room

	truth truth
	// lastDrawn is where this viewer last drew each player.
	lastDrawn []lastFrame
	// stretches is by player too, in a room that hides them.
	stretches map[int]stretch
	screen    screen
}

func (l *Lab) addPlayer(spec Player) *player {
	spec.FPS, spec.ClockRate = cmp.Or(spec.FPS, 60), cmp.Or(spec.ClockRate, 1)
	p := &player{Player: spec, lab: l, number: len(l.players), link: l.scenario.Link}
	// Each player and direction has its own random stream, so that one's losses do not depend on another's traffic.
	stream := func(n int) *rand.PCG {
		mixer := rand.NewPCG(uint64(l.scenario.Seed), uint64(p.number*3+n))
		return rand.NewPCG(mixer.Uint64(), mixer.Uint64())
	}
	p.random, p.up.random, p.down.random = stream(0), stream(1), stream(2)
	p.downloads.random = rand.NewPCG(uint64(l.scenario.Seed), uint64(p.number))

	p.screen.viewer, l.players = p, append(l.players, p)
	p.startFrames(seconds(spec.Join))
	return p
}

func (p *player) config() client.Config {
	var levels []*level.Level
	for _, v := range p.lab.options.Levels {
		levels = append(levels, p.manifestOf(v.Level))
	}
	display := p.Display
	if p.InputDelay != 0 {
		display = new(*cmp.Or(display, new(client.DefaultDisplay())))
		display.InputDelay = seconds(p.InputDelay)
	}
	return client.Config{
		Game: cmp.Or(p.lab.options.ClientGame, p.lab.options.Game), Level: p.manifestOf(p.lab.options.Level), Display: display, OwnPhysics: p.OwnPhysics, Thin: p.Thin,
		Levels: levels, ViewDistance: p.ViewDistance, Spectator: p.Spectator, CountBytes: p.lab.options.Report,
		Send:         func(packet []byte) { p.send(Up, p.connection, packet) },
		Seat:         [16]byte{byte(p.number), byte(p.number >> 8), 1},
		OnCorrection: p.recordCorrection,
	}
}

func (p *player) connect() {
	connection := p.connection
	p.session = p.lab.room.Connect(func(packet []byte) { p.send(Down, connection, packet) })
	p.lab.bySession[p.session], p.dead = p, false
}

// noticeAfter is how long the room's side takes to find that a connection is dead.
const noticeAfter = 2 * time.Second

// disconnect kills the connection, without telling either end.
func (p *player) disconnect() {
	p.connection++
	p.dead, p.backlog = true, nil
}

func (p *player) reconnect(after time.Duration) {
	l := p.lab
	p.disconnect()
	l.agenda.add(l.now+noticeAfter, p.session.Close)
	connection := p.connection
	l.agenda.add(l.now+after, func() {
		if connection == p.connection && !p.left {
			p.connect()
			p.client.Reconnect()
		}
	})
}

// chooseSpawn is the room's Spawn hook. It is also where the lab learns a player's entity.
func (l *Lab) chooseSpawn(s *room.Session) (level.Spawn, bool) {
	p := l.bySession[s]
	if l.offline != nil {
		p = l.players[0]
		p.session = s // package local shows its session nowhere else
	}
	if p == nil {
		return level.Spawn{}, false
	}
	if p.entity == 0 && p.Authority == "owner" {
		l.room.World().GiveToOwner(s.Entity(), l.options.Policy)
	}
	if p.entity != s.Entity() {
		p.entity, l.byEntity[s.Entity()] = s.Entity(), p
		p.nameInRecording()
		p.takeSize()
	}
	p.truth.stage = l.host().Stage()
	if p.Spawn == nil {
		if choose := l.scenario.Base.Spawn; choose != nil {
			return choose(s)
		}
		return level.Spawn{}, false
	}
	l.ground.Use(new(l.room.World().ParamsOf(p.entity)))
	for try := 0; p.Area > 0 && try < 16; try++ {
		offset := geom.Vec2{X: chance(p.random) - 0.5, Y: chance(p.random) - 0.5}.Scale(p.Area)
		if pos, ok := l.ground.Beside(*p.Spawn, offset); ok {
			return level.Spawn{Pos: pos}, true
		}
	}
	return level.Spawn{Pos: *p.Spawn}, true
}

// nameInRecording makes the replay viewer number the player as the scenario and the report do, rather than by entity.
func (p *player) nameInRecording() {
	if r := p.lab.recorder; r != nil && p.entity != 0 {
		r.Name(p.entity, "Player "+strconv.Itoa(p.number))
	}
}

// chance returns a number from 0 up to 1.
func chance(r *rand.PCG) float64 { return float64(float64(r.Uint64()>>11) / (1 << 53)) }

// clock returns the time on the player's own clock, which has nothing to do with the room's.
func (p *player) clock() time.Duration {
	if game := p.lab.offline; game != nil {
		return game.Time(p.lab.now)
	}
	return 7*time.Hour + time.Duration(float64(p.lab.now)*p.ClockRate)
}

func (p *player) receive(packet []byte) {
	switch {
	case p.left:
	case p.lab.now < p.frozenUntil:
		p.backlog = append(p.backlog, packet)
		if len(p.backlog) > frozenBacklog {
			p.backlog = slices.Delete(p.backlog, 0, 1)
		}
	default:
		p.client.Receive(p.clock(), packet)
	}
}
