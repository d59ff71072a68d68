package lab

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab/internal/page"
)

// These bound a report's size, however long the run and however many players it has.
const (
	maxWalks, maxPoints  = 64, 90_000
	spansPerRun          = 300
	maxListedCorrections = 2000 // of each cause
	maxCloseUps          = 3    // of corrections
)

// report gathers what the page shows. A nil one gathers nothing.
type report struct {
	lab *Lab
	// step is the seconds in a span.
	step        float64
	spans       []span
	walks       []*walk
	corrections []page.Correction
	// worstCorrections is the largest first.
	worstCorrections []*moment
	worstFrame       *moment
}

// span is one point on the charts: a short stretch of the run.
type span struct {
	error, delay, queue page.Span
	touch               touchSpan
	// up and down are each player's bytes.
	up, down  []int
	corrected bool
}

// walk is one player's paths: true, as that player drew it, and as another did.
type walk struct {
	truth, own, seen trail
	corrections      []geom.Vec3
	// watcher is the player whose screen seen comes from. Another takes over if it stops drawing this player.
	watcher *player
	// screens has the last few seconds as each of the first players drew it, since the worst frame may be on any screen.
	screens []trail
}

type trail struct {
	page.Trail
	cut  uint8
	last float64
}

// moment is a correction or a bad frame that gets a close-up. Its paths are filled in a second later.
type moment struct {
	// viewer is nil for a correction.
	player, viewer *player
	at, size       float64
	caption        string
	marks          []geom.Vec3
	paths          *page.Walk
}

// lostSight is the seconds without a frame after which another player's screen is used.
const lostSight = 0.5

func newReport(l *Lab) *report {
	// A span is a whole number of snapshots, or the bandwidth would seem to pulse.
	hz := float64(l.room.SnapshotHz())
	r := &report{lab: l, step: math.Ceil(max(l.scenario.Seconds/spansPerRun, 0.2)*hz) / hz}
	count := min(len(l.players), maxWalks)
	for range count {
		t := trail{Trail: page.Trail{Budget: min(maxPoints/3/count, 4000)}}
		r.walks = append(r.walks, &walk{truth: t, own: t, seen: t, screens: make([]trail, count)})
	}
	return r
}

// now returns the present span. Past the scenario's end, that is its last.
func (r *report) now() *span { return r.at(r.lab.Now()) }

func (r *report) at(t float64) *span {
	i := int(min(t, r.lab.scenario.Seconds*(1-1e-9))/r.step + 1e-9)
	for len(r.spans) <= i {
		r.spans = append(r.spans, span{up: make([]int, len(r.lab.players)), down: make([]int, len(r.lab.players))})
	}
	return &r.spans[i]
}

func (r *report) walkOf(p *player) *walk {
	if r == nil || p.number >= len(r.walks) {
		return nil
	}
	return r.walks[p.number]
}

func (t *trail) add(now float64, pos geom.Vec3, cut uint8, broken bool) {
	t.Add(page.Point{Pos: pos, Time: now, Cut: broken || cut != t.cut})
	t.cut, t.last = cut, now
}

func (r *report) addTruth(p *player, pos geom.Vec3, cut uint8) {
	if w := r.walkOf(p); w != nil {
		w.truth.add(r.lab.Now(), pos, cut, false)
	}
}

func (r *report) addDrawn(viewer, of *player, c *client.Character) {
	w, now := r.walkOf(of), viewer.lab.Now()
	if w == nil {
		return
	}
	if viewer == of {
		w.own.add(now, c.Pos, c.Cut, false)
		return
	}
	if w.watcher == viewer || w.watcher == nil || now-w.seen.last > lostSight {
		w.seen.add(now, c.Pos, c.Cut, now-w.seen.last > lostSight)
		w.watcher = viewer
	}
	if viewer.number < len(w.screens) {
		screen := &w.screens[viewer.number]
		screen.add(now, c.Pos, c.Cut, now-screen.last > lostSight)
	}
}

func (r *report) addDelay(seconds float64) {
	if r != nil {
		r.now().delay.Add(seconds)
	}
}

