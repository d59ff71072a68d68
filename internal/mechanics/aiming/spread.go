package aiming

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/digest"
)

// Spread is the mechanic of a game whose shots may stray from their aim.
type Spread struct {
	// Secret says that only the room may know how some of them stray.
	Secret bool
}

// HasSecret reports whether a game has secret spread. A room of such a game that is given no seed makes one up.
func HasSecret(r *world.Rules) bool {
	spread := world.Find[Spread](r)
	return spread != nil && spread.Secret
}

// StartClient has each shot keep the picture that it was aimed at, as only its step knows which way it goes.
func (*Spread) StartClient(s *predict.Seat) {
	s.OnAim = append(s.OnAim, func(call *predict.Call, aim predict.Aim) { call.Drawn = aim.Sight })
}

// seed is that of secret spread. It moves with the room's checkpoints, so it is a hash of the room's own, which stays out of those.
type seed struct{ value uint64 }

// StartRoom implements authority.Starter.
func (d *Spread) StartRoom(w *authority.World) authority.Mechanic {
	rooms := seed{w.Config.Seed}
	if d.Secret && rooms.value == 0 {
		rooms.value = rand.Uint64()
	}
	s := &seed{uint64(rooms.dice(0))}
	return authority.Mechanic{Name: "spread", State: s, Store: func(a *checkpoint.Archive) { s.value = a.Uint(s.value) }}
}

// SecretDice returns the random numbers of a shot, given a number that no other shot has.
// Clients see where shots go, so they come from a hash that cannot be run backwards.
func SecretDice(room *world.Room, shot uint64) world.Dice {
	return authority.Query[dealer](room).dice(shot)
}

type dealer interface{ dice(shot uint64) world.Dice }

func (s *seed) dice(shot uint64) world.Dice {
	sum := digest.Sum(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64([]byte("spread"), s.value), shot))
	return world.Dice(binary.LittleEndian.Uint64(sum[:]))
}
