package lab

import (
	"os"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tomlfile"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// ReadScenario reads a scenario file. An error names the line and the key.
func ReadScenario(path string) (Scenario, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Scenario{}, err
	}
	return parseScenario(path, data)
}

func parseScenario(path string, data []byte) (Scenario, error) {
	var s Scenario
	file, err := tomlfile.Decode(path, data, &s, move.DefaultParams(), room.DefaultReplication(), room.DefaultInputRules())
	if err != nil {
		return Scenario{}, err
	}
	if err = s.check(file.Written); err == nil && s.Move != nil {
		if file.Written("move.max_slope") {
			s.Move.MaxSlope = geom.Radians(s.Move.MaxSlope)
		}
		err = asMoveKey(s.Move.Validate())
	}
	if err != nil {
		return Scenario{}, file.Locate(err)
	}
	s.Level = tomlfile.Beside(path, s.Level)
	return s, nil
}

// asMoveKey rewords an error about a field of move.Params as one about its key.
func asMoveKey(err error) error {
	if err == nil {
		return nil
	}
	field, problem, _ := strings.Cut(strings.TrimPrefix(err.Error(), "move: "), " ")
	return tomlfile.BadKey("move."+tomlfile.SnakeCase(field), "%s", problem)
}