func (r *report) addError(f frame, metres float64) {
	if r == nil {
		return
	}
	if f.predicted {
		r.now().touch.predicted.Add(metres)
	} else {
		r.now().error.Add(metres)
	}
	// An error under the wire's precision is not worth a close-up.
	if metres > 0.01 && (r.worstFrame == nil || metres > r.worstFrame.size) {
		caption := fmt.Sprintf("Player %d drew player %d off by %s cm at %.2f s.", f.viewer.number, f.of.number, page.Number(metres*100), r.lab.Now())
		r.worstFrame = &moment{player: f.of, viewer: f.viewer, at: r.lab.Now(), size: metres, caption: caption}
	}
}

func (r *report) addPacket(p *player, way Way, size int) {
	switch {
	case r == nil:
	case way == Up:
		r.now().up[p.number] += size
	default:
		r.now().down[p.number] += size
	}
}

// addCorrection records a correction as it is applied, and returns its index in the list, or -1.
func (r *report) addCorrection(p *player, c client.Correction) (place int) {
	if r == nil {
		return -1
	}
	now, w, place := r.lab.Now(), r.walkOf(p), -1
	listed := r.lab.measures.causes[c.Cause] < maxListedCorrections
	if listed {
		place = len(r.corrections)
		r.corrections = append(r.corrections, page.Correction{Time: now, Error: c.Error, Player: p.number, Tick: int64(c.Tick), Cause: string(c.Cause), Detail: detailOf(c)})
	}
	if isCut(c) {
		return place
	}
	r.now().corrected = true
	own, _ := p.client.Own()
	if listed && w != nil {
		w.corrections = append(w.corrections, own.Pos)
	}
	if c.Error > 0 {
		caption := fmt.Sprintf("Player %d was corrected by %s m at %.2f s (%s).", p.number, page.Number(c.Error), now, c.Cause)
		r.keepIfWorst(&moment{player: p, at: now, size: c.Error, caption: caption, marks: []geom.Vec3{own.Pos}})
	}
	return place
}

func (r *report) explain(place int, c client.Correction) {
	if place >= 0 {
		r.corrections[place].Cause, r.corrections[place].Detail = string(c.Cause), detailOf(c)
	}
}

// keepIfWorst keeps the largest corrections. Those of one player within a second count as one, the largest.
func (r *report) keepIfWorst(m *moment) {
	worst := r.worstCorrections
	switch i := slices.IndexFunc(worst, func(old *moment) bool { return old.player == m.player && m.at < old.at+1 }); {
	case i < 0:
		worst = append(worst, m)
	case m.size > worst[i].size:
		worst[i] = m
	default:
		worst[i].marks = append(worst[i].marks, m.marks...)
	}
	slices.SortStableFunc(worst, func(a, b *moment) int { return cmp.Compare(b.size, a.size) })
	r.worstCorrections = worst[:min(len(worst), maxCloseUps)]
}

// detailOf leaves out the cause and the distance, which have columns of their own.
func detailOf(c client.Correction) string {
	_, detail, _ := strings.Cut(c.String(), ": ")
	return detail
}

// addTick looks at the queues after a tick of the room.
func (r *report) addTick() {
	if r == nil {
		return
	}
	for _, p := range r.lab.players {
		if p.client.Joined() && !p.left && !p.Thin {
			r.now().queue.Add(float64(p.session.Stats().Queued))
		}
	}
	for _, m := range r.moments() {
		if m.paths == nil && r.lab.Now() >= m.at+1 {
			m.paths = r.around(m)
		}
	}
}

func (r *report) moments() []*moment {
	if r.worstFrame == nil {
		return r.worstCorrections
	}
	return append(slices.Clip(r.worstCorrections), r.worstFrame)
}

// around returns the paths from a second before a moment until now. Only the first maxWalks players have any.
func (r *report) around(m *moment) *page.Walk {
	w, from, paths := r.walkOf(m.player), m.at-1, &page.Walk{Player: m.player.number, Corrections: m.marks}
	if w == nil {
		return paths
	}
	paths.True, paths.Own = w.truth.Since(from), w.own.Since(from)
	if m.viewer == nil {
		paths.Seen = w.seen.Since(from)
	} else if m.viewer.number < len(w.screens) {
		paths.Seen = w.screens[m.viewer.number].Since(from)
	}
	return paths
}
