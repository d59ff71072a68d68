package authority

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// readVersion1Call reads a call of a version 1 recording, in which a goal lacks its last fields.
func readVersion1Call(message []byte, rules *world.Rules, joined int64) *world.Call {
	old := &world.Rules{Commands: slices.Clone(rules.Commands)}
	for i, command := range old.Commands {
		if command.BuiltIn {
			old.Commands[i] = &world.Command{Payload: &schema.Struct{Layout: *command.Payload.Version1()}}
		}
	}
	call := wire.ReadCall(message, old, joined)
	if call != nil && call.Command != nil {
		call.Command = rules.Commands[call.Index]
		call.Payload = append(call.Payload, call.Command.Payload.Zero[len(call.Payload):]...)
	}
	return call
}
