package wasm

import (
	"encoding/hex"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

func TestThePageFetchesChunksAndIsToldOfEachOnceAsItComesAndGoes(t *testing.T) {
	county, flat := testlevels.County(), level.Flat()
	r, err := room.New(room.Config{Game: game, Level: county, Levels: map[string]room.Venue{"flat": {Level: flat}}})
	if err != nil {
		t.Fatal(err)
	}
	b := bridgeFor(game)
	if s, failure := ask[started](b, startRequest(county.Hash().String(), county.Manifest())); failure != "" || !s.Level.Streamed {
		t.Fatal("it did not start on a streamed level:", failure)
	}
	var now time.Duration
	var next []writer
	session := r.Connect(func(packet []byte) { next = append(next, request("receive", now, packet)) })
	drawn, tiles, waited := map[int]bool{}, 0, false
	play := func() {
		for range 60 {
			now += time.Second / 60
			b.call(slices.Concat(next...))
			u, _ := b.update(now) // only the SDK can read a terrain's samples
			next = nil
			for _, packet := range u.News.Outgoing {
				session.Receive(now, packet)
			}
			r.Tick(now)
			if u.Wanted != nil {
				next = append(next, request("setLevel", flat.Bytes()))
			}
			if u.Chunks == nil {
				continue
			}
			waited = waited || u.Chunks.Waiting
			for _, i := range u.Chunks.Went {
				delete(drawn, i)
			}
			for _, c := range u.Chunks.Came {
				if drawn[c.Index] || len(c.Triangles) != len(county.Chunk(c.Index).Triangles()) {
					t.Errorf("chunk %d came again, or with %d triangles", c.Index, len(c.Triangles))
				}
				drawn[c.Index], tiles = true, tiles+len(c.Terrain)
			}
			for _, name := range u.Chunks.Fetch {
				hash, _ := hex.DecodeString(name)
				i := slices.IndexFunc(county.Chunks(), func(c level.Chunk) bool { return c.Hash.String() == name })
				wrong, _ := ask[bool](b, request("setChunk", fetchedChunk{hash, flat.Bytes()}))
				right, _ := ask[bool](b, request("setChunk", fetchedChunk{hash, county.Chunk(i).Bytes()}))
				if wrong || !right {
					t.Errorf("wrong bytes gave %v, and the right ones %v", wrong, right)
				}
			}
		}
	}
	play()
	if len(drawn) < 12 || len(drawn) > 36 || tiles != 4*len(drawn) || !waited || b.client.Waiting() {
		t.Errorf("it has %d chunks with %d tiles; it waited: %v", len(drawn), tiles, waited)
	}
	if err := r.World().ChangeLevel("flat"); err != nil {
		t.Fatal(err)
	}
	play()
	if len(drawn) > 0 {
		t.Errorf("%d chunks have outlasted their level", len(drawn))
	}
}
