package web

import (
	"strings"
	"testing"
)

func TestAGamesOwnPageIsBuiltAgainstTheSDKAndAgainWhenItChanges(t *testing.T) {
	c := newCheckout(t)
	c.write("web/tsconfig.json", `{"compilerOptions": {"paths": {"gait": ["./sdk/index.ts"]}}}`)
	c.write("web/sdk/index.ts", `export const sdk = "from the SDK";`)
	c.write("site/index.html", "<p>own</p>")
	c.write("site/style.css", "")
	build := func() (Page, error) {
		cached, err := openCache(c.cache, nil)
		if err != nil {
			t.Fatal(err)
		}
		dir, err := buildPage(t.Context(), cached, c.source+"/web", c.source, "site")
		if err != nil {
			return nil, err
		}
		return readPage(dir)
	}
	if _, err := build(); err == nil || !strings.Contains(err.Error(), "lacks main.ts") {
		t.Errorf("got %v, want the missing file's name", err)
	}
	for _, edition := range []string{"early", "later"} {
		c.write("site/main.ts", `import { sdk } from "gait"; console.log(sdk, "`+edition+`");`)
		page, err := build()
		if script := string(page["main.js"]); err != nil || !strings.Contains(script, "from the SDK") || !strings.Contains(script, edition) {
			t.Errorf("got %q and %v", script, err)
		}
	}
}
