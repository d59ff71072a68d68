package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gaitnet/gait/nav"
)

// linksFlag is kinds of link, written as jump,drop or as all.
type linksFlag nav.LinkKind

func (k *linksFlag) Type() string   { return "kinds" }
func (k *linksFlag) String() string { return nav.LinkKind(*k).String() }

func (k *linksFlag) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		kind := nav.ParseLinkKind(strings.TrimSpace(name))
		if name == "all" {
			kind = nav.AllLinks
		} else if kind == 0 {
			return fmt.Errorf("%q is not all, nor one of %v", name, nav.AllLinks)
		}
		*k |= linksFlag(kind)
	}
	return nil
}

// costsFlag takes the cost of one area each time, written as mud=4 or as lava=banned.
type costsFlag nav.Costs

func (c *costsFlag) Type() string   { return "area=cost" }
func (c *costsFlag) String() string { return "" }

func (c *costsFlag) Set(text string) error {
	area, value, _ := strings.Cut(text, "=")
	cost, err := strconv.ParseFloat(value, 64)
	free := slices.IndexFunc(c[:], func(known nav.Cost) bool { return known.Area == "" || known.Area == area })
	switch {
	case area == "" || value != "banned" && (err != nil || !(cost >= 0.1 && cost <= 1000)):
		return errors.New("must be a name and a cost from 0.1 to 1000, such as mud=4, or else lava=banned")
	case free < 0:
		return fmt.Errorf("at most %d areas can be given a cost", len(c))
	case value == "banned":
		cost = nav.Banned
	}
	c[free] = nav.Cost{Area: area, PerMetre: cost}
	return nil
}

// findWhole finds a path, and goes on from its end for as long as there is more of it.
func findWhole(finder *nav.Finder, r nav.Request, stopped func() error) (path nav.Path, err error) {
	finder.Find(&path, r)
	for path.More && stopped() == nil {
		var next nav.Path
		last := len(path.Points) - 1
		r.From = path.Points[last]
		finder.Find(&next, r)
		if len(next.Points) == 0 {
			return next, nil
		}
		for i := range next.Legs {
			next.Legs[i].At += last
		}
		next.Points, next.Legs = append(path.Points[:last], next.Points...), append(path.Legs, next.Legs...)
		path = next
	}
	return path, stopped()
}

type linkReport struct {
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"`
	// At is the place in the points of its start. Its end is the next.
	At int `json:"at"`
}

func newLinkReport(leg nav.Leg) linkReport { return linkReport{leg.Kind.String(), leg.Name, leg.At} }

func (l linkReport) String() string {
	if l.Name == "" {
		return l.Kind
	}
	return fmt.Sprintf("%s %q", l.Kind, l.Name)
}
