//go:build js && wasm

// Command wasm is the match's client.
package main

import (
	"github.com/gaitnet/gait/wasm"
	"github.com/gaitnet/gait/web/browsertest/match"
)

func main() { wasm.MainWith(match.Room()) }
