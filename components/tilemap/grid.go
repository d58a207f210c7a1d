package tilemap

import (
	"fmt"
	"iter"
	"strings"
)

// Symbol is an ASCII character that stands for a kind of tile.
type Symbol byte

// Empty is every cell that is not given.
const Empty Symbol = ' '

// String returns the character.
func (s Symbol) String() string { return string(rune(s)) }

// UnmarshalText reads one character.
func (s *Symbol) UnmarshalText(text []byte) error {
	if len(text) != 1 || text[0] < ' ' || text[0] > '~' {
		return fmt.Errorf("a tile's symbol is one ASCII character, not %q", text)
	}
	*s = Symbol(text[0])
	return nil
}

// MaxCells is the most that a grid can have.
const MaxCells = 1 << 26

// Grid is rows of symbols. A scene file writes it as a block of text.
type Grid struct {
	width int
	cells []Symbol
}

// NewGrid returns an empty grid. It panics past MaxCells.
func NewGrid(width, height int) Grid {
	if width < 0 || height < 0 || height > MaxCells/max(width, 1) {
		panic(fmt.Sprintf("tilemap: a grid cannot be %d by %d; the limit is %d cells", width, height, MaxCells))
	}
	return Grid{width, []Symbol(strings.Repeat(Empty.String(), width*height))}
}

// Rows returns the grid with a line for each string. It panics at a character that is not a symbol.
func Rows(rows ...string) (g Grid) {
	if err := g.UnmarshalText([]byte(strings.Join(rows, "\n") + "\n")); err != nil {
		panic("tilemap: " + err.Error())
	}
	return g
}

// UnmarshalText reads lines, which may differ in length.
func (g *Grid) UnmarshalText(text []byte) error {
	rows, width := strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"), "\n"), 0
	for y, row := range rows {
		if x := strings.IndexFunc(row, func(r rune) bool { return r < ' ' || r > '~' }); x >= 0 {
			return fmt.Errorf("row %d has %q in column %d, and a tile's symbol is a printable ASCII character", y+1, []rune(row[x:])[0], x+1)
		}
		width = max(width, len(row))
	}
	if len(rows) > MaxCells/max(width, 1) {
		return fmt.Errorf("the grid is %d by %d, and the limit is %d cells", width, len(rows), MaxCells)
	}
	*g = NewGrid(width, len(rows))
	for y, row := range rows {
		copy(g.cells[y*width:], []Symbol(row))
	}
	return nil
}

// String returns a line for each row.
func (g Grid) String() string {
	text := make([]byte, 0, 2*len(g.cells))
	for i, cell := range g.cells {
		if text = append(text, byte(cell)); (i+1)%g.width == 0 {
			text = append(text, '\n')
		}
	}
	return string(text)
}

// Size returns the number of columns and rows.
func (g Grid) Size() (width, height int) { return g.width, len(g.cells) / max(g.width, 1) }

func (g Grid) has(x, y int) bool {
	return x >= 0 && x < g.width && y >= 0 && y < len(g.cells) && y*g.width+x < len(g.cells)
}

// At returns a cell's symbol. All around the grid is Empty.
func (g Grid) At(x, y int) Symbol {
	if !g.has(x, y) {
		return Empty
	}
	return g.cells[y*g.width+x]
}

// Set changes a cell, if the grid has it.
func (g Grid) Set(x, y int, s Symbol) {
	if g.has(x, y) {
		g.cells[y*g.width+x] = s
	}
}

// Find yields the column and row of each cell with a symbol.
func (g Grid) Find(s Symbol) iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		for i, cell := range g.cells {
			if cell == s && !yield(i%g.width, i/g.width) {
				return
			}
		}
	}
}
