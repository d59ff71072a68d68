package wasmpack

import (
	"encoding/binary"
	"slices"
)

// The instructions of the function that unpacks a module's tables.
const (
	fourLocals                             = "\x01\x04\x7f"
	getAt, setAt, teeAt                    = "\x20\x00", "\x21\x00", "\x22\x00"
	getCell, setCell, teeCell              = "\x20\x01", "\x21\x01", "\x22\x01"
	getItem, teeItem, getCopy, teeCopy     = "\x20\x02", "\x22\x02", "\x20\x03", "\x22\x03"
	loop, ifSo, endBlock, repeatIf, choose = "\x03\x40", "\x04\x40", "\x0b", "\x0d\x00", "\x1b"
	load, store, loadByte, storeByte       = "\x28\x02\x00", "\x36\x02\x00", "\x2d\x00\x00", "\x3a\x00\x00"
	grow, copyMemory, fill                 = "\x40\x00", "\xfc\x0a\x00\x00", "\xfc\x0b\x00"
	equal, below, add                      = "\x46", "\x49", "\x6a"
	and, xor, shiftLeft, shiftRight        = "\x71", "\x73", "\x74", "\x76"
)

// The scratch is the first cells of memory, which Go does not use.
var clearScratch = number(0) + number(0) + number(4*columns) + fill

func number(n int) string { return string(appendSigned([]byte{0x41}, n)) }

// addStart adds a function, which the module runs as soon as its memory is filled.
func addStart(sections []section, code []byte) (_ []section, ok bool) {
	counts := map[byte]int{}
	for _, s := range sections {
		counts[s.id] = (&reader{rest: s.body}).number()
	}
	items := map[byte][]byte{
		typeSection:     []byte("\x60\x00\x00"),
		functionSection: binary.AppendUvarint(nil, uint64(counts[typeSection])),
		codeSection:     appendBytes(nil, code),
	}
	for i, s := range sections {
		if item := items[s.id]; item != nil {
			r := reader{rest: s.body}
			count := binary.AppendUvarint(nil, uint64(r.number()+1))
			sections[i].body = slices.Concat(count, r.rest, item)
		}
	}
	// All that Go imports are functions.
	start := section{startSection, binary.AppendUvarint(nil, uint64(counts[importSection]+counts[functionSection]))}
	next := slices.IndexFunc(sections, func(s section) bool { return s.id >= startSection })
	ok = sections[next].id != startSection && counts[typeSection] > 0 && counts[functionSection] > 0
	return slices.Insert(sections, next, start), ok
}
