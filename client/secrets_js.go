package client

import "syscall/js"

// secrets asks the browser, as crypto/rand would, but adds no ciphers to the download.
var secrets webCrypto

type webCrypto struct{}

func (webCrypto) Read(p []byte) (int, error) {
	random := js.Global().Get("crypto").Call("getRandomValues", js.Global().Get("Uint8Array").New(len(p)))
	return js.CopyBytesToGo(p, random), nil
}
