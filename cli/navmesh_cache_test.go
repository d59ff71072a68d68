package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait/nav"
)

func TestTheMeshCacheKeepsWhatWasUsedLastWithinItsLimit(t *testing.T) {
	t.Parallel()
	c := &meshCache{dir: t.TempDir(), limit: 32 * 4096, failed: func(err error) { t.Error(err) }}
	other := filepath.Join(c.dir, "notes.txt")
	if err := os.WriteFile(other, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for i := range byte(100) {
		c.Save(nav.Key{i}, []byte{i})
		then := time.Now().Add(time.Duration(i)*time.Second - time.Hour)
		if err := os.Chtimes(filepath.Join(c.dir, nav.Key{i}.String()), then, then); err != nil {
			t.Fatal(err)
		}
		c.Load(nav.Key{})
		if files, _ := os.ReadDir(c.dir); len(files) > 33 {
			t.Fatalf("the folder has %d files", len(files))
		}
	}
	if _, err := os.Stat(other); err != nil || c.Load(nav.Key{}) == nil || c.Load(nav.Key{99}) == nil || c.Load(nav.Key{1}) != nil {
		t.Errorf("it kept the wrong files: %v", err)
	}
}

func TestLevelPathShowsTheLinksThatItIsAllowed(t *testing.T) {
	t.Setenv("GAIT_CACHE", t.TempDir())
	file := writeOBJ(t, walledOBJ)
	down := []string{"level", "path", file, "--from=6,3,0", "--to=6,0,6"}
	if r := runCommandLine(t, down...); r.status != 1 {
		t.Errorf("with no links: %+v", r)
	}
	if r := runCommandLine(t, append(down, "--links=jump,drop")...); r.status != 0 || !strings.Contains(r.stdout, ")\n               drop\n") {
		t.Errorf("with drops: %+v", r)
	}
	var got struct{ Links []linkReport }
	runCommandLine(t, append(down, "--links=all", "--cost=mud=banned", "--json")...).decode(t, &got)
	if len(got.Links) != 1 || got.Links[0] != (linkReport{Kind: "drop", At: 1}) {
		t.Errorf("the links are %v", got.Links)
	}
	for _, bad := range []string{"--links=rope", "--cost=mud", "--cost=mud=0", "--cost==2", "--cost=mud=NaN"} {
		if r := runCommandLine(t, append(down, bad)...); r.status != 2 {
			t.Errorf("%s: %+v", bad, r)
		}
	}
}
