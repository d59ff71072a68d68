package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
)

// Charges is how many dashes a character has left, and when it gets the next.
type Charges struct {
	Left int `gait:"0..2"`
	Next gait.Tick
}

// NoCharge refuses a dash with none left.
const NoCharge gait.Refusal = "no charge"

// Dash is predicted: both ends run it on the same tick.
type Dash struct {
	Charges *gait.PredictedTrait[Charges]
	Press   *gait.PredictedCommand[gait.None, gait.None]
	Whoosh  *gait.Effect[gait.None]
}

func (d *Dash) add(g *gait.Game) {
	d.Charges = gait.NewPredictedTrait(g, "charges", Charges{Left: 2}, gait.OwnerOnly())
	d.Whoosh = gait.NewEffect[gait.None](g, "whoosh")
	d.Press = gait.NewPredictedCommand[gait.None, gait.None](g, "dash", gait.Cooldown(400*time.Millisecond), gait.Refusals(NoCharge))
	d.Press.Handle(func(s *gait.Step, _ gait.None) error {
		c := d.Charges.Edit(s)
		if c.Left == 0 {
			return NoCharge
		}
		c.Left, c.Next = c.Left-1, s.Now()+s.Ticks(2*time.Second)
		s.Impulse(s.Facing(), 4, 20)
		d.Whoosh.Play(s, gait.None{})
		return nil
	})
	g.EachStep(gait.BeforeMove, "recharge", func(s *gait.Step) {
		if c := d.Charges.Edit(s); c.Left < 2 && s.Now() >= c.Next {
			c.Left, c.Next = c.Left+1, s.Now()+s.Ticks(2*time.Second)
		}
	})
}
