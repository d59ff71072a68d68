package snapshot

import "github.com/gaitnet/gait/internal/sim/world"

// mask is how one client's copy of a pose differs from the room's. The zero mask changes nothing.
type mask struct {
	hidden bool
	// cuts is added to the pose's count of cuts. A client counts one for each reappearance, and
	// none of those made in hiding. So it never joins two samples across a gap, even one that it did not hear of.
	cuts uint8
}

// veil is a slot's state in a room that hides characters.
type veil struct {
	// now is the mask from the snapshot changed on, and base is the mask of the baseline.
	now, base mask
	changed   int64
	// Bit n of shown is set if the pose was not hidden n+1 snapshots before changed.
	shown uint64
	// lastCut is the client's count of cuts when the character was hidden.
	lastCut uint8
	// urgent is set from a change until the client acknowledges it. Neither the budget nor the cap defers it meanwhile.
	urgent bool
}

// newVeil starts the client's count of a character's cuts at 0, as the room's includes those made out of sight.
func (v *View) newVeil(s *Source) (l veil) {
	if s.character && s.owner != v.own {
		l.now.cuts = -s.history.Newest().Pose.Cut
	}
	return l
}

// veilOf returns a slot's veil, which is zero in a room that hides nothing.
func (v *View) veilOf(slot int) veil {
	if slot < len(v.veils) {
		return v.veils[slot]
	}
	return veil{}
}

// hiddenAt reports whether the pose was hidden in a snapshot. In a slot that has changed, one too old to remember counts as hidden.
func (l *veil) hiddenAt(snapshot int64) bool {
	if snapshot >= l.changed {
		return l.now.hidden
	}
	return l.shown>>(l.changed-1-snapshot)&1 == 0
}

// drawVeils hides and shows characters as Config.Hides says.
func (v *View) drawVeils() {
	for slot := range v.infos {
		t, l := &v.infos[slot], &v.veils[slot]
		s := t.source
		if t.traits == 0 || s.removed {
			continue
		}
		if hidden := s.character && s.owner != v.own && v.hides(s.carrier); hidden != l.now.hidden {
			v.setHidden(slot, hidden)
		} else if e := &v.entries[slot]; e.state == veiled && s.openChanged == v.scene.snapshot {
			e.state = special
		} else if v.scene.Allowed == nil && v.scene.goesWithOwner(s) {
			v.show(slot, v.traitsOf(s))
		}
	}
}

func (v *View) hides(s *Source) bool { return s != v.own && v.scene.Hides(v.own.ID, s.ID) }

// goesWithOwner reports whether an entity has no pose of its own, and has traits that are hidden with its owner's.
func (sc *Scene) goesWithOwner(s *Source) bool {
	return s.traits&sc.Layout.HiddenWithPose != 0 && sc.Hides != nil && s.owner != nil && s.traits&world.PoseTrait == 0
}

// withheld returns the traits that an entity's owner has taken into hiding.
func (v *View) withheld(s *Source) world.Traits {
	if v.scene.goesWithOwner(s) && v.hides(s.owner) {
		return v.scene.Layout.HiddenWithPose
	}
	return 0
}

func (v *View) setHidden(slot int, hidden bool) {
	t, l, now := &v.infos[slot], &v.veils[slot], v.scene.snapshot
	history, elapsed := &t.source.history, now-l.changed
	l.shown <<= elapsed
	if hidden {
		if t.told {
			l.shown |= 1<<elapsed - 1
		}
		if last := history.asOf(v.snapshot); t.told && last != nil {
			l.lastCut = last.Pose.Cut + l.now.cuts
		}
		l.now = mask{hidden: true}
	} else {
		l.now = mask{cuts: l.lastCut + 1 - history.Newest().Pose.Cut}
	}
	v.stale = v.stale || !hidden && len(t.source.owned) > 0 // what it owns may come into view with it
	l.changed, l.urgent = now, t.told || !hidden
	v.show(slot, v.allowed(t.source))
	t.since, t.settled, v.entries[slot].state = now, false, special
}

// Hidden reports whether the client is being sent a character without its pose.
func (v *View) Hidden(id int64) bool {
	i, ok := v.find(id)
	return ok && v.infos[v.byID[i].slot].traits != 0 && v.veilOf(v.byID[i].slot).now.hidden
}

// HiddenAt reports whether a character's pose was withheld from the client in one of its recent snapshots.
func (v *View) HiddenAt(id, snapshot int64) bool {
	l := v.veilFor(id)
	return l.hiddenAt(snapshot)
}

// CutOffset returns the client's count of a character's cuts, less the room's.
func (v *View) CutOffset(id int64) uint8 { return v.veilFor(id).now.cuts }

func (v *View) veilFor(id int64) veil {
	if len(v.veils) > 0 {
		if i, ok := v.find(id); ok {
			return v.veils[v.byID[i].slot]
		}
	}
	return veil{}
}

// applyMasks makes both sides of a delta what the client has of them. Equal offsets
// to the cuts need no applying, as a record holds only the change in their count.
func (c *Coder) applyMasks(from, to *side, d delta) {
	d.baseMask.apply(from, &c.masked[0])
	d.mask.apply(to, &c.masked[1])
	if d.mask.hidden {
		from.dropPlace() // so that the record has no move in it
	}
}

// apply makes a side what the client has of it, using scratch for the sample.
func (m mask) apply(s *side, scratch *Sample) {
	*scratch = *s.Sample
	s.Sample = scratch
	scratch.Pose.Cut += m.cuts
	if m.hidden {
		// How far it trails the room would tell of its link, and of whom it touches.
		scratch.Tick, scratch.Lag, s.lag = scratch.Tick+scratch.Lag, 0, 0
		scratch.Pose.PoseDetails = world.PoseDetails{Kind: scratch.Pose.Kind, Condition: world.Condition{Hidden: true}}
		scratch.dropPlace()
	}
}

// dropPlace leaves only the details of a pose.
func (s *Sample) dropPlace() {
	s.Pose, s.motion = world.NetPose{PoseDetails: s.Pose.PoseDetails}, motion{}
}
