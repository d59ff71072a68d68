//go:build linux

package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gaitnet/gait/bench/internal/workload"
)

const (
	capacityPart = "capacity"
	mostPlayers  = 10000
)

type options struct {
	parts        []string
	servers      []workload.Server
	crowd, field []int
	most         int
	watchers     int
	repeats      int
	searchTime   time.Duration
	rig          rig

	out, profiles string
	noDocs        bool
	earlier       []string
}

func parseOptions(args []string) (o options, err error) {
	flags := flag.NewFlagSet("go run ./bench [flags] [earlier results to merge]", flag.ContinueOnError)
	parts := flags.String("parts", "crowd,weave,field,capacity", "what to measure, or none")
	servers := flags.String("servers", "colyseus,gait-ws,gait-udp,bare-ws,bare-udp", "the servers; a bare loop needs Gait's on the same transport")
	crowd := flags.String("crowd", "250", "the sizes of crowd and weave")
	field := flags.String("field", "500", "the sizes of field; the search for capacity starts at the first")
	flags.IntVar(&o.most, "most", 6000, "the most players that the search may try")
	flags.IntVar(&o.watchers, "watchers", 8, "how many of the players are full clients")
	flags.IntVar(&o.repeats, "repeats", 3, "the runs of each server and size")
	flags.DurationVar(&o.searchTime, "search", 4*time.Minute, "the time after which the search starts no more runs")
	seconds := flags.Float64("seconds", 4, "the measured time of a run")
	flags.DurationVar(&o.rig.warmUp, "warm-up", time.Second, "the walk before that; Colyseus gets three times as long")
	flags.StringVar(&o.rig.serverCPU, "server-cpu", "0", "the server's core")
	flags.StringVar(&o.rig.botsCPU, "bots-cpu", "1", "the bots' core")
	flags.StringVar(&o.rig.node, "node", "", "the path of Node "+leastNode+" or newer")
	flags.StringVar(&o.out, "out", "", "the file for raw results (default: a new one in the user's cache)")
	flags.StringVar(&o.profiles, "profile", "", "a folder for CPU profiles of Gait's server; implies -no-docs")
	flags.BoolVar(&o.noDocs, "no-docs", false, "leave docs/ as it is")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.earlier, o.rig.length = flags.Args(), time.Duration(*seconds*float64(time.Second))

	var errs [4]error
	if *parts != "none" {
		o.parts, errs[0] = choose(*parts, workload.Crowd.Name, workload.Weave.Name, workload.Field.Name, capacityPart)
	}
	o.servers, errs[1] = choose(*servers, workload.Colyseus, workload.GaitWS, workload.GaitUDP, workload.BareWS, workload.BareUDP)
	o.crowd, errs[2] = sizes(*crowd, o.watchers)
	o.field, errs[3] = sizes(*field, o.watchers)
	return o, errors.Join(append(errs[:], o.check())...)
}

func (o options) check() error {
	switch {
	case o.rig.length < time.Second || o.rig.length > time.Minute:
		return errors.New("-seconds must be from 1 to 60")
	case o.rig.warmUp < time.Second || o.rig.warmUp > time.Minute:
		return errors.New("-warm-up must be from 1s to 1m")
	case o.repeats < 1 || o.repeats > 100:
		return errors.New("-repeats must be from 1 to 100")
	case o.watchers < 1:
		return errors.New("-watchers must be 1 or more")
	case o.most <= o.watchers || o.most > mostPlayers:
		return fmt.Errorf("-most must be above -watchers, and at most %d", mostPlayers)
	case slices.Contains(o.earlier, o.out):
		return errors.New("-out would overwrite results that are to be merged")
	}
	return nil
}

func choose[T ~string](list string, known ...T) (chosen []T, err error) {
	for word := range strings.SplitSeq(list, ",") {
		if !slices.Contains(known, T(word)) {
			return nil, fmt.Errorf("%q is not one of %q", word, known)
		}
		chosen = append(chosen, T(word))
	}
	return chosen, nil
}

func sizes(list string, watchers int) (sizes []int, err error) {
	for word := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(word)
		if err != nil || n <= watchers || n > mostPlayers {
			return nil, fmt.Errorf("the size %q must be above -watchers, and at most %d", word, mostPlayers)
		}
		sizes = append(sizes, n)
	}
	return sizes, nil
}
