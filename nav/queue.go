package nav

// queue is a binary heap of crossings, with the least estimate first. Unlike
// container/heap, it allocates nothing for an entry.
type queue []entry

type entry struct {
	estimate float64
	crossing int32
}

func (q *queue) push(crossing int32, estimate float64) {
	*q = append(*q, entry{})
	heap := *q
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].estimate > estimate; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = entry{estimate, crossing}
}

func (q *queue) pop() int32 {
	heap, size := *q, len(*q)-1
	first, last := heap[0], heap[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && heap[child+1].estimate < heap[child].estimate {
			child++
		}
		if heap[child].estimate >= last.estimate {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *q = last, heap[:size]
	return first.crossing
}
