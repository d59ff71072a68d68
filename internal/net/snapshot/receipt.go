package snapshot

// Receipt records what one packet held, for Acknowledge: the snapshot's low bits, whether it
// had the client's own character, and a range of slots.
type Receipt = uint64

func receipt(snapshot int64, own bool, first, end int) Receipt {
	r := uint64(snapshot)<<34 | 1<<33 | uint64(first)<<16 | uint64(end)
	if own {
		r |= 1 << 32
	}
	return r
}

// Acknowledge makes what a packet held the baseline for later snapshots. A zero receipt is
// ignored. The work is put off until the next Plan, which visits every entry anyway.
func (v *View) Acknowledge(r Receipt) {
	if r != 0 {
		v.acked = append(v.acked, r)
	}
}

// OwnAge returns the age, in snapshots, of the newest state of its own character that the client has acknowledged.
func (v *View) OwnAge() (snapshots int64, known bool) {
	return int64(v.ownEntry.age), v.ownEntry.age != longAgo
}

func (v *View) takeAcks() {
	for _, r := range v.acked {
		ago := (v.snapshot - int64(r>>34)) & (1<<30 - 1)
		snapshot, age := v.snapshot-ago, addAge(0, ago)
		v.lastAck = v.snapshot
		if r>>32&1 == 1 {
			acknowledge(&v.ownEntry, &v.ownInfo, snapshot, age)
		}
		entries := v.entries[:min(int(uint16(r)), len(v.entries))]
		for slot := int(uint16(r >> 16)); slot < len(entries); slot++ {
			switch e := &entries[slot]; {
			case (e.state == plain || e.state == veiled) && e.wasSent(snapshot, ago):
				e.age = min(e.age, age)
			case e.state != special:
			case e.wasSent(snapshot, ago) || v.infos[slot].traits == 0: // a removal is in every snapshot until it is acknowledged
				taken := acknowledge(e, &v.infos[slot], snapshot, age)
				if taken && slot < len(v.veils) {
					l := &v.veils[slot]
					l.base, l.urgent = l.now, false
				}
			}
		}
	}
	v.acked = v.acked[:0]
}

func acknowledge(e *entry, t *slotInfo, snapshot int64, age uint16) (taken bool) {
	taken = snapshot >= t.since && age <= e.age
	if taken {
		e.age, t.baseTraits, t.settled = age, t.traits, true
	}
	return taken
}
