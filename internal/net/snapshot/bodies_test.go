package snapshot

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait/internal/sim/schema"
)

func TestAPackedBodyUnpacksToTheSameRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var packed packedBody
	for words := range 200 {
		row, got := make(schema.Row, words), slices.Repeat(schema.Row{7}, words)
		for i := range row {
			if random.IntN(3) < words%4 {
				row[i] = int64(random.Uint64())
			}
		}
		packed.pack(row)
		if !slices.Equal(packed.unpack(got), row) {
			t.Fatalf("got %v, want %v", got, row)
		}
	}
}
