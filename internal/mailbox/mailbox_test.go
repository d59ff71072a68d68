package mailbox

import (
	"slices"
	"testing"
	"testing/synctest"
)

func drain(b *Box) (got []byte) {
	var p Packet
	for b.Take(&p) {
		got = append(got, p.Data...)
	}
	return got
}

func TestAFullBoxKeepsTheNewestInOrder(t *testing.T) {
	b := New(3)
	reused := []byte{0}
	for i := range byte(8) {
		reused[0] = i
		b.Put(0, reused)
	}
	if got := drain(b); !slices.Equal(got, []byte{5, 6, 7}) {
		t.Errorf("got %v, want the last three", got)
	}
}

func TestClosingKeepsWhatWasPutBefore(t *testing.T) {
	b := New(3)
	b.Put(0, []byte{1})
	b.Close()
	b.Put(0, []byte{2})
	if !b.WaitForPacket() {
		t.Error("the packet put before closing is not offered")
	}
	if got := drain(b); !slices.Equal(got, []byte{1}) {
		t.Errorf("got %v, want [1]", got)
	}
	if b.WaitForPacket() {
		t.Error("a closed, empty box offers a packet")
	}
}

func TestWaitingForSpaceEndsWithATake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(1)
		b.Put(0, []byte{1})
		woke := false
		go func() {
			b.WaitForSpace()
			woke = true
		}()
		synctest.Wait()
		if woke {
			t.Fatal("a full box did not block")
		}
		drain(b)
		synctest.Wait()
		if !woke {
			t.Fatal("a take did not wake the waiter")
		}
	})
}

func TestSteadyUseAllocatesNothing(t *testing.T) {
	b, data := New(4), make([]byte, 100)
	var p Packet
	cycle := func() {
		for range 8 {
			b.Put(0, data)
			b.Take(&p)
		}
	}
	if n := testing.AllocsPerRun(10, cycle); n != 0 {
		t.Errorf("%v allocations, want none", n)
	}
}
