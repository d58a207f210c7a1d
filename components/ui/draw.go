package ui

import (
	"cmp"
	"image/color"

	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func draw(f *render.Frame) {
	l, world := lay(f.Scene), f.Scene.World
	focus := ecs.Resource[Focus](world)
	for i := range l.widgets {
		w := &l.widgets[i]
		if a := ecs.Get[Anchor](world, w.entity); a != nil {
			f.OnScreen(ecs.Entity{}, render.Look{Layer: w.layer})
			fill(f, scene.Rect{W: f.Screen.X, H: f.Screen.Y}, 0, a.Shade)
		}
		f.OnScreen(w.entity, render.Look{Layer: w.layer})
		if stack := ecs.Get[Stack](world, w.entity); stack != nil {
			fill(f, w.Rect, 1.5*l.theme.Radius, stack.Color)
		} else if button := ecs.Get[Button](world, w.entity); button != nil {
			l.drawButton(f, w, button, focus)
		} else if slider := ecs.Get[Slider](world, w.entity); slider != nil {
			l.drawSlider(f, w, slider, focus.Entity == w.entity)
		} else if label := ecs.Get[Label](world, w.entity); label != nil {
			f.Tint(cmp.Or(label.Color, l.theme.Text), 1)
			text.Write(f, label.Text, l.styleOf(label), w.Centre(), scene.Vec{})
		}
	}
}

func fill(f *render.Frame, r scene.Rect, radius float64, c color.NRGBA) {
	if f.Tint(c, 1); c.A > 0 {
		shape.Fill(f, r, radius)
	}
}

func (l *layout) drawButton(f *render.Frame, w *widget, b *Button, focus *Focus) {
	face, ink, place, alpha := l.theme.Face, l.theme.Text, w.Rect, 1.0
	if focus.Entity == w.entity {
		face, ink = l.theme.Accent, l.theme.OnAccent
	}
	if focus.pressed == w.entity {
		place = place.Grow(-1.5)
	}
	if b.Disabled {
		alpha = 0.35
	}
	fill(f, place, l.theme.Radius, face)
	f.Tint(ink, alpha)
	text.Write(f, b.Text, l.theme.Style, w.Centre(), scene.Vec{})
}

func (l *layout) drawSlider(f *render.Frame, w *widget, sl *Slider, focused bool) {
	t, track, share := l.theme, l.track(w), 0.0
	if sl.Max > sl.Min {
		share = min(max((sl.Value-sl.Min)/(sl.Max-sl.Min), 0), 1)
	}
	ink := t.Text
	if focused {
		ink = t.Accent
	}
	fill(f, w.Rect, t.Radius, t.Face)
	f.Tint(t.Text, 0.25)
	shape.Fill(f, track.Grow(t.Size/8), t.Size)
	track.W *= share
	fill(f, track.Grow(t.Size/8), t.Size, ink)
	shape.Disc(f, track.Max(), t.Size*0.4)
	text.Write(f, sl.Text, t.Style, scene.Vec{X: w.X + t.Padding.X, Y: track.Y}, scene.Vec{X: -0.5})
}
