//go:build linux

package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gaitnet/gait/bench/internal/workload"
)

var colours = map[workload.Server]string{
	workload.Colyseus: "#d55e00", workload.GaitWS: "#0072b2", workload.GaitUDP: "#009e73",
	workload.BareWS: "#999999", workload.BareUDP: "#999999",
}

// The plot's areas, in pixels.
const (
	top, bottom           = 40, 220
	barsLeft, barsWidth   = 140, 160
	linesLeft, linesWidth = 410, 320
)

type svg struct{ strings.Builder }

func (s *svg) add(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

func (s *svg) text(x, y int, anchor, words string) {
	s.add(`<text x="%d" y="%d" text-anchor="%s">%s</text>`, x, y, anchor, words)
}

// SVG plots the server's CPU: in the largest crowd, and against players in the field.
func (rs Runs) SVG() string {
	var s svg
	s.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 270" width="760" font-family="sans-serif" font-size="12" fill="#222">`)
	s.add(`<rect width="760" height="270" fill="#fff"/>`)
	if crowd := rs.in(workload.Crowd).measured(); len(crowd) > 0 {
		s.bars(crowd.with(slices.Max(crowd.sizes())))
	}
	if field := rs.in(workload.Field).measured(); len(field) > 0 {
		s.lines(field)
	}
	s.add(`</svg>`)
	return s.String()
}

func (s *svg) bars(crowd Runs) {
	s.text(barsLeft+30, 20, "middle", "Share of a core, "+crowd.title())
	most, y := slices.Max(crowd.sample(Run.CPU)), top
	for _, server := range servers {
		cpu := crowd.on(server).sample(Run.CPU)
		if len(cpu) == 0 {
			continue
		}
		width := int(cpu.median() / most * barsWidth)
		s.text(barsLeft-8, y+16, "end", titles[server])
		s.add(`<rect x="%d" y="%d" width="%d" height="24" fill="%s"/>`, barsLeft, y, width, colours[server])
		s.text(barsLeft+width+6, y+16, "start", cpu.middle(3))
		y += 38
	}
}

func (s *svg) lines(field Runs) {
	step := (slices.Max(field.sizes()) + 499) / 500 * 100
	x := func(players int) int { return linesLeft + players*linesWidth/(5*step) }
	y := func(cpu float64) int { return bottom - int(cpu*(bottom-top)) }
	s.text(linesLeft+linesWidth/2, 20, "middle", "Share of a core, by players in the field (hollow: 20 Hz not held)")
	for i := range 6 {
		share := float64(i) / 5
		s.add(`<path d="M%d %dh%d" stroke="#ddd"/>`, linesLeft, y(share), linesWidth)
		s.text(linesLeft-8, y(share)+4, "end", fmt.Sprint(share))
		s.text(x(i*step), bottom+16, "middle", fmt.Sprint(i*step))
	}
	for i, server := range workload.Games {
		runs, colour := field.on(server), colours[server]
		var points []string
		for _, size := range runs.sizes() {
			points = append(points, fmt.Sprintf("%d,%d", x(size), y(runs.with(size).sample(Run.CPU).median())))
		}
		s.add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, strings.Join(points, " "), colour)
		for _, r := range runs {
			fill := "#fff"
			if r.Held() {
				fill = colour
			}
			s.add(`<circle cx="%d" cy="%d" r="3.5" fill="%s" stroke="%s"/>`, x(r.Spec.Players), y(r.CPU()), fill, colour)
		}
		s.add(`<text x="%d" y="%d" fill="%s">%s</text>`, linesLeft+115*i, bottom+38, colour, titles[server])
	}
}
