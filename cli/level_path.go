package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func levelPathCommand() *cobra.Command {
	var (
		source  meshFlags
		size    sizeFlags
		request nav.Request
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "path LEVEL --from=X,Y,Z --to=X,Y,Z",
		Short: "Plan a walk through a level",
		Long: `Plan a walk between two points of a .glb, .gltf or .obj level, for a character
of any size. Points are in Gait's world: metres, Y up.

The navmesh is baked once and kept in the user's cache folder, or in GAIT_CACHE.
Of a large level, only the tiles on the way are baked. Doors are as they start.
The status is complete, partial, unreachable or off-mesh. The exit status is 1
unless it is complete, and 2 if a file cannot be read.`,
		Example: `  gait level path castle.glb --from=0,0,0 --to=12,3,-4
  gait level path castle.glb --from=0,0,0 --to=12,3,-4 --navmesh castle-nav.glb --json
  gait level path castle.glb --from=0,0,0 --to=12,3,-4 --links jump,drop --cost moat=banned`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return oneOperand(cmd, args)
			case !cmd.Flags().Changed("from") || !cmd.Flags().Changed("to"):
				return errors.New("give both --from=X,Y,Z and --to=X,Y,Z")
			case request.Budget < 0:
				return fmt.Errorf("--budget is %d, but must be 0 or more", request.Budget)
			case !geom.Finite(request.Reach) || request.Reach < 0:
				return fmt.Errorf("--reach is %g, but must be 0 or more metres", request.Reach)
			}
			return size.check()
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			finder, err := source.open(args[0], size.params(), request)
			if err != nil {
				return err
			}
			path, err := findWhole(finder, request, cmd.Context().Err)
			if err != nil {
				return err
			}
			failure := pathFailure(finder, request, &path)
			report := newPathReport(&path, failure)
			return printReport(cmd, asJSON, report, report.text(), failure)
		},
	}
	var file levelFlags
	file.register(cmd)
	source.register(cmd, &file)
	size.register(cmd)
	flags := cmd.Flags()
	flags.Var((*pointFlag)(&request.From), "from", "where the walk starts")
	flags.Var((*pointFlag)(&request.To), "to", "where the walk ends")
	flags.Float64Var(&request.Reach, "reach", 0, "how many `metres` a point may be from the navmesh (default 3/4 of --height)")
	flags.BoolVar(&request.Closest, "closest", false, "if the end is unreachable or off the navmesh, plan a partial walk to the nearest place that is not")
	flags.IntVar(&request.Budget, "budget", 0, "stop with a partial walk after crossing so many polygon `edges`")
	flags.Var((*linksFlag)(&request.Links), "links", "the kinds of link that it may take: jump, drop, lift, ladder, custom, or all")
	flags.Var((*costsFlag)(&request.Costs), "cost", "what a metre costs in the areas with a name, as in mud=4 or lava=banned; may be repeated")
	flags.BoolVar(&asJSON, "json", false, "print the walk as one JSON object")
	return cmd
}

// sizeFlags are the flags that describe the character.
type sizeFlags struct{ radius, height, stepHeight, degrees float64 }

func (f *sizeFlags) register(cmd *cobra.Command) {
	flags, p := cmd.Flags(), move.DefaultParams()
	flags.Float64Var(&f.radius, "radius", p.Radius, "the character's radius in `metres`")
	flags.Float64Var(&f.height, "height", p.Height, "the character's height in `metres`")
	flags.Float64Var(&f.stepHeight, "step-height", p.StepHeight, "the tallest ledge that it walks onto, in `metres`")
	flags.Float64Var(&f.degrees, "max-slope", math.Round(p.MaxSlope/geom.Radians(1)), "the steepest ground that it walks on, in `degrees`")
}

func (f *sizeFlags) check() error {
	if !(f.degrees >= 0 && f.degrees <= 85) { // Validate would answer in radians
		return fmt.Errorf("--max-slope is %g, but must be from 0 to 85 degrees", f.degrees)
	}
	if err := f.params().Validate(); err != nil {
		return fmt.Errorf("check --radius, --height and --step-height: %w", err)
	}
	return nil
}

func (f *sizeFlags) params() move.Params {
	p := move.DefaultParams()
	p.Radius, p.Height, p.StepHeight, p.MaxSlope = f.radius, f.height, f.stepHeight, geom.Radians(f.degrees)
	// Paths never crouch, and need each step to be walked down as well as up.
	p.CrouchHeight, p.SnapDistance = p.Height, max(p.SnapDistance, min(p.StepHeight+0.05, p.Height))
	return p
}

// pointFlag is a point written as x,y,z.
type pointFlag geom.Vec3

func (p *pointFlag) Type() string { return "x,y,z" }

func (p *pointFlag) String() string {
	if *p == (pointFlag{}) {
		return "" // or the help would show it as a default
	}
	return fmt.Sprintf("%g,%g,%g", p.X, p.Y, p.Z)
}

func (p *pointFlag) Set(text string) error {
	parts := strings.Split(text, ",")
	if len(parts) != 3 {
		return errors.New("must be three numbers, such as 1.5,0,-2")
	}
	for i, axis := range []*float64{&p.X, &p.Y, &p.Z} {
		v, err := strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		if err != nil || !(math.Abs(v) <= level.MaxCoordinate) {
			return fmt.Errorf("%q is not a number of metres within 1,000 km of the origin", parts[i])
		}
		*axis = v
	}
	return nil
}

// pathFailure says why a path is not complete, or returns nil if it is.
func pathFailure(finder *nav.Finder, r nav.Request, path *nav.Path) error {
	switch {
	case path.Status == nav.Complete:
		return nil
	case path.Paused:
		return errors.New("the search ran out of --budget")
	case path.Status != nav.OffMesh:
		return errors.New("no walk joins --from and --to")
	}
	name, point := "--from", r.From
	// A start in mid-air is off the navmesh and still valid, so only a search shows whether the start is at fault.
	var stay nav.Path
	finder.Find(&stay, nav.Request{From: r.From, To: r.From, Reach: r.Reach, Closest: true})
	if stay.Status != nav.OffMesh {
		name, point = "--to", r.To
	}
	nearest, status := finder.Nearest(nav.Request{From: point, Reach: math.Inf(1)})
	if status != nav.Complete {
		return fmt.Errorf("%s is far off the navmesh", name)
	}
	return fmt.Errorf("%s is off the navmesh; the nearest place to stand is %v", name, newLevelPoint(nearest))
}

type pathReport struct {
	OK     bool         `json:"ok"`
	Error  string       `json:"error,omitempty"`
	Status string       `json:"status"`
	Points []levelPoint `json:"points"`
	Length float64      `json:"length"` // on the map
	Links  []linkReport `json:"links,omitempty"`
}

func newPathReport(path *nav.Path, failure error) pathReport {
	r := pathReport{OK: failure == nil, Status: path.Status.String(), Points: convert(path.Points, newLevelPoint), Length: path.Length()}
	r.Links = convert(path.Legs, newLinkReport)
	if failure != nil {
		r.Error = failure.Error()
	}
	return r
}

func (r pathReport) text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "status     %s\n", r.Status)
	if len(r.Points) > 0 {
		fmt.Fprintf(&b, "length     %.2f m\npoints     %d\n", r.Length, len(r.Points))
	}
	links := r.Links
	for i, p := range r.Points {
		fmt.Fprintf(&b, "             %v\n", p)
		if len(links) > 0 && links[0].At == i {
			fmt.Fprintf(&b, "               %v\n", links[0])
			links = links[1:]
		}
	}
	return b.String()
}
