package level

// A level goes on after its bodies with any of these sections, each as its
// number and then its contents, in rising order. A section with nothing in it is left out.
const (
	piecesSection = 1 + iota
	platformsSection
	terrainSection
	sectionsEnd
)

// sections is the contents of each section, by its number.
type sections [sectionsEnd][]byte

func (s *sections) join() (data []byte) {
	for number, contents := range s {
		if len(contents) > 0 {
			data = append(append(data, byte(number)), contents...)
		}
	}
	return data
}

func (d *decoder) sections() {
	for last := 0; d.at < len(d.data) && d.data[d.at] != 0 && d.err == nil; {
		last = d.number("a section's number", last+1, sectionsEnd-1)
		switch last {
		case piecesSection:
			d.pieces()
		case platformsSection:
			d.platformDetails()
		case terrainSection:
			d.level.terrain = d.terrain()
		}
	}
}
