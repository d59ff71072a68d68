package navmesh

import (
	"context"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// baker bakes the tiles that questions have lacked, off the tick. It asks each question again with a finder that
// may bake. A room has one such job at a time, so it takes one processor at most, however much has changed.
type baker struct {
	run    func(job func(context.Context) (finish func()))
	finder *nav.Finder // the job's
	// queue has the orders in turn, and waiting the same by their key.
	queue   []orderKey
	waiting map[orderKey]*order
	busy    bool
	// favoured has every other turn until it is done. If all took equal turns, then those
	// of a long queue could push each other's tiles out of the cache, and none would ever finish.
	favoured *order
	launches int
}

const (
	// bakesInTurn is the tiles that a job bakes before it lets the room use them, and other orders have a turn.
	bakesInTurn = 4
	// quickTurns is enough for the tiles under a new wall. An order that has had fewer goes ahead of longer ones.
	quickTurns = 3
	// mostOrders bounds the queue. An order that does not fit is made again by the next question that lacks the tiles.
	mostOrders = 1024
)

// order is a question to be asked off the tick.
type order struct {
	kind kind
	nav.Request
	// params is what Request.Params pointed to, which the room may change.
	params move.Params
	entity int64
	radius float64
	box    geom.Box
	// version is that of the map which its tiles must be as new as.
	version uint64
	turns   int
}

// orderKey is the same for the orders of one entity, or else for those that are alike and close together.
type orderKey struct {
	entity int64
	kind   kind
	at     [2]uint64
}

func (o *order) key() orderKey {
	const cell = 4 // metres
	if o.entity != 0 {
		return orderKey{entity: o.entity}
	}
	at := o.From.Add(o.box.Center())
	return orderKey{kind: o.kind, at: [2]uint64{math.Float64bits(math.Floor(at.X / cell)), math.Float64bits(math.Floor(at.Z / cell))}}
}

// holds reports whether the same search is still in the queue. A new goal takes the old one's place there.
func (b *baker) holds(o *order) bool {
	queued := b.waiting[o.key()]
	return queued != nil && queued.To == o.To
}

func (b *baker) add(o order) {
	key := o.key()
	if o.Params != nil {
		o.params, o.Params = *o.Params, &o.params
	}
	if b.waiting == nil {
		b.waiting = map[orderKey]*order{}
	}
	if b.waiting[key] == nil {
		if len(b.queue) == mostOrders {
			return
		}
		b.queue = append(b.queue, key)
	}
	b.waiting[key] = &o
	b.launch()
}

func (b *baker) launch() {
	if b.busy || len(b.queue) == 0 {
		return
	}
	b.busy = true
	b.launches++
	// Every fourth job puts the long ones first, so that a stream of new orders cannot hold them up for ever.
	rank := func(key orderKey) int {
		if (b.waiting[key].turns < quickTurns) == (b.launches%4 != 0) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(b.queue, func(x, y orderKey) int { return rank(x) - rank(y) })
	orders := make([]*order, len(b.queue))
	for i, key := range b.queue {
		orders[i] = b.waiting[key]
	}
	b.run(func(ctx context.Context) func() {
		done, tried := b.work(orders)
		stopped := ctx.Err() != nil // a server ends the context as soon as the job returns
		return func() {
			b.finish(orders[:tried], done)
			if !stopped {
				b.launch()
			}
		}
	})
}

// work takes orders until its turn is over. Of those that it tried, only the last can be not done.
func (b *baker) work(orders []*order) (done, tried int) {
	var r result
	for baked := 0; baked < bakesInTurn && tried < len(orders) && done == tried; tried++ {
		b.finder.Limit(bakesInTurn, orders[tried].version)
		if r.get(b.finder, orders[tried], 0) != nav.Waiting {
			done++
		}
		baked += b.finder.Baked()
	}
	return done, tried
}

// finish drops the orders that are done, and puts the other that was tried back in the queue.
func (b *baker) finish(tried []*order, done int) {
	b.busy, b.queue = false, slices.Delete(b.queue, 0, len(tried))
	for i, o := range tried {
		o.turns++
		if b.favoured == nil || !b.holds(b.favoured) {
			b.favoured = o
		}
		switch key := o.key(); {
		case i < done && b.waiting[key] == o:
			delete(b.waiting, key)
		case i >= done && key == b.favoured.key():
			b.queue = slices.Insert(b.queue, min(1, len(b.queue)), key)
		default:
			b.queue = append(b.queue, key)
		}
	}
}
