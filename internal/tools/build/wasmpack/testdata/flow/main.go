// Command flow prints what depends on jumps, on resuming functions and on return addresses.
package main

import "runtime"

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
}
