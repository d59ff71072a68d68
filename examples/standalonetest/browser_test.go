package standalonetest

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func findBrowser(t *testing.T) string {
	t.Helper()
	for _, name := range []string{os.Getenv("GAIT_BROWSER"), "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing(t, "no Chromium on the PATH: install one, or set GAIT_BROWSER to its path")
	return ""
}

type page struct {
	t   *testing.T
	ctx context.Context
}

func open(t *testing.T, browser, url string) page {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	ctx, closeAllocator := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(browser), chromedp.WindowSize(400, 300),
		chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root without it.
	)...)
	t.Cleanup(closeAllocator)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	t.Cleanup(closeBrowser)
	if err := chromedp.Do(ctx, chromedp.Navigate(url+"/?quality=0")); err != nil {
		t.Fatal("open the page:", err)
	}
	p := page{t, ctx}
	p.await(`document.querySelector("#notice").hidden || !document.querySelector("#rejoin").hidden`)
	p.want(`document.querySelector("#notice").hidden ? "joined" : document.querySelector("#notice").innerText`, "joined")
	return p
}

func (p page) eval(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return text
}

func (p page) want(expression, want string) {
	p.t.Helper()
	if got := p.eval(expression); got != want {
		p.t.Fatalf("%s is %q, want %q", expression, got, want)
	}
}

func (p page) await(condition string) {
	p.t.Helper()
	for p.eval(condition) != "true" {
		time.Sleep(20 * time.Millisecond)
	}
}

// send returns "accepted", or why the command was refused.
func (p page) send(command string) string {
	p.t.Helper()
	p.eval(`(globalThis.result = undefined, player.send("` + command + `").then((r) => { result = r; }))`)
	p.await("result !== undefined")
	return p.eval(`result.reason ?? result.status`)
}

func TestABrowserPlaysTheGameAndHearsANativeClient(t *testing.T) {
	browser := findBrowser(t)
	g := play(t)
	p := open(t, browser, g.url)
	p.eval(`(globalThis.player = playground.connection, globalThis.ringers = [], globalThis.causes = [],
		player.listen("rung", (peal) => ringers.push(peal.by)), player.on("correction", (c) => causes.push(c.cause)))`)
	p.want("player.game", "bell")
	if got := p.send("ring"); got != "too far" {
		t.Fatalf("ringing from the spawn gives %q", got)
	}

	// On a busy machine a boost can miss its window, and is then taken back.
	boost := "late"
	for boost == "late" {
		boost = p.send("boost")
	}
	if boost != "accepted" {
		t.Fatalf("boosting gives %q", boost)
	}
	p.await("playground.frame.own.latest.position.z > -0.5")
	p.want(`player.get("boosts").left`, "2")
	if got := p.send("ring"); got != "accepted" {
		t.Fatalf("ringing at the bell gives %q", got)
	}
	p.await(`player.get("boosts").left == 3`)

	native := g.ring(t)
	p.await("ringers.length >= 2")
	p.want("ringers", p.eval("player.self")+","+native)
	p.want(`causes.includes("diverged")`, "false")
}
