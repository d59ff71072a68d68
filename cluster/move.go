package cluster

import (
	"context"
	"errors"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/server"
)

func (l *lease) Offer(ctx context.Context, players int) server.Move {
	f := l.fleet
	to, err := f.choose(ctx, l.room, players, func(n node) bool {
		return n.ID != f.id && (f.config.NewBuild == Move || n.Build == f.build) &&
			!slices.Contains(l.refusedBy, n.Build) && !slices.Contains(l.refusedBy, n.ID)
	})
	if err != nil {
		return nil
	}
	// A room that stopped while JetStream is away would keep its players waiting.
	if _, err := f.ledger.read(ctx, l.record.subject); err != nil {
		return nil
	}
	return func(ctx context.Context, checkpoint []byte) (string, error) {
		if err := l.Leave(ctx, checkpoint); err != nil {
			return "", err
		}
		err := f.openOn(ctx, to, server.Wanted{Name: l.room})
		if err == nil {
			return to.URL, nil
		}
		if !errors.Is(err, errTaken) {
			f.log.Warn("a node did not take a room", "room", l.room, "node", to.URL, "cause", err)
			refuser := to.ID
			if refused, ok := errors.AsType[*gait.Disconnect](err); ok && refused.Reason != gait.Busy {
				refuser = to.Build
			}
			err = f.open(ctx, server.Wanted{Name: l.room}, append(l.refusedBy, refuser)...)
		}
		switch {
		case err == nil:
			return f.config.Advertise, nil
		case errors.Is(err, errTaken): // A player who resumed has had it opened.
			return "", nil
		}
		return "", err
	}
}
