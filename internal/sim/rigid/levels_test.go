package rigid_test

import (
	"testing"

	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/tools/testlevels"
)

func TestBodiesThrownInRealLevelsStayInAndSettle(t *testing.T) {
	t.Parallel()
	testlevels.Each(t, rigid.CheckThrows)
}
