package wasmpack

import "testing"

// code has one function, with an instruction that Go does not use. It must stay as it is.
const code = "\x0a\x0a\x01\x08\x01\x01\x7f\x23\x00\x21\x01\xfd"

func module(segments string) string {
	return header + code + string(appendBytes([]byte{dataSection}, []byte(segments)))
}

func TestNearSegmentsAreJoinedWithZerosAndFarOnesAreNot(t *testing.T) {
	// At 1,000, 69 and 64. The last two need a second byte to be positive.
	got, err := Pack([]byte(module("\x03" + "\x00\x41\xe8\x07\x0b\x01z" + "\x00\x41\xc5\x00\x0b\x01y" + "\x00\x41\xc0\x00\x0b\x02wx")))
	if want := module("\x02" + "\x00\x41\xc0\x00\x0b\x06wx\x00\x00\x00y" + "\x00\x41\xe8\x07\x0b\x01z"); string(got) != want || err != nil {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestWhatGoDidNotWriteIsRefused(t *testing.T) {
	whole := module("\x01\x00\x41\x08\x0b\x01a")
	for name, bad := range map[string]string{
		"no header":   code,
		"cut short":   whole[:len(whole)-1],
		"passive":     module("\x01\x01\x01a"),
		"overlapping": module("\x02\x00\x41\x08\x0b\x02ab\x00\x41\x09\x0b\x01c"),
	} {
		if _, err := Pack([]byte(bad)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzPack(f *testing.F) {
	f.Add([]byte(module("\x01\x00\x41\x08\x0b\x01a")))
	f.Add(appendBytes([]byte(header+"\x0a"), appendBytes([]byte{1}, []byte(jumping))))
	f.Add([]byte(module("\x01\x00\x41\x08\x0b\x50" + tableHeader + "\x01" + string(make([]byte, 71)))))
	f.Fuzz(func(t *testing.T, module []byte) {
		if packed, err := Pack(module); err == nil {
			if _, err := Pack(packed); err != nil {
				t.Errorf("what was packed cannot be read: %v", err)
			}
		}
	})
}
