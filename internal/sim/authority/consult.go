package authority

// Question is one whose answer depends on more than the simulation's state, such as on what a cache holds.
type Question interface {
	// Ask works the answer out. It must change nothing in the simulation, as a replay does not call it.
	Ask()
	// Code writes the answer to a recording, or reads it.
	Code(c *Coder)
}

// Memory is a [Network] that records the answers to such questions, or replays them.
type Memory interface{ Consult(q Question) }

// Consult answers a question, as it was answered before if this is a replay.
func (w *World) Consult(q Question) {
	if m, ok := w.Network.(Memory); ok {
		m.Consult(q)
	} else {
		q.Ask()
	}
}
