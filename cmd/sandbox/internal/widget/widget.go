// Package widget is the immediate-mode toolkit of the sandbox's panels. It measures in device-independent
// pixels and paints in real ones, and only when something has changed.
package widget

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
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

func (u *UI) pixels(r scene.Rect) image.Rectangle {
	whole := func(v float64) int { return int(math.Round(v * u.scale)) }
	return image.Rect(whole(r.X), whole(r.Y), whole(r.X+r.W), whole(r.Y+r.H))
}

// Paint brings the picture up to date, and reports whether that has changed it.
func (u *UI) Paint() (changed bool) {
	whole := u.pixels(scene.Rect{W: u.Size.X, H: u.Size.Y})
	if slices.Equal(u.marks, u.painted) && (u.image == nil || u.image.Bounds() == whole) {
		return false
	}
	if u.image != nil && u.image.Bounds() != whole {
		u.image.Deallocate()
		u.image = nil
	}
	if u.image == nil {
		u.image = ebiten.NewImage(max(1, whole.Dx()), max(1, whole.Dy()))
	}
	u.image.SubImage(u.bounds).(*ebiten.Image).Clear()
	u.painted, u.bounds = append(u.painted[:0], u.marks...), image.Rectangle{}
	for _, m := range u.marks {
		u.paint(m)
	}
	return true
}

func (u *UI) paint(m mark) {
	place, clip := u.pixels(m.Rect), u.pixels(m.clip)
	switch u.bounds = u.bounds.Union(place.Inset(-2).Intersect(clip)); {
	case m.isLine:
		from, to := m.Min().Scale(u.scale), m.Max().Scale(u.scale)
		vector.StrokeLine(u.image.SubImage(clip).(*ebiten.Image), float32(from.X), float32(from.Y), float32(to.X), float32(to.Y), float32(1.5*u.scale), m.color, false)
	case m.text == "":
		place = place.Intersect(clip)
		vector.FillRect(u.image, float32(place.Min.X), float32(place.Min.Y), float32(place.Dx()), float32(place.Dy()), m.color, false)
	default:
		var options text.DrawOptions
		metrics := u.face(m.font).Metrics()
		options.GeoM.Translate(float64(place.Min.X), math.Round(float64(place.Min.Y+place.Max.Y)/2+metrics.CapHeight/2)-metrics.HAscent)
		options.ColorScale.ScaleWithColor(m.color)
		text.Draw(u.image.SubImage(place.Intersect(clip)).(*ebiten.Image), m.text, u.face(m.font), &options)
	}
}

// Draw puts the picture on a screen.
func (u *UI) Draw(screen ebiten.FinalScreen) {
	if !u.bounds.Empty() {
		var options ebiten.DrawImageOptions
		options.GeoM.Translate(float64(u.bounds.Min.X), float64(u.bounds.Min.Y))
		screen.DrawImage(u.image.SubImage(u.bounds).(*ebiten.Image), &options)
	}
}

// Top takes a strip off a rectangle's top, and returns it.
func Top(r *scene.Rect, height float64) scene.Rect {
	strip := scene.Rect{X: r.X, Y: r.Y, W: r.W, H: height}
	r.Y, r.H = r.Y+height, r.H-height
	return strip
}

// Bottom is like Top.
func Bottom(r *scene.Rect, height float64) scene.Rect {
	r.H -= height
	return scene.Rect{X: r.X, Y: r.Y + r.H, W: r.W, H: height}
}

// Left is like Top.
func Left(r *scene.Rect, width float64) scene.Rect {
	strip := scene.Rect{X: r.X, Y: r.Y, W: width, H: r.H}
	r.X, r.W = r.X+width, r.W-width
	return strip
}

// Right is like Top.
func Right(r *scene.Rect, width float64) scene.Rect {
	r.W -= width
	return scene.Rect{X: r.X + r.W, Y: r.Y, W: width, H: r.H}
}

// Inset moves a rectangle's sides and ends inwards.
func Inset(r scene.Rect, x, y float64) scene.Rect {
	return scene.Rect{X: r.X + x, Y: r.Y + y, W: r.W - 2*x, H: r.H - 2*y}
}
