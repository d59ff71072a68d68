package snapshot

import "math"

// fitBudget defers the records that do not fit in a budget of bits, using a priority accumulator. Each
// record gains priority while it waits, faster if its entity is near or quick, and the highest go first.
// A run of still slots competes too, because sending it splits a run of deferred ones, which costs bits.
func (v *View) fitBudget(plan []item, budget int) {
	var costs [levels]int
	for slot := range v.veils {
		if v.veils[slot].urgent {
			budget -= runCost + ageCost + v.sizeOf(slot, &plan[slot])
		}
	}
	v.eachPart(plan, func(slot, n, cost int) {
		t := &v.infos[slot]
		t.priority += v.weight(slot, n)
		costs[levelOf(t.priority)] += cost
	})
	// At least one part is sent whenever there is any budget, and twice a second even if there is none.
	v.starved++
	owed := budget > 0 || v.starved > v.scene.SnapshotHz/2

	// Every level above the threshold fits whole, and the threshold's own level in part.
	threshold := levels - 1
	for ; threshold > 0 && costs[threshold] <= max(budget, 0); threshold-- {
		budget, owed = budget-costs[threshold], owed && costs[threshold] == 0
	}
	v.overBudget = false
	v.eachPart(plan, func(slot, n, cost int) {
		t := &v.infos[slot]
		level := levelOf(t.priority)
		if level == threshold && (cost <= budget || owed) {
			budget, owed, level = budget-cost, false, levels
		}
		if level > threshold {
			t.priority, v.starved = 0, 0
			return
		}
		for v.overBudget = true; n > 0; slot, n = slot+1, n-1 {
			if plan[slot].kind != empty {
				plan[slot].kind = deferred
				v.entries[slot].sent &^= 1 << (v.snapshot & 63)
			}
		}
	})
}

// runCost and ageCost are roughly the bits of the tokens before a record.
const runCost, ageCost = 7, 5

// eachPart calls f with each record that can wait and each run of still slots, and its cost in bits if its neighbours were deferred.
func (v *View) eachPart(plan []item, f func(slot, n, cost int)) {
	for slot, n := 0, 1; slot < len(plan); slot, n = slot+n, 1 {
		switch it := &plan[slot]; it.kind {
		case record:
			if !v.veilOf(slot).urgent {
				f(slot, 1, runCost+ageCost+v.sizeOf(slot, it))
			}
		case still:
			n, _ = runOf(plan[slot:])
			f(slot, n, runCost+runSize(n, still))
		}
	}
}

// weight is the priority gained in one snapshot: from 1, for something far and slow, to 8. The bound
// prevents starvation. A run weighs as much as its first slot, or as its length if that is more.
func (v *View) weight(slot, run int) float32 {
	const near = 10 // metres
	if v.veilOf(slot).now.hidden {
		return float32(min(run, 8))
	}
	st := &v.scene.status[v.entries[slot].index]
	return max(float32(min(run, 8)), float32((1+float32(st.pace)/255)*(1+3/(1+st.at.distanceSq(v.scene.status[v.own.index].at)/(near*near)))))
}

// levels is the number of buckets that priorities are sorted into: eight to each doubling.
const levels = 128

func levelOf(priority float32) int {
	return min(int(math.Float32bits(max(priority, 1))-math.Float32bits(1))>>20, levels-1)
}
