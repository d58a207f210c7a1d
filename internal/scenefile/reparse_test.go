package scenefile

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

const editedScene = `# A comment
version: 1
objects:
  - name: Player
    components:
      Transform: {x: 1,
        y: 2}
  # Another

  - {name: "Coin", tags: [a, b]}
  - name: Map
    components:
      TileMap:
        grid: |+
          ## -
          - #

  -
    name: 'Late'
    children:
    - name: Gun
  - id: last
    tags: plain
      words
`

func TestParsingAnEditEqualsParsingAfresh(t *testing.T) {
	pieces := []string{"", "", "1", "x", " ", "\n", "\n\n", "\r", "\u2028", "  - name: New\n", "  - ", "- ", "  -\n", "\t", "\"", "'", "[", "]", "{", "}", "#", ":", ": ", "|",
		"&a ", "*a", "<<: {id: m}\n", "---\n", "...\n", "\n---\n", "\nversion: 1\n", "\nobjects:\n", "? ", "!!str ", "%"}
	random, shortcuts := rand.New(rand.NewPCG(1, 1)), 0
	for round := range 3000 {
		text := []string{editedScene, strings.ReplaceAll(editedScene, "\n", "\r\n"), "\uFEFF" + strings.ReplaceAll(editedScene, "\n  ", "\n")}[round%3]
		earlier := parse("a.scene.yaml", text, nil)
		for range 4 {
			at := random.IntN(len(text) + 1)
			if random.IntN(2) == 0 {
				at = strings.LastIndex(text[:at], "\n") + 1
			}
			edited := text[:at] + pieces[random.IntN(len(pieces))] + text[min(len(text), at+random.IntN(2)*random.IntN(40)):]
			if earlier.reparse(edited) != nil {
				shortcuts++
			}
			got, want := parse("a.scene.yaml", edited, earlier), parse("a.scene.yaml", edited, nil)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("from\n%q\nto\n%q\nthe documents differ; faults: %v, want %v", text, edited, got.faults, want.faults)
			}
			text, earlier = edited, got
		}
	}
	if shortcuts < 400 {
		t.Errorf("only %d edits were parsed in part", shortcuts)
	}
}
