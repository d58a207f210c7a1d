package text

import (
	"strings"

	etext "github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/molt-engine/molt/scene"
)

// setting is what decides a text's layout.
type setting struct {
	text              string
	font              *etext.GoTextFaceSource
	size, wrap, align float64
}

type layout struct {
	lines  string
	size   scene.Vec
	glyphs []etext.Glyph // nil until it is drawn
}

// layouts keeps what has been used lately, since shaping a text costs far more than drawing it.
type layouts struct{ recent, older map[setting]*layout }

const lineHeight = 1.25

func lay(s *scene.Scene, key setting) *layout {
	const generation = 2048
	c := scene.Local[layouts](s)
	l := c.recent[key]
	if l != nil {
		return l
	}
	if l = c.older[key]; l == nil {
		face := &etext.GoTextFace{Source: key.font, Size: key.size}
		l = &layout{lines: wrap(strings.ReplaceAll(key.text, "\r", ""), face, key.wrap)}
		l.size.X, l.size.Y = etext.Measure(l.lines, face, key.size*lineHeight)
	}
	if len(c.recent) >= generation || c.recent == nil {
		c.older, c.recent = c.recent, map[setting]*layout{}
	}
	c.recent[key] = l
	return l
}

func wrap(text string, face etext.Face, width float64) string {
	if width <= 0 {
		return text
	}
	lines, space := strings.Split(text, "\n"), etext.AdvanceAt(" ", 1, face)
	for i, line := range lines {
		var out strings.Builder
		used := 0.0
		for n, word := range strings.Split(line, " ") {
			length := etext.AdvanceAt(word, len(word), face)
			if n > 0 && used+space+length > width {
				out.WriteByte('\n')
				used = 0
			} else if n > 0 {
				out.WriteByte(' ')
				used += space
			}
			out.WriteString(word)
			used += length
		}
		lines[i] = out.String()
	}
	return strings.Join(lines, "\n")
}
