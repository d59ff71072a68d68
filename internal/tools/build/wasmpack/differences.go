package wasmpack

// Most words in the table of functions are offsets that rise from one function to the next, so that none repeats.
// Each is replaced by a mark, its column and how far it has risen, and the module adds them up again as it starts.
const (
	mark, markShift      = 0xe, 28
	columns, columnShift = 16, 24
)

func (t *functionTable) takeDifferences() {
	for at := t.index; at < t.end; at += 4 {
		t.failed = t.failed || t.word(at)>>markShift == mark
	}
	var greatest [columns]int
	take := func(at, column int) {
		if rise := t.word(at) - greatest[column]; rise > 0 && rise < 1<<columnShift {
			greatest[column] += rise
			t.set(at, mark<<markShift|column<<columnShift|rise)
		}
	}
	for i := range t.records {
		take(t.index+8*i, 0)
		take(t.index+8*i+4, 1)
	}
	for _, record := range t.records {
		take(record, 2)
		take(record+nameField, 3)
		for kind := range mostTables {
			if at, ok := t.pcTableField(record, kind); ok {
				take(at, 4+min(kind, 5))
			}
		}
		for n := range t.funcdataCount(record) {
			take(t.funcdata(record, n), 10+min(n, 5))
		}
	}
}

// addDifferences returns code that undoes takeDifferences between two addresses. It keeps each column's sum in the scratch.
func addDifferences(from, to int) string {
	return number(from) + setAt + loop +
		getAt + load + teeItem + number(markShift) + shiftRight + number(mark) + equal + ifSo +
		getItem + number(columnShift-2) + shiftRight + number(4*(columns-1)) + and + teeCell +
		getCell + load + getItem + number(1<<columnShift-1) + and + add + store +
		getAt + getCell + load + store + endBlock +
		getAt + number(4) + add + teeAt + number(to) + below + repeatIf + endBlock + clearScratch
}
