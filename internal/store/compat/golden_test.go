package compat_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
)

var generate = flag.String("generate", "", "write this missing `folder` of testdata, such as v2")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// golden is one version's folder.
type golden struct {
	t   *testing.T
	dir string
}

func eachVersion(t *testing.T, test func(*testing.T, golden)) {
	dirs, _ := filepath.Glob("testdata/v*")
	if *generate != "" {
		t.Skip("a folder is being written")
	} else if len(dirs) == 0 {
		t.Fatal("there are no golden files")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, golden{t, dir}) })
	}
}

func (g golden) read(name string) []byte {
	g.t.Helper()
	data, err := os.ReadFile(filepath.Join(g.dir, name))
	must(g.t, err)
	return data
}

func (g golden) write(name string, data []byte) {
	must(g.t, os.WriteFile(filepath.Join(g.dir, name), data, 0o644))
}

func (g golden) venue() (v room.Venue) {
	var err error
	v.Level, err = level.Decode(g.read("yard.level"))
	must(g.t, err)
	v.Mesh, err = nav.Decode(g.read("yard.navmesh"))
	must(g.t, err)
	return v
}

func (g golden) checkpoint() []byte {
	store, err := server.NewDirStore(g.copyOfStore())
	must(g.t, err)
	data, err := store.Load(g.t.Context(), roomName)
	must(g.t, err)
	return data
}

func (g golden) copyOfStore() string {
	dir := g.t.TempDir()
	must(g.t, os.CopyFS(dir, os.DirFS(filepath.Join(g.dir, "store"))))
	return dir
}

func TestGenerate(t *testing.T) {
	if *generate == "" {
		t.Skip("it runs only with -generate")
	}
	g := golden{t, filepath.Join("testdata", *generate)}
	if err := os.Mkdir(g.dir, 0o755); err != nil {
		t.Fatalf("a version's files are written once: %v", err)
	}
	baked, err := level.Bake(yard())
	must(t, err)
	mesh, err := nav.Bake(t.Context(), baked, params(), nil)
	must(t, err)
	g.write("yard.level", baked.Bytes())
	g.write("yard.navmesh", mesh.Bytes())
	g.writeMatch()
	g.writeTour()
	g.writeBodies()
	shown := tellFootage(g)
	g.write("footage.txt", shown.bytes())
	for name, tell := range stories {
		told := tell(g)
		g.write(name+".txt", told.bytes())
	}
}

// writeMatch plays with both ends, and keeps all that they leave behind.
func (g golden) writeMatch() {
	m := &match{t: g.t, game: newGame()}
	r, err := room.New(m.game.config(g.venue()))
	must(g.t, err)
	var recording bytes.Buffer
	recorder := replay.Record(r, &recording, replay.Options{Wait: true})
	m.seat(r)
	m.addClients(g.venue())
	m.listen()
	m.play(checkpointAt)

	store, err := server.NewDirStore(filepath.Join(g.dir, "store"))
	must(g.t, err)
	must(g.t, store.Save(g.t.Context(), roomName, r.Checkpoint()))
	var saved story
	saved.addRoom(m.game, r)

	m.play(frames + latency)
	recorder.Stop()
	must(g.t, recorder.Wait())
	g.write("room.txt", m.truth.bytes())
	g.write("clients.txt", m.seen.bytes())
	g.write("saved.txt", saved.bytes())
	g.write("match.gaitplay", recording.Bytes())
	g.write("match.hash", []byte(r.StateHash()))
	g.write("token.jwt", g.signToken())
}
