package journal

import "github.com/gaitnet/gait/internal/sim/authority"

// Consult implements authority.Memory.
func (a *answers) Consult(q authority.Question) {
	if !a.journal.active() || !a.coder.Reading {
		q.Ask()
	}
	if a.journal.active() {
		q.Code(a.coder)
	}
}
