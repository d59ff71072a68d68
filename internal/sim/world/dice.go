package world

// Source gives random bits.
type Source interface{ Uint64() uint64 }

// Dice is a step's random numbers: the generator SplitMix64.
type Dice uint64

func diceFor(entity, tick int64) Dice { return Dice(mix(mix(uint64(entity)) + uint64(tick))) }

// ShotDice returns the dice for a character's nth shot. They are those of a tick that never comes.
func ShotDice(entity int64, n uint32) Dice { return diceFor(entity, -1-int64(n)) }

// Uint64 returns the next number.
func (d *Dice) Uint64() uint64 {
	*d += 0x9e3779b97f4a7c15
	return mix(uint64(*d))
}

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
