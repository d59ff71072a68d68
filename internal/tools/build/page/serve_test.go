package page

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
)

// get makes a request with headers, given as names and values.
func get(h http.Handler, path string, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	h.ServeHTTP(response, request)
	return response
}

func TestBrowsersRevalidateThePage(t *testing.T) {
	one, two := Files{"index.html": []byte("one")}.Handler(nil), Files{"index.html": []byte("two")}.Handler(nil)
	tag := get(one, "/").Header().Get("ETag")
	if same, edited := get(one, "/", "If-None-Match", tag).Code, get(two, "/", "If-None-Match", tag).Code; same != http.StatusNotModified || edited != http.StatusOK {
		t.Errorf("got %d for the same page and %d for an edited one", same, edited)
	}
}

func TestAnyFileNameIsServedAndOtherPathsArePassedOn(t *testing.T) {
	h := Files{"a b/{c}.png": []byte("picture"), "help/index.html": []byte("help")}.Handler(http.NotFoundHandler())
	for path, want := range map[string]string{"/a%20b/%7Bc%7D.png": "picture", "/help/": "help", "/a%20b/": "404 page not found\n"} {
		if got := get(h, path).Body.String(); got != want {
			t.Errorf("%s gave %q, want %q", path, got, want)
		}
	}
}

// body returns what a browser makes of a response.
func body(t *testing.T, response *httptest.ResponseRecorder) []byte {
	t.Helper()
	var r io.Reader = bytes.NewReader(response.Body.Bytes())
	var err error
	switch response.Header().Get("Content-Encoding") {
	case "br":
		r = brotli.NewReader(r)
	case "gzip":
		if r, err = gzip.NewReader(r); err != nil {
			t.Fatal(err)
		}
	}
	content, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// What Chromium and Firefox offer over HTTPS, and over plain HTTP to another machine.
const secureOffer, plainOffer = "gzip, deflate, br, zstd", "gzip, deflate"

func TestAFileIsCompressedAsTheBrowserAsksAndIfItShrinks(t *testing.T) {
	wasm := bytes.Repeat([]byte("wasm"), 1000)
	h := Files{"game.wasm": wasm, "tiny.txt": []byte("x")}.Handler(nil)
	tags := map[string]bool{}
	for offer, want := range map[string]string{secureOffer: "br", plainOffer: "gzip", "br;q=0, gzip;q=0.5": "gzip", "gzip; q=0": "", "": ""} {
		response := get(h, "/game.wasm", "Accept-Encoding", offer)
		header := response.Header()
		if !bytes.Equal(body(t, response), wasm) || header.Get("Content-Encoding") != want || header.Get("Content-Type") != "application/wasm" || header.Get("Vary") == "" {
			t.Errorf("offering %q gave %v", offer, header)
		}
		tags[header.Get("ETag")] = true
	}
	if len(tags) != 3 {
		t.Errorf("three encodings have the ETags %v", tags)
	}
	for _, plain := range []*httptest.ResponseRecorder{
		get(h, "/game.wasm", "Accept-Encoding", secureOffer, "Range", "bytes=4-"), get(h, "/tiny.txt", "Accept-Encoding", secureOffer),
	} {
		if got := plain.Header(); got.Get("Content-Encoding") != "" {
			t.Errorf("got %v", got)
		}
	}
}

func TestTheSameFileIsPrecompressedOnce(t *testing.T) {
	t.Setenv("GAIT_CACHE", t.TempDir())
	for i, step := range []struct {
		word, quality string
		compressions  int
	}{{"first", "", 1}, {"first", "", 0}, {"second", "", 1}, {"second", "1", 1}} {
		t.Setenv("GAIT_BROTLI", step.quality)
		files, compressions := Files{"game.wasm": bytes.Repeat([]byte(step.word), 1000)}, 0
		err := files.Precompress(func(string) func(error) { return func(error) { compressions++ } })
		response := get(files.Handler(nil), "/game.wasm", "Accept-Encoding", secureOffer)
		if err != nil || compressions != step.compressions || !bytes.Equal(response.Body.Bytes(), files["game.wasm.br"]) || !bytes.Equal(body(t, response), files["game.wasm"]) {
			t.Errorf("step %d compressed %d times, served %d bytes, and gave %v", i, compressions, response.Body.Len(), err)
		}
	}
	t.Setenv("GAIT_BROTLI", "12")
	if err := (Files{}).Precompress(nil); err == nil || !strings.Contains(err.Error(), "GAIT_BROTLI") {
		t.Errorf("got %v for a quality that brotli lacks", err)
	}
}

// It uses the user's cache, so it compresses only when a client has changed.
func TestAGamesClientIsASmallDownload(t *testing.T) {
	t.Setenv("GAIT_BROTLI", "")
	t.Run("with physics", func(t *testing.T) { checkDownload(t, "courtyard", 1_200_000, true) })
	t.Run("with vehicles", func(t *testing.T) { checkDownload(t, "pitch", 1_200_000, true) })
	t.Run("without", func(t *testing.T) { checkDownload(t, "arena", 1_050_000, false) })
}

func checkDownload(t *testing.T, example string, limit int, physics bool) {
	files, err := BuildClient(t.Context(), Options{Client: "github.com/gaitnet/gait/examples/" + example + "/wasm"})
	if err == nil {
		err = files.Precompress(nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	h := files.Handler(nil)
	download := func(name, offer string) int {
		response := get(h, "/"+name, "Accept-Encoding", offer)
		if !bytes.Equal(body(t, response), files[name]) {
			t.Errorf("%s does not arrive as it was built", name)
		}
		t.Logf("%s: %d bytes, and %d as %s", name, len(files[name]), response.Body.Len(), response.Header().Get("Content-Encoding"))
		return response.Body.Len()
	}
	if size := download("game.wasm", secureOffer) + download("wasm_exec.js", secureOffer); size > limit {
		t.Errorf("a browser downloads %d bytes, want at most %d", size, limit)
	}
	// A binary has the names of its functions.
	if simulation := []byte("authority.(*World)"); bytes.Contains(files["game.wasm"], simulation) || !bytes.Contains(files["offline.wasm"], simulation) {
		t.Error("the room's simulation is linked into the online client")
	}
	for _, name := range []string{"game.wasm", "offline.wasm"} {
		for _, solver := range []string{"internal/sim/rigid.", "internal/mechanics/bodies."} {
			if linked := bytes.Contains(files[name], []byte(solver)); linked != physics {
				t.Errorf("that %s links %s is %v", name, solver, linked)
			}
		}
	}
	if online, offline := download("game.wasm", plainOffer), download("offline.wasm", plainOffer); online >= offline {
		t.Errorf("the client is %d bytes gzipped, want less than the %d with the room", online, offline)
	}
}
