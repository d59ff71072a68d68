package world

// A mechanic, such as paths or attachment, is a package under internal/mechanics. It keeps what a game has
// declared for it in the rules, as a value of its own type. Each end finds its mechanics there, by the
// interfaces that those values have, so neither has a list of them.

// Use returns a mechanic's declarations, and adds the mechanic to the game if it is new. Call it within [Rules.Declare].
func Use[T any](r *Rules) *T {
	declared := Find[T](r)
	if declared == nil {
		declared = new(T)
		r.Mechanics = append(r.Mechanics, declared)
	}
	return declared
}

// Find returns a mechanic's declarations, or nil if the game leaves it out.
func Find[T any](r *Rules) *T {
	for _, m := range r.Mechanics {
		if declared, ok := m.(*T); ok {
			return declared
		}
	}
	return nil
}

// Sealer is a mechanic that has something to work out once the game's traits are laid out.
type Sealer interface{ Seal(*Rules) }

// AddBuiltIn declares a plain command that a mechanic runs.
func (r *Rules) AddBuiltIn(c *Command) {
	c.BuiltIn, r.builtIn = true, append(r.builtIn, c)
}

// Share is ClaimName for something that predicted code depends on. A room refuses a client
// whose parts print differently. They are asked for when all has been declared.
func (r *Rules) Share(kind, name string, parts func() []any) {
	r.ClaimName(kind, name)
	r.shared = append(r.shared, shared{kind + " " + name, parts})
}

type shared struct {
	name  string
	parts func() []any
}

// ClaimName has Seal check the name of something that a game has declared for a mechanic.
func (r *Rules) ClaimName(kind, name string) { r.named = append(r.named, [2]string{kind, name}) }
