package snapshot

import (
	"math"

	"github.com/gaitnet/gait/internal/net/bits"
)

// A six is written in Rice codes of one order, as a knock upsets all of a body's numbers by much the same amount.

// orders lists the orders that a six may have, the likeliest first. The choice is written in unary.
type orders [8]int

// allZero stands in for an order, and says that nothing follows.
const allZero = -1

var (
	usuallySmall = orders{0, allZero, 2, 3, 4, 5, 6, 9}
	usuallyLarge = orders{3, 4, 2, 0, 5, 6, allZero, 9}
)

// longestQuotient is the most zeros in a Rice code. The rest of a larger quotient follows as an exponential-Golomb code.
const longestQuotient = 8

func zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

// best returns the choice of order that codes a six in the fewest bits, and about how many.
func (o *orders) best(v *six) (choice, size int) {
	size = math.MaxInt
	for i, order := range o {
		total := i + 1
		switch {
		case order != allZero:
			for _, n := range v {
				quotient := zigzag(n) >> order
				total += order + 1 + int(min(quotient, longestQuotient))
				if quotient >= longestQuotient {
					total += bits.UintLen(quotient-longestQuotient, 0) - 1
				}
			}
		case *v != six{}:
			continue
		}
		if total < size {
			choice, size = i, total
		}
	}
	return choice, size
}

func (o *orders) write(w *bits.Writer, v *six) {
	choice, _ := o.best(v)
	writeUnary(w, choice, len(o)-1)
	order := o[choice]
	if order == allZero {
		return
	}
	for _, n := range v {
		quotient := zigzag(n) >> order
		writeUnary(w, int(min(quotient, longestQuotient)), longestQuotient)
		if quotient >= longestQuotient {
			w.Uint(quotient-longestQuotient, 0)
		}
		w.Bits(zigzag(n), order)
	}
}

func (o *orders) read(r *bits.Reader) (v six) {
	order := o[readUnary(r, len(o)-1)]
	if order == allZero {
		return v
	}
	for i := range v {
		quotient := uint64(readUnary(r, longestQuotient))
		if quotient == longestQuotient {
			quotient += r.Uint(0)
		}
		if quotient > 1<<40 {
			r.Fail(errRange)
			return six{}
		}
		n := quotient<<order | r.Bits(order)
		v[i] = int64(n>>1) ^ -int64(n&1)
	}
	return v
}

// writeUnary writes n zeros, and then a one unless n is the most that it can be.
func writeUnary(w *bits.Writer, n, most int) { w.Bits(1<<n, min(n+1, most)) }

func readUnary(r *bits.Reader, most int) (n int) {
	for n < most && !r.Bool() {
		n++
	}
	return n
}
