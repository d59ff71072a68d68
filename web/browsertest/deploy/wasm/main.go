//go:build js && wasm

// Command wasm is the client of either build.
package main

import (
	"github.com/gaitnet/gait/wasm"
	"github.com/gaitnet/gait/web/browsertest/deploy"
)

// build is set by the linker.
var build string

func main() { wasm.Main(deploy.Game(build)) }
