package browsertest

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gaitnet/gait/cli"
)

// browser is one that a game can be played in. Only Chromium's tabs have do, and what is built on it.
type browser string

const (
	inChromium browser = "chromium"
	inFirefox  browser = "firefox"
)

func inEachBrowser(t *testing.T, test func(*testing.T, browser)) {
	for _, b := range []browser{inChromium, inFirefox} {
		t.Run(string(b), func(t *testing.T) { test(t, b) })
	}
}

// play runs gait play for a game, and starts the browser.
func (b browser) play(t *testing.T, app cli.App, flags ...string) *session {
	t.Helper()
	s := &session{t: t}
	if b == inFirefox {
		s.firefox = startFirefox(t)
	} else {
		s.browser = startBrowser(t)
	}
	s.url, s.stopServer = start(t, app, "Play at ", append([]string{"play"}, flags...))
	return s
}

// shots is a folder for pictures of the pages, if anyone wants to look at them.
var shots = os.Getenv("GAIT_SCREENSHOTS")

// screenshot returns what the page shows, and saves it in shots.
func (p *tab) screenshot(name string) image.Image {
	p.t.Helper()
	var file []byte
	var err error
	if p.window != nil {
		file = p.window.screenshot()
	} else {
		file, err = chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	}
	if shots != "" && err == nil {
		err = os.WriteFile(filepath.Join(shots, strings.ReplaceAll(p.t.Name(), "/", "-")+"-"+name+".png"), file, 0o600)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		p.t.Fatal(err)
	}
	return picture
}
