package widget

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/molt-engine/molt/scene"
)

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
