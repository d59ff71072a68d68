//go:build linux

package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// fillStorage takes all of NATS's storage for so long that no lease's record is left, and then gives it back.
func fillStorage(r *rig) (measure, error) {
	conn, err := nats.Connect(r.natsURL())
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	js, _ := jetstream.New(conn)
	if _, err := js.CreateStream(r.ctx, jetstream.StreamConfig{Name: "junk"}); err != nil {
		return nil, err
	}
	if err := errors.Join(r.fill(js), r.keepFull(js, 2*r.lease)); err != nil {
		return nil, err
	}
	unready := r.nodesThatSay("full")
	if err := js.DeleteStream(r.ctx, "junk"); err != nil {
		return nil, err
	}
	freed := time.Now()
	for r.nodesThatSay("ok") < len(r.nodes) && time.Since(freed) < patience {
		if err := r.sleep(frameEvery); err != nil {
			return nil, err
		}
	}
	recovery := time.Since(freed)
	return func(t total, v verdict) []figure {
		return []figure{
			nothingLost(t),
			count("rooms stopped", v.handovers).atMost(0),
			count("players who had to resume", t.resumes).atMost(0),
			count(`nodes whose /readyz said "full"`, unready).atLeast(len(r.nodes)),
			count("players who joined afterwards", len(r.players)-r.bots).atLeast(r.rooms),
			seconds("from space coming free until all were ready", recovery).atMost(10),
			seconds("longest pause", t.pause).atMost(1),
		}
	}, r.addPlayers(r.rooms)
}

// fill writes junk until JetStream refuses it.
func (r *rig) fill(js jetstream.JetStream) error {
	junk := make([]byte, 256<<10)
	for {
		_, err := js.Publish(r.ctx, "junk", junk)
		if _, refused := errors.AsType[*jetstream.APIError](err); refused {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// keepFull takes whatever comes free, as when a record expires.
func (r *rig) keepFull(js jetstream.JetStream, d time.Duration) (err error) {
	for began := time.Now(); err == nil && time.Since(began) < d; {
		err = errors.Join(r.fill(js), r.sleep(commandEvery))
	}
	return err
}

// nodesThatSay counts those whose /readyz has the word.
func (r *rig) nodesThatSay(word string) (n int) {
	for _, node := range r.nodes {
		if strings.Contains(node.readiness(r.ctx), word) {
			n++
		}
	}
	return n
}

// readiness returns what a node's /readyz says, or "" for no answer.
func (p *process) readiness(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, p.url+"/readyz", nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}
