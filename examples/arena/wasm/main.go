//go:build js && wasm

// Command wasm is the arena's client for the browser.
package main

import (
	"github.com/gaitnet/gait/examples/arena"
	"github.com/gaitnet/gait/wasm"
)

func main() { wasm.MainWith(arena.New().Room()) }
