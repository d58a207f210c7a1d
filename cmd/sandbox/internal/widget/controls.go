package widget

import (
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/scene"
)

func (u *UI) fieldColor(r scene.Rect) color.NRGBA {
	if u.Over(r) {
		return Hover
	}
	return Field
}

// Button reports whether it has been clicked.
func (u *UI) Button(r scene.Rect, label string, on bool) bool {
	if u.Fill(r, u.fieldColor(r)); on {
		u.Fill(r, Chosen)
	}
	caption := r
	Left(&caption, max(4, (r.W-u.Width(label, Regular))/2))
	u.Text(caption, label, Regular, Ink)
	return u.Clicked("button "+label, r)
}

// Check is a box at the left of a rectangle. It reports whether it has been clicked.
func (u *UI) Check(id string, r scene.Rect, on bool) bool {
	box := Left(&r, r.H)
	if u.Fill(box, u.fieldColor(box)); on {
		u.Fill(box.Grow(-4), Accent)
	}
	return u.Clicked(id, box)
}

// Slider shows a share of its length, and returns the share at the pointer while it is held.
func (u *UI) Slider(id string, r scene.Rect, share float64) (_ float64, held bool) {
	if _, held = u.Hold(id, r); held {
		share = (u.Pointer.X - r.X) / r.W
	}
	if math.IsNaN(share) {
		share = 0
	}
	share = min(max(share, 0), 1)
	u.Fill(r, u.fieldColor(r))
	u.Fill(scene.Rect{X: r.X, Y: r.Y, W: r.W * share, H: r.H}, Chosen)
	u.Fill(scene.Rect{X: r.X + (r.W-3)*share, Y: r.Y, W: 3, H: r.H}, Accent)
	return share, held
}

// Scroll keeps the position of a list within a rectangle, moved by the wheel or its bar.
func (u *UI) Scroll(id string, r *scene.Rect, position *float64, length float64) {
	if _, wheel := ebiten.Wheel(); u.Over(*r) {
		*position -= wheel * 3 * Row
	}
	if most := length - r.H; most > 0 {
		bar := Right(r, 8)
		size := max(Row, bar.H*bar.H/length)
		if _, held := u.Hold(id, bar); held {
			*position = (u.Pointer.Y - bar.Y - size/2) / (bar.H - size) * most
		}
		*position = math.Round(min(max(*position, 0), most))
		u.Fill(scene.Rect{X: bar.X + 2, Y: bar.Y + (bar.H-size)**position/most, W: 4, H: size}, Hover)
	} else {
		*position = 0
	}
}

// menu is the open list of a Choice.
type menu struct {
	id      string
	place   scene.Rect
	options []string
	scroll  float64

	chosenIn, chosen string
}

// Choice shows a value, and returns another that has been chosen from a list.
func (u *UI) Choice(id string, r scene.Rect, value string, options []string) (_ string, chosen bool) {
	u.Fill(r, u.fieldColor(r))
	if u.Clicked(id, r) {
		height := min(float64(len(options))*Row, u.Size.Y/2)
		u.menu = menu{id: id, options: slices.Clone(options), place: scene.Rect{X: r.X, Y: min(r.Y+r.H, u.Size.Y-height), W: r.W, H: height}}
	}
	u.Text(Right(&r, 16), "▼", Regular, Faint)
	u.Text(Inset(r, 6, 0), value, Regular, Ink)
	return u.menu.chosen, u.menu.chosenIn == id
}

// choose comes before all widgets, since the list lies over them.
func (m *menu) choose(u *UI) {
	if m.chosenIn = ""; m.id == "" || !u.pressed {
		return
	}
	if i := int((u.Pointer.Y - m.place.Y + m.scroll) / Row); m.place.Contains(u.Pointer) && i < len(m.options) {
		m.chosenIn, m.chosen = m.id, m.options[i]
	}
	m.id, u.pressed = "", false
}

func (m *menu) show(u *UI) {
	if m.id == "" {
		return
	}
	u.Clip = m.place
	_, wheel := ebiten.Wheel()
	m.scroll = min(max(m.scroll-wheel*Row, 0), float64(len(m.options))*Row-m.place.H)
	u.Cover(m.place, Hover)
	for i, option := range m.options {
		row := scene.Rect{X: m.place.X, Y: m.place.Y + float64(i)*Row - m.scroll, W: m.place.W, H: Row}
		if row.Contains(u.Pointer) {
			u.Fill(row, Chosen)
		}
		u.Text(Inset(row, 6, 0), option, Regular, Ink)
	}
}
