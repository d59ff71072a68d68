package vision

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/attachment"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// A room may do so much work in a second, as in occlusion.Space.Allow, and so much more for each player, up to a limit.
const leastWork, workPerPlayer, mostWork = 10_000_000, 80_000, 40_000_000

// veil is an authority.Veil.
type veil struct {
	w       *authority.World
	shares  func(r *world.Room, viewer, other int64) bool
	reveals *reveals
	stunts  *repertoire
	judge   judge
	crowd   crowd

	// first is the player who is served first. It moves on, so that it is not always the same ones who find that the time has run out.
	first int
	// served counts the lists of shown characters that have been made.
	served int64

	// Scratch space.
	near  []*figure
	pairs []pair
	ball  whereabouts
}

func newVeil(w *authority.World, d *Declared, settings Settings, reveals *reveals) *veil {
	scenery, stunts := newScenery(w, d.SeeThrough), newRepertoire(w, d)
	return &veil{
		w: w, shares: d.Shares, reveals: reveals, stunts: stunts, crowd: newCrowd(settings.ViewRadius), ball: whereabouts{make([]zone, 1)},
		judge: judge{scenery, forecast{scenery: scenery, stunts: stunts, cameraReach: d.CameraReach, ticksToNews: settings.TicksToNews}},
	}
}

// Update implements authority.Veil.
func (v *veil) Update() {
	w, scenery := v.w, v.judge.scenery
	scenery.update()
	v.stunts.update()
	v.crowd.update(w)
	scenery.Allow(min(leastWork+workPerPlayer*len(w.Players), mostWork) / int(w.Config.Client.SnapshotHz))
	for i := range w.Players {
		v.serve(v.crowd.byID[w.Players[(v.first+i)%len(w.Players)].ID])
	}
	if !scenery.Spend(0) && len(w.Players) > 0 {
		v.first = (v.first + len(w.Players)/8 + 1) % len(w.Players)
	}
}

// serve decides what a player or a spectator is shown.
func (v *veil) serve(viewer *figure) {
	viewer.mates, viewer.shown = viewer.mates[:0], viewer.shown[:0]
	if viewer.InWorld() {
		viewer.mates = append(viewer.mates, viewer)
	}
	for i := 0; v.shares != nil && i < len(v.crowd.subjects); i++ {
		if other := v.crowd.subjects[i]; other != viewer && v.shares(&v.w.Game, viewer.ID, other.ID) {
			viewer.mates = append(viewer.mates, other)
		}
	}
	viewer.showAll = !viewer.Role().Plays && len(viewer.mates) == 0 || len(viewer.mates) == len(v.crowd.subjects)
	if viewer.showAll {
		return
	}
	v.served++
	for _, mate := range viewer.mates {
		v.look(mate)
		v.show(viewer, mate)
		for i := range mate.pairs {
			if p := &mate.pairs[i]; !p.hidden {
				v.show(viewer, p.subject)
			}
		}
	}
	for _, r := range v.reveals.current(viewer.Character) {
		viewer.shown = append(viewer.shown, r.subject)
	}
	v.addParents(viewer)
	slices.Sort(viewer.shown)
	viewer.shown = slices.Compact(viewer.shown)
}

// show lists a subject once, however many of the viewer's mates see it.
func (v *veil) show(viewer, subject *figure) {
	if subject.listed != v.served {
		subject.listed, viewer.shown = v.served, append(viewer.shown, subject.ID)
	}
}

// addParents shows whatever a shown character is attached to, as a client draws it there.
func (v *veil) addParents(viewer *figure) {
	for i := 0; v.crowd.anyAttached && i < len(viewer.shown); i++ {
		if e := v.w.Entities.Find(viewer.shown[i]); e != nil && e.Character != nil && e.Character.State.Attached {
			if mount, ok := attachment.Of(v.w.Rules).MountOf(e.Traits, e.Row); ok {
				viewer.shown = append(viewer.shown, mount.Parent)
			}
		}
	}
}

// look reviews a character's verdicts on all that are in its range, once a snapshot.
func (v *veil) look(viewer *figure) {
	if viewer.looked {
		return
	}
	v.near, v.pairs = v.crowd.near(v.near[:0], viewer), append(v.pairs[:0], viewer.pairs...)
	old := v.pairs
	viewer.pairs, viewer.looked = viewer.pairs[:0], true
	for _, subject := range v.near {
		for len(old) > 0 && old[0].subject.ID < subject.ID {
			old = old[1:]
		}
		p := pair{subject: subject}
		if len(old) > 0 && old[0].subject == subject {
			p = old[0]
		}
		v.judge.review(viewer, &p)
		viewer.pairs = append(viewer.pairs, p)
	}
}

// Hides implements authority.Veil. One who has come since the last snapshot has been shown to nobody, and has seen nobody.
func (v *veil) Hides(viewer, subject int64) bool {
	if f := v.crowd.byID[viewer]; f != nil {
		if _, shown := slices.BinarySearch(f.shown, subject); shown || f.showAll {
			return false
		}
	}
	if f := v.crowd.byID[subject]; f != nil {
		return viewer != subject
	}
	e := v.w.Entities.Find(subject)
	return viewer != subject && e != nil && canHide(e)
}

// CouldSee implements authority.Veil.
func (v *veil) CouldSee(viewer int64, centre geom.Vec3, radius float64) bool {
	f := v.crowd.byID[viewer]
	if f == nil || v.judge.scenery.Space == nil {
		return false
	}
	return f.showAll && !f.Role().Plays || slices.ContainsFunc(f.mates, func(mate *figure) bool {
		return !mate.Removed() && v.judge.couldSee(mate, centre, radius, &v.ball)
	})
}
