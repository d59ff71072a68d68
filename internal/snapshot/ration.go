package snapshot

import "math"

// ration puts off the records that the budget has no room for. Each gains priority for as long
// as it waits, the faster if it is near or quick, and the highest go first. One always does.
func (v *View) ration(plan []item, budget int) {
	// Each record here is likely to need a run and an age before it.
	const overhead = 12
	var costs [levels]int
	for i := range plan {
		if it := &plan[i]; it.kind == record {
			t := &v.terms[i]
			t.priority += v.weight(v.entries[i].index)
			costs[levelOf(t.priority)] += v.sizeOf(i, it) + overhead
		}
	}
	// All above the threshold fit, and some on it.
	threshold, sent := levels-1, false
	for ; threshold > 0 && costs[threshold] <= max(budget, 0); threshold-- {
		budget, sent = budget-costs[threshold], sent || costs[threshold] > 0
	}
	v.rationed = false
	for i := range plan {
		it, e, t := &plan[i], &v.entries[i], &v.terms[i]
		if it.kind != record {
			continue
		}
		level := levelOf(t.priority)
		if cost := v.sizeOf(i, it) + overhead; level == threshold && (cost <= budget || !sent) {
			budget, sent, level = budget-cost, true, levels
		}
		if level > threshold {
			t.priority = 0
		} else {
			it.kind, e.sent, v.rationed = deferred, e.sent&^(1<<(v.snapshot&63)), true
		}
	}
}

// weight is from 1, for something far and slow, to 8. That bound is why nobody starves.
func (v *View) weight(index int32) float32 {
	const near = 10 // metres
	st := &v.scene.status[index]
	return float32((1 + float32(st.haste)/255) * (1 + 3/(1+st.at.apart(v.scene.status[v.own.index].at)/(near*near))))
}

// levels is the number of grades of priority: eight to each doubling.
const levels = 128

func levelOf(priority float32) int {
	return min(int(math.Float32bits(max(priority, 1))-math.Float32bits(1))>>20, levels-1)
}
