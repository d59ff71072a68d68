//go:build js && wasm

// Command wasm is the courtyard's client for the browser.
package main

import (
	"github.com/gaitnet/gait/examples/courtyard"
	"github.com/gaitnet/gait/wasm"
)

func main() { wasm.MainWith(courtyard.Room()) }
