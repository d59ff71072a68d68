// Package page draws the lab's report: one HTML file, with no scripts, that fetches nothing.
package page

import (
	"embed"
	"html/template"
	"io"
	"strconv"
)

// Page is all that a report shows. Any text in it may come from a game or a file.
type Page struct {
	Title, Subtitle string
	Problems        []string
	Figures         []Figure
	Expectations    []Expectation

	Map Map
	// MapNote says what the map leaves out.
	MapNote  string
	CloseUps []CloseUp
	Charts   []Chart
	Bytes    []Bar

	// Sizes is the corrections by their size.
	Sizes       []Bar
	Causes      []Cause
	Corrections []Correction
	// Unlisted counts those past the end of the list.
	Unlisted int

	Sweep *Sweep
}

// Figure is a headline number.
type Figure struct{ Name, Value, Unit, Note string }

// Expectation is a limit, and what the run had.
type Expectation struct {
	Key, Limit, Got string
	Met             bool
}

// CloseUp is a small map of one moment.
type CloseUp struct {
	Caption string
	Map
}

// Bar is a part of a whole.
type Bar struct {
	Name, Value string
	// Percent is of the whole.
	Percent float64
	// Overhead is set for bytes that belong to no trait.
	Overhead bool
}

// Cause counts the corrections that had one cause.
type Cause struct {
	Name  string
	Count int
}

// Correction is a row of the table of corrections.
type Correction struct {
	Time, Error   float64
	Player        int
	Tick          int64
	Cause, Detail string
}

// Sweep is heat maps with the same axes. The first combines all the measures.
type Sweep struct {
	Columns, Rows []string
	Maps          []HeatMap
}

// HeatMap is a cell for each row and column of a sweep.
type HeatMap struct {
	Title, Note string
	Cells       [][]Cell
}

// Cell is the result on one link. Strain is a measure divided by its limit.
type Cell struct {
	Text, Hint string
	Strain     float64
}

// Heat is from 0 to 2 within the limit, and from 3 to 5 past it.
func (c Cell) Heat() (heat int) {
	for _, step := range [...]float64{0.5, 0.8, 1, 1.5, 3} {
		if c.Strain > step {
			heat++
		}
	}
	return heat
}

//go:embed page.html style.css
var files embed.FS

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page.html").Funcs(template.FuncMap{"number": Number}).ParseFS(files, "*")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// Number returns x in three figures, or as a whole number if it is larger.
func Number(x float64) string {
	if x >= 100 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	} else if x > 0 && x < 0.001 {
		return "<0.001"
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}
