// Command plain is the library of a game that has no physics.
package main

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/capi"
)

func init() { capi.Export(gait.NewGame("plain", "1")) }

func main() {}
