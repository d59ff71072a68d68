//go:build js && wasm

// Command wasm is the plaza's client for the browser.
package main

import (
	"github.com/gaitnet/gait/examples/plaza"
	"github.com/gaitnet/gait/wasm"
)

func main() { wasm.Main(plaza.New().Game) }
