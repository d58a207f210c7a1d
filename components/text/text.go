// Package text draws text, in a TTF or OTF font or in the built-in one, which is Go Medium.
package text

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"sync"

	etext "github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [Text].
func Plugin(app *scene.App) {
	render.Add(app, func(f *render.Frame, t *Text) { Write(f, t.Text, t.Style, scene.Vec{}, t.Pivot) }, nil)
}

// Text is drawn at its object.
type Text struct {
	render.Look
	Text string
	Style
	Pivot scene.Vec // what lies on the object, from the middle: [-0.5, -0.5] is the top left corner. Lines align to it.
}

// Style is how a text is set.
type Style struct {
	Font assets.Handle
	Size float64 // zero is 16
	Wrap float64 // if not zero, lines break between words to fit this width
}

// Fonts reads TTF and OTF files.
var Fonts = assets.Loader[*etext.GoTextFaceSource]{Decode: readFont}

func readFont(file []byte) (*etext.GoTextFaceSource, error) {
	font, err := etext.NewGoTextFaceSource(bytes.NewReader(file))
	if err != nil {
		return nil, errors.New("it is not a TTF or OTF font, or is damaged: " + err.Error())
	}
	return font, nil
}

var builtIn = sync.OnceValue(func() *etext.GoTextFaceSource {
	font, _ := readFont(gomedium.TTF) // which is a valid one
	return font
})

func settingOf(s *scene.Scene, text string, st Style) setting {
	font := Fonts.Get(s, st.Font)
	if font == nil {
		font = builtIn()
	}
	return setting{text: text, font: font, size: cmp.Or(max(st.Size, 0), 16), wrap: st.Wrap}
}

// Measure returns the size of a text. It needs no window.
func Measure(s *scene.Scene, text string, st Style) scene.Vec {
	return lay(s, settingOf(s, text, st)).size
}

// Write submits a text, with its pivot at a point.
func Write(f *render.Frame, text string, st Style, at, pivot scene.Vec) {
	key := settingOf(f.Scene, text, st)
	l := lay(f.Scene, key)
	if !f.Sees(scene.Around(at.Sub(l.size.Mul(pivot)), l.size).Grow(key.size)) {
		return
	}
	// It is set at about the size that it has on the screen, in steps, so that a zoom does not make glyphs without end.
	const stepsPerOctave, largest = 4, 512
	scale := min(math.Exp2(math.Round(math.Log2(f.Matrix.Scale())*stepsPerOctave)/stepsPerOctave), largest/key.size)
	if !(scale*key.size >= 1) {
		return
	}
	key = setting{text: l.lines, font: key.font, size: key.size * scale, align: math.Round(2*min(max(pivot.X, -0.5), 0.5) + 1)}
	if l = lay(f.Scene, key); l.glyphs == nil {
		options := etext.LayoutOptions{LineSpacing: key.size * lineHeight, PrimaryAlign: etext.Align(key.align)}
		l.glyphs = etext.AppendGlyphs([]etext.Glyph{}, l.lines, &etext.GoTextFace{Source: key.font, Size: key.size}, &options)
	}
	outer := f.Matrix
	shift := l.size.Mul(scene.Vec{X: key.align/2 - 0.5 - pivot.X, Y: -0.5 - pivot.Y}).Scale(1 / scale).Add(at)
	f.Matrix = outer.Mul(scene.Matrix{A: 1 / scale, D: 1 / scale, X: shift.X, Y: shift.Y})
	f.Matrix.X, f.Matrix.Y, f.Smooth = math.Round(f.Matrix.X), math.Round(f.Matrix.Y), true
	for _, g := range l.glyphs {
		if g.Image != nil {
			b := g.Image.Bounds()
			from := scene.Rect{X: float64(b.Min.X), Y: float64(b.Min.Y), W: float64(b.Dx()), H: float64(b.Dy())}
			f.Rect(g.Image, from, scene.Rect{X: g.X, Y: g.Y, W: from.W, H: from.H})
		}
	}
	f.Matrix = outer
}
