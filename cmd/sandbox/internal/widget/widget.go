// Package widget is the immediate-mode toolkit of the sandbox's panels. It measures in device-independent
// pixels and paints in real ones, and only when something has changed.
package widget

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/molt-engine/molt/scene"
)

// The theme.
var (
	Panel   = color.NRGBA{0x17, 0x19, 0x21, 0xff}
	Veil    = color.NRGBA{0x17, 0x19, 0x21, 0xf0}
	Raised  = color.NRGBA{0x22, 0x25, 0x30, 0xff}
	Field   = color.NRGBA{0x2b, 0x2f, 0x3d, 0xff}
	Hover   = color.NRGBA{0x37, 0x3c, 0x4e, 0xff}
	Chosen  = color.NRGBA{0x33, 0x52, 0x85, 0xff}
	Accent  = color.NRGBA{0x7a, 0xb0, 0xff, 0xff}
	Ink     = color.NRGBA{0xe4, 0xe6, 0xee, 0xff}
	Faint   = color.NRGBA{0x8c, 0x92, 0xa6, 0xff}
	Failure = color.NRGBA{0xff, 0x6b, 0x6b, 0xff}
	Warning = color.NRGBA{0xf2, 0xc9, 0x6d, 0xff}
	Success = color.NRGBA{0x8f, 0xd9, 0xa8, 0xff}
)

// Row is the height of a line of a panel.
const Row = 20

// Font is one of the panels'.
type Font int

// The fonts.
const (
	Regular Font = iota
	Bold
	Mono
)

var fonts = sync.OnceValue(func() (all []*text.GoTextFaceSource) {
	for _, file := range [][]byte{goregular.TTF, gomedium.TTF, gomono.TTF} {
		source, _ := text.NewGoTextFaceSource(bytes.NewReader(file)) // which is a valid font
		all = append(all, source)
	}
	return all
})

// UI is the widgets of one window. Call Begin, the widgets, and End, once a tick.
type UI struct {
	Size    scene.Vec
	Pointer scene.Vec
	Clip    scene.Rect // outside which nothing is painted or pressed
	Covered bool       // the pointer is on a panel

	scale          float64
	marks, painted []mark
	image          *ebiten.Image
	bounds         image.Rectangle // of what is on it

	pressed  bool
	held     string // the widget on which the button went down
	heldFrom scene.Vec
	dragged  bool
	dragBase float64
	editor   editor
	menu     menu
}

// mark is a rectangle, a line across one, or a text that starts at its left.
type mark struct {
	scene.Rect
	clip   scene.Rect
	color  color.NRGBA
	text   string
	font   Font
	isLine bool
}

// Begin reads the mouse, given the window's size in real pixels.
func (u *UI) Begin(size image.Point) {
	x, y := ebiten.CursorPositionF()
	u.scale = ebiten.Monitor().DeviceScaleFactor()
	u.Size, u.Pointer = scene.Vec{X: float64(size.X) / u.scale, Y: float64(size.Y) / u.scale}, scene.Vec{X: x / u.scale, Y: y / u.scale}
	u.Clip, u.Covered, u.marks, u.pressed = scene.Rect{W: u.Size.X, H: u.Size.Y}, false, u.marks[:0], inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	if u.pressed {
		u.held = ""
	}
	u.dragged = u.held != "" && (u.dragged || u.Pointer.Sub(u.heldFrom).Len() > 3)
	u.editor.shown = false
	u.menu.choose(u)
}

// End finishes the tick.
func (u *UI) End() {
	u.menu.show(u)
	if !ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) || !u.pressed && inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft) {
		u.held = ""
	}
	if !u.editor.shown {
		u.editor.id = ""
	}
}

// Over reports whether the pointer is in a rectangle.
func (u *UI) Over(r scene.Rect) bool {
	return r.Contains(u.Pointer) && u.Clip.Contains(u.Pointer) && u.menu.id == ""
}

// Hold reports whether the button has just gone down in a rectangle, and whether it has been down since.
func (u *UI) Hold(id string, r scene.Rect) (pressed, held bool) {
	if pressed = u.pressed && u.Over(r) && u.held == ""; pressed {
		u.held, u.heldFrom, u.dragged = id, u.Pointer, false
	}
	return pressed, u.held == id
}

// Clicked reports whether the button has gone down and up in a rectangle.
func (u *UI) Clicked(id string, r scene.Rect) bool {
	_, held := u.Hold(id, r)
	return held && u.Over(r) && inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft)
}

// Dragged reports whether the pointer has moved since the button went down, and by how much.
func (u *UI) Dragged() (by scene.Vec, ok bool) { return u.Pointer.Sub(u.heldFrom), u.dragged }

// Cover paints a panel's background, which keeps the pointer from the game.
func (u *UI) Cover(r scene.Rect, c color.NRGBA) {
	u.Covered = u.Covered || r.Contains(u.Pointer)
	u.Fill(r, c)
}

// Fill paints a rectangle.
func (u *UI) Fill(r scene.Rect, c color.NRGBA) { u.add(mark{Rect: r, color: c}) }

// Line paints a line.
func (u *UI) Line(from, to scene.Vec, c color.NRGBA) {
	u.marks = append(u.marks, mark{Rect: scene.Rect{X: from.X, Y: from.Y, W: to.X - from.X, H: to.Y - from.Y}, clip: u.Clip, color: c, isLine: true})
}

// Text paints a line of text in a rectangle, and returns its width.
func (u *UI) Text(r scene.Rect, words string, f Font, c color.NRGBA) float64 {
	if words != "" {
		u.add(mark{Rect: r, color: c, text: words, font: f})
	}
	return u.Width(words, f)
}

// Width measures a text.
func (u *UI) Width(words string, f Font) float64 {
	return text.AdvanceAt(words, len(words), u.face(f)) / u.scale
}

func (u *UI) face(f Font) text.Face {
	return &text.GoTextFace{Source: fonts()[f], Size: math.Round(12.5 * u.scale)}
}

func (u *UI) add(m mark) {
	if m.clip = u.Clip; m.W > 0 && m.Overlaps(u.Clip) {
		u.marks = append(u.marks, m)
	}
}
