package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
)

// permissions returns the subjects to which a node must be allowed to publish and subscribe.
func (f *membership) permissions() (publish, subscribe []string) {
	own, stream := f.subject(">"), "GAIT_"+f.config.Name
	publish = []string{own, "_INBOX.>", "$JS.API.INFO"}
	for _, verb := range []string{"INFO", "CREATE", "UPDATE", "PURGE", "MSG.GET"} {
		publish = append(publish, "$JS.API.STREAM."+verb+"."+stream)
	}
	return publish, []string{own, "_INBOX.>"}
}

func (f *membership) explainDenial(denial error) error {
	publish, subscribe := f.permissions()
	return fmt.Errorf("%w: the NATS user needs permission to publish to %s, and to subscribe to %s",
		denial, strings.Join(publish, " "), strings.Join(subscribe, " "))
}

// tryPermissions uses each subject that opening the stream has not, so that none is first denied in a deploy.
func (f *membership) tryPermissions(ctx context.Context) error {
	for _, subject := range []string{f.subject("nodes"), f.subject("offer", f.id), f.subject("open", f.id)} {
		if err := f.echo(ctx, subject); err != nil {
			return err
		}
	}
	// No record has this subject.
	if err := f.ledger.purge(ctx, f.ledger.subject(kindProbe, "purge"), 2); err != nil {
		return err
	}
	if err := f.ledger.probe(ctx); !errors.Is(err, errFull) {
		return err
	}
	return nil
}

// echo answers a request of its own. Other nodes ignore it, as it is empty.
func (f *membership) echo(ctx context.Context, subject string) error {
	sub, err := f.conn.Subscribe(subject, func(m *nats.Msg) { _ = m.Respond(nil) }) // An announcement takes no reply.
	if err != nil {
		return err
	}
	defer func() { _ = sub.Unsubscribe() }()
	return f.ledger.retry(ctx, attemptWait, func(ctx context.Context) error {
		_, err := f.conn.RequestWithContext(ctx, subject, nil)
		return err
	})
}
