package wasmpack

// A pc table alternates changes of a value with counts of pcs, which compress better apart.
// So each number goes to the other of two streams, but that after a zero, which ends a table, goes to the first.

// splitStreams puts the first stream before the second, and returns its length.
func splitStreams(data []byte) int {
	var streams [2][]byte
	next := 0
	for _, b := range data {
		streams[next] = append(streams[next], b)
		if b == 0 {
			next = 0
		} else if b < 0x80 {
			next ^= 1
		}
	}
	first := copy(data, streams[0])
	copy(data[first:], streams[1])
	return first
}

// joinStreams returns code that undoes splitStreams between two addresses. It reads
// from a copy in new pages, which Go's heap then takes, and keeps each stream's place in the scratch.
func joinStreams(from, to, first int) string {
	const pageShift = 16
	size := number(to - from)
	return number((to-from)>>pageShift+1) + grow + number(pageShift) + shiftLeft + teeCopy + number(from) + size + copyMemory +
		number(0) + getCopy + store + number(4) + getCopy + number(first) + add + store +
		number(from) + setAt + number(0) + setCell + loop +
		getAt + getCell + load + loadByte + teeItem + storeByte +
		getCell + getCell + load + number(1) + add + store +
		getCell + getItem + number(0x80) + below + number(2) + shiftLeft + xor + number(0) + getItem + choose + setCell +
		getAt + number(1) + add + teeAt + number(to) + below + repeatIf + endBlock +
		getCopy + number(0) + size + fill + clearScratch
}
