package main

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/wasm"
)

func main() { wasm.Main(gait.NewGame("plain", "")) }
