//go:build js && wasm

// Command wasm is the crowd's client for the browser.
package main

import (
	"github.com/gaitnet/gait/wasm"
	"github.com/gaitnet/gait/web/browsertest/crowd"
)

func main() { wasm.Main(crowd.Game()) }
