// Package wasm runs a game's client in a browser, under the TypeScript SDK.
//
// A game's main package for GOOS=js GOARCH=wasm is one call:
//
//	func main() { wasm.Main(mygame.Game()) }
//
// Sockets and timers stay in TypeScript, which keeps the download small. The
// SDK gathers a frame's packets, input and commands into one request, and gets
// back the packets to send, what has changed and the characters to draw.
// Offline, the room runs here too. The build tag nooffline leaves it out, for a
// smaller download.
package wasm
