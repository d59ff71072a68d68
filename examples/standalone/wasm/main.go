//go:build js && wasm

// Command wasm is the game's client for the browser.
package main

import (
	"github.com/gaitnet/gait/wasm"

	"example.com/standalone/bell"
)

func main() { wasm.Main(bell.New().Game) }
