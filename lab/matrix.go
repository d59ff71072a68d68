package lab

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// Matrix checks that moves play the same for everyone, whatever the hosting, the
// link and the frame rate. The zero value tries the stock moves, with no other rules.
type Matrix struct {
	// Game may be nil, for a game with only movement. The stock moves add their own rules to it,
	// so unless they are skipped it must be unused, and is good for only one call of Cells.
	Game *gait.Game
	// Moves are the game's own, which are tried after the stock ones.
	Moves []Move
	// SkipStock leaves out the stock moves, and the rules that they add to the game.
	SkipStock bool

	// Room and Params are as a scenario's Room and Move.
	Room   Room
	Params *move.Params
	// Links is nil for round trips of 0, 100 and 300 ms, each clean and with 5% loss and 30 ms of jitter.
	Links []Link
	// FPS is nil for 15 and 240.
	FPS []float64
	// Seed changes the random numbers of every link.
	Seed int64
	// Unchecked is as in [Options].
	Unchecked bool
}

// Role says who makes a move. Every end is checked, whichever it is.
type Role string

// The roles.
const (
	// Owner is a move by player 0: the only player offline, and the host of a listen server.
	Owner Role = "owner"
	// NPC is a move by a character that the room steers.
	NPC Role = "npc"
	// Observer is a move by a remote player, which player 0 watches.
	Observer Role = "observer"
)

// Cell is one move under one set of conditions. Cells may run concurrently.
type Cell struct {
	Move    string
	Hosting Hosting
	Role    Role
	// Link is that of each remote player.
	Link Link
	// FPS is the frame rate of every player except player 1, who runs at 60.
	FPS  float64
	Seed int64
	// Trace, if set, is given each row of the cell's trace.
	Trace func(Row)

	plan *plan
}

// plan is what the cells of one move have in common.
type plan struct {
	Move
	game      *gait.Game
	room      Room
	params    *move.Params
	mesh      *nav.Mesh
	unchecked bool
}

// Cells returns every combination that makes sense. Offline there is no link and no
// observer, and an NPC skips the moves that need a client.
func (m Matrix) Cells() (cells []Cell, err error) {
	game, moves := cmp.Or(m.Game, gait.NewGame("lab", "")), m.Moves
	if !m.SkipStock {
		if world.Open((*world.Game)(game)).Layout.Traits != nil {
			return nil, errors.New("lab: the game has been used, so the stock moves cannot add their rules: make a new one, or set SkipStock")
		}
		var s stock
		s.declare(game)
		moves = slices.Concat(s.moves(), blockingMoves(), moves)
	}
	if err := game.Err(); err != nil {
		return nil, err
	}
	if len(moves) == 0 {
		return nil, errors.New("lab: the matrix has no moves")
	}
	for i, each := range moves {
		p := &plan{Move: each, game: game, room: m.Room, params: m.Params, unchecked: m.Unchecked}
		if each.Name == "" || slices.ContainsFunc(moves[:i], func(other Move) bool { return other.Name == each.Name }) {
			return nil, fmt.Errorf("lab: each move needs a name of its own, and %q is not one", each.Name)
		}
		if err := p.prepare(); err != nil {
			return nil, fmt.Errorf("lab: move %q: %w", each.Name, err)
		}
		cells = append(cells, m.cellsOf(p)...)
	}
	return cells, nil
}

// prepare checks a move, and bakes its navmesh once for all its cells.
func (p *plan) prepare() error {
	if err := p.check(); err != nil {
		return err
	}
	p.Level = cmp.Or(p.Level, level.Flat())
	p.room.Blocking = p.room.Blocking || p.Blocking
	if p.Aside == nil && (p.room.Blocking || contact.ProbeOf(world.Open((*world.Game)(p.game))) != nil) {
		p.Aside = new(p.Spawn.Add(geom.Vec3{X: -5, Z: -5}))
	}
	p.room.AllowMoveTo = p.room.AllowMoveTo || p.has("move_to")
	rules, err := p.room.pathRules(Options{Level: p.Level}, *cmp.Or(p.params, new(move.DefaultParams())))
	p.mesh = rules.Mesh
	return err
}

func (m Matrix) cellsOf(p *plan) (cells []Cell) {
	if len(m.Links) == 0 {
		for _, rtt := range []float64{0, 0.1, 0.3} {
			m.Links = append(m.Links, Link{RTT: rtt}, Link{RTT: rtt, Jitter: 0.03, Loss: 0.05})
		}
	}
	if len(m.FPS) == 0 {
		m.FPS = []float64{15, 240}
	}
	for _, hosting := range []Hosting{Offline, Listen, Dedicated} {
		links := m.Links
		if hosting == Offline {
			links = []Link{{}}
		}
		for _, role := range []Role{Owner, NPC, Observer} {
			if role == Observer && hosting == Offline || role == NPC && p.needsClient() {
				continue
			}
			for _, link := range links {
				for _, fps := range m.FPS {
					c := Cell{Move: p.Name, Hosting: hosting, Role: role, Link: link, FPS: fps, plan: p}
					// Seed from the name, so that adding a move does not change the other cells.
					name := fnv.New32a()
					name.Write([]byte(c.String()))
					c.Seed = m.Seed<<32 + int64(name.Sum32())
					cells = append(cells, c)
				}
			}
		}
	}
	return cells
}

// String names the cell, as in "teleport/listen/npc/100ms,jitter=30ms,loss=0.05/15fps".
func (c Cell) String() string {
	link := fmt.Sprintf("%dms", seconds(c.Link.RTT).Milliseconds())
	if c.Hosting == Offline {
		link = "unlinked"
	}
	if c.Link.Jitter != 0 {
		link += fmt.Sprint(",jitter=", seconds(c.Link.Jitter))
	}
	if c.Link.Loss != 0 {
		link += fmt.Sprint(",loss=", c.Link.Loss)
	}
	if c.Link.Duplicate != 0 {
		link += fmt.Sprint(",duplicate=", c.Link.Duplicate)
	}
	if c.Link.Reliable {
		link += ",reliable"
	}
	return fmt.Sprintf("%s/%s/%s/%s/%gfps", c.Move, c.Hosting, c.Role, link, c.FPS)
}
