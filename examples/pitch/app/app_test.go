package app_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/examples/pitch/app"
)

func TestThePagesTypesAreUpToDate(t *testing.T) {
	committed := app.App().Page + "/types.ts"
	var want strings.Builder
	status := cli.Run(t.Context(), []string{"gait", "types"}, &want, t.Output(), app.App())
	if got, err := os.ReadFile("../../../" + committed); status != 0 || err != nil || string(got) != want.String() {
		t.Errorf("stale or missing: run go run ./cmd/gait types --game pitch --out %s", committed)
	}
}
