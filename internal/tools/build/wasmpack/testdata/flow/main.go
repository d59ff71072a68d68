// Command flow prints what depends on jumps, on resuming functions and on return addresses, and then where each address in its input is.
package main

import (
	"encoding/binary"
	"io"
	"os"
	"runtime"
	"strconv"
)

func collatz(n int) (steps int) {
	for ; n != 1; steps++ {
		switch {
		case n%2 == 0:
			n /= 2
		case n%3 == 0:
			runtime.Gosched()
			fallthrough
		default:
			n = 3*n + 1
		}
	}
	return steps
}

// deep makes the stack grow and move, and has the collector walk it.
func deep(n int, sum *int) {
	if n == 0 {
		runtime.GC()
		return
	}
	below := 0
	deep(n-1, &below)
	*sum += below + n
}

func trace() {
	println("recovered:", recover().(error).Error())
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		println(frame.Function, frame.Line, frame.PC)
	}
}

func try[F ~func()](f F) {
	defer trace()
	f()
}

type link struct{ next *link }

// third faults two inlined calls deep.
func (l *link) third() *link {
	return l.second().
		second()
}

func (l *link) second() *link { return l.next }

// locate prints the frames of each return address.
func locate(addresses []byte) {
	var out []byte
	for ; len(addresses) > 0; addresses = addresses[4:] {
		// Inlined frames are given only if another address follows.
		frames := runtime.CallersFrames([]uintptr{uintptr(binary.LittleEndian.Uint32(addresses)), 0})
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			out = append(out, frame.Function+" "+frame.File+":"+strconv.Itoa(frame.Line)+"\n"...)
		}
	}
	os.Stdout.Write(out)
}

func main() {
	steps := make(chan int)
	go func() {
		defer close(steps)
		for n := 1; n < 30; n++ {
			steps <- collatz(n)
		}
	}()
	var all []int
	for n := range steps {
		all = append(all, n)
		println(n)
	}
	sum := 0
	deep(2000, &sum)
	println("sum:", sum)
	try(func() { println(all[sum]) })
	try(func() { deep(1, nil) })
	try(func() { println(new(link).third().third()) })
	addresses, _ := io.ReadAll(os.Stdin)
	locate(addresses)
}
