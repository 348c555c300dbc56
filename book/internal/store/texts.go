package store

import "encoding/binary"

// Texts holds short byte strings, each as a length and its bytes in a run of cells. The zero value is empty.
type Texts struct {
	pages pages[[pageCells * cellSize]byte]
	next  Text                     // the first cell never used
	free  [maxTextCells + 1][]Text // by length in cells
}

// Text names a string in a Texts. Zero is the empty string.
type Text uint32

// MaxText is the length of the longest string that Texts holds.
const MaxText = 1024

const (
	cellSize     = 16
	pageCells    = 1024
	lengthSize   = 2
	maxTextCells = (lengthSize + MaxText + cellSize - 1) / cellSize
)

// Bytes returns a string. It is not a copy, and must not be changed.
func (t *Texts) Bytes(text Text) []byte {
	if text == 0 {
		return nil
	}
	return t.read(text)
}

// Add copies in a string of at most MaxText bytes.
func (t *Texts) Add(b []byte) Text {
	if len(b) == 0 {
		return 0
	}
	return t.write(b)
}

// Free gives a string's space back. Its bytes stay readable until the next Add.
func (t *Texts) Free(text Text) {
	if text != 0 {
		t.release(text)
	}
}

// Freeze returns the strings as they stand, for any goroutine to read with Bytes. It copies only the page table.
func (t *Texts) Freeze() Texts { return Texts{pages: t.pages.freeze()} }

func (t *Texts) read(text Text) []byte {
	page, start := t.pages.peek(uint32(text/pageCells)), uint(text%pageCells*cellSize)+lengthSize
	end := start + uint(binary.LittleEndian.Uint16(page[start-lengthSize:]))
	return page[start:end:end]
}

func (t *Texts) write(b []byte) Text {
	text := t.alloc(cellsFor(b))
	page := t.pages.owned[text/pageCells]
	if page == nil {
		page = t.pages.own(uint32(text / pageCells))
	}
	run := page[text%pageCells*cellSize:]
	binary.LittleEndian.PutUint16(run, uint16(len(b)))
	copy(run[lengthSize:], b)
	return text
}

func (t *Texts) release(text Text) {
	cells := cellsFor(t.read(text))
	t.free[cells] = append(t.free[cells], text)
}

func (t *Texts) alloc(cells Text) Text {
	if len(t.free[cells]) > 0 {
		return pop(&t.free[cells])
	}
	if end := Text(len(t.pages.all) * pageCells); t.next+cells > end {
		t.pages.grow()
		t.next = max(end, 1)
	}
	t.next += cells
	return t.next - cells
}

func cellsFor(b []byte) Text { return Text(lengthSize+len(b)+cellSize-1) / cellSize }
