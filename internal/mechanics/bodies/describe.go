package bodies

import (
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/schema"
)

// Describe shows an entity, which must be a body, to recordings and the inspector. Kind is empty if it has none.
func (*Declared) Describe(e *authority.Entity) (body *rigid.Body, kind string, cuts uint8) {
	b := e.Body.(*placed).Body
	if b.Kind != nil {
		kind = b.Kind.Name
	}
	return &b.Body, kind, b.Cuts
}

// BodyFields lets a replay say in what a body differs from its recording.
func (d *Declared) BodyFields() []schema.Field { return d.Layout().Fields }
