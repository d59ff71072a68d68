// Package standalonetest checks examples/standalone from outside, as its author
// would: with the go command, its real binaries and a real browser.
package standalonetest
