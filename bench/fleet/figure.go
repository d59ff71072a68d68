//go:build linux

package main

import (
	"fmt"
	"math"
	"time"
)

// figure is a measurement, and the range that it must be in.
type figure struct {
	name               string
	value, least, most float64
	// timed ones are seconds, which depend on the machine.
	timed bool
}

func count(name string, n int) figure {
	return figure{name: name, value: float64(n), most: math.Inf(1)}
}

func seconds(name string, d time.Duration) figure {
	return figure{name: name, value: d.Seconds(), most: math.Inf(1), timed: true}
}

func (f figure) atMost(most float64) figure {
	f.most = most
	return f
}

func (f figure) atLeast(least int) figure {
	f.least = float64(least)
	return f
}

func (f figure) met() bool { return f.value >= f.least && f.value <= f.most }

func (f figure) String() string {
	value, unit, target := fmt.Sprintf("%.0f", f.value), "", ""
	if f.timed {
		value, unit = fmt.Sprintf("%.2f", f.value), " s"
	}
	switch {
	case f.most == 0:
		target = "target 0"
	case !math.IsInf(f.most, 1):
		target = fmt.Sprintf("target at most %g%s", f.most, unit)
	case f.least > 0:
		target = fmt.Sprintf("target at least %g%s", f.least, unit)
	}
	if !f.met() {
		target += "   MISSED"
	}
	return fmt.Sprintf("%-52s %8s%-2s   %s", f.name, value, unit, target)
}
