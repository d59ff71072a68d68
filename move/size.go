package move

import "github.com/gaitnet/gait/geom"

// Size is a character's capsule, standing and crouched.
type Size struct{ Radius, Height, CrouchHeight float64 }

// Size returns the capsule that the parameters give.
func (p Params) Size() Size { return Size{p.Radius, p.Height, p.CrouchHeight} }

// Resize sets the radius and the height. CrouchHeight keeps its share of the height, as far as
// the radius allows. StepHeight stays, unless it would be over the height.
func (p *Params) Resize(radius, height float64) {
	crouch := p.CrouchHeight
	if height != p.Height {
		crouch = crouch / p.Height * height
	}
	p.Radius, p.Height = radius, height
	p.CrouchHeight, p.StepHeight = geom.Clamp(crouch, 2*radius, height), min(p.StepHeight, height)
}
