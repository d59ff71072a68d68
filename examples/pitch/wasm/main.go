//go:build js && wasm

// Command wasm is the pitch's client for the browser.
package main

import (
	"github.com/gaitnet/gait/examples/pitch"
	"github.com/gaitnet/gait/wasm"
)

func main() { wasm.MainWith(pitch.New().Room()) }
