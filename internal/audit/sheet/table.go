package sheet

import (
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
)

// table aligns columns without holding every row, as text/tabwriter would: it sizes them by the rows seen so far,
// and writes a page at a time.
type table struct {
	widths []int
	text   []byte
	cells  []cell
	headed bool // the heading has been written
}

type cell struct{ end, width int }

const (
	pageRows = 500
	// maxWidth keeps one long value from pushing every row's later columns off the screen.
	maxWidth = 48
	padding  = "                                                  "
)

func (t *table) head(columns []string, zone *time.Location) {
	t.widths = make([]int, len(columns))
	for _, name := range columns {
		heading := strings.ToUpper(strings.ReplaceAll(name, "_", " "))
		if strings.HasSuffix(name, "time") {
			heading += " (" + zone.String() + ")"
		}
		t.add([]byte(heading))
	}
}

func (t *table) add(text []byte) {
	start := len(t.text)
	t.text = AppendText(t.text, text)
	t.measure(start)
}

func (t *table) addSafe(text []byte) {
	start := len(t.text)
	t.text = append(t.text, text...)
	t.measure(start)
}

func (t *table) measure(start int) {
	column, text := len(t.cells)%len(t.widths), t.text[start:]
	width := len(text)
	if column < len(t.widths)-1 && classOf(text)&unprintable != 0 {
		width = runewidth.StringWidth(string(text))
	}
	if width <= maxWidth {
		t.widths[column] = max(t.widths[column], width)
	}
	t.cells = append(t.cells, cell{len(t.text), width})
}

func (t *table) end(dst []byte) []byte {
	if len(t.cells) < pageRows*len(t.widths) {
		return dst
	}
	return t.flush(dst)
}

func (t *table) flush(dst []byte) []byte {
	if !t.headed && len(t.cells) == len(t.widths) {
		return dst
	}
	start, column := 0, 0
	for _, c := range t.cells {
		dst, start = append(dst, t.text[start:c.end]...), c.end
		if column++; column < len(t.widths) {
			dst = append(dst, padding[:2+max(t.widths[column-1]-c.width, 0)]...)
			continue
		}
		for len(dst) > 0 && dst[len(dst)-1] == ' ' {
			dst = dst[:len(dst)-1]
		}
		dst, column = append(dst, '\n'), 0
	}
	t.text, t.cells, t.headed = t.text[:0], t.cells[:0], true
	return dst
}
