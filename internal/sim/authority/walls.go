package authority

// Walls tells the simulation which characters are out of each other's sight. It keeps those from
// acting on each other, or a player could tell from its own steps that someone was near. The zero value is ready.
type Walls struct {
	a, b   *Character
	answer bool
}

// Part reports whether either of two characters is hidden from the other. The answer is recorded.
func (q *Walls) Part(a, b *Character) bool {
	if !a.World.Hiding() || a.Player == nil && b.Player == nil {
		return false
	}
	q.a, q.b = a, b
	a.World.Consult(q)
	q.a, q.b = nil, nil
	return q.answer
}

// Ask implements Question.
func (q *Walls) Ask() {
	hides := func(viewer, subject *Character) bool {
		return viewer.Player != nil && viewer.World.Hides(viewer.ID, subject.ID)
	}
	q.answer = hides(q.a, q.b) || hides(q.b, q.a)
}

// Code implements Question.
func (q *Walls) Code(c *Coder) { q.answer = c.Bool(q.answer) }
