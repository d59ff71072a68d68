package lab

import (
	"fmt"
	"strings"
)

// String returns the map as a table, which names the worst measure wherever the game feels bad.
func (h *HeatMap) String() string {
	var b strings.Builder
	row := func(cells []string) {
		line := ""
		for _, cell := range cells {
			line += fmt.Sprintf("%-13s", cell)
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	columns, rows := h.labels()
	row(append([]string{`loss \ rtt`}, columns...))
	for i, feels := range h.Cells {
		cells := []string{rows[i]}
		for _, f := range feels {
			cells = append(cells, f.word())
		}
		row(cells)
	}
	var limits []string
	for _, m := range h.measures() {
		limits = append(limits, fmt.Sprintf("%s %.4g %s", m.name, m.limit*m.scale, m.unit))
	}
	return b.String() + "limits: " + strings.Join(limits, ", ") + "\n"
}

func (h *HeatMap) labels() (columns, rows []string) {
	for _, rtt := range h.sweep.RTT {
		columns = append(columns, fmt.Sprintf("%.5g ms", rtt*1000))
	}
	for _, loss := range h.sweep.Loss {
		rows = append(rows, fmt.Sprintf("%.4g%%", loss*100))
	}
	return columns, rows
}

func (f Feel) word() string {
	switch {
	case len(f.Problems) > 0:
		return "fails"
	case f.Bad():
		return f.Worst
	}
	return "good"
}
