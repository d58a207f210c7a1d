package ui

import (
	"cmp"
	"slices"

	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// widget is an object of a menu, laid out.
type widget struct {
	scene.Rect
	entity, top ecs.Entity
	layer       int
	end         int // of those below it, in the list
	pressable   bool
}

// layout is a scene.Local. It is worked out afresh for each use, so it is never out of date.
type layout struct {
	scene   *scene.Scene
	theme   *Theme
	widgets []widget // each before those below it
}

// trackLength is a slider's, in units of the theme's size.
const trackLength = 7

func lay(s *scene.Scene) *layout {
	l := scene.Local[layout](s)
	l.scene, l.theme, l.widgets = s, ecs.Resource[Theme](s.World), l.widgets[:0]
	for e, a := range ecs.Query[*Anchor](s.World) {
		first := len(l.widgets)
		size := l.measure(widget{entity: e, top: e, layer: a.Layer})
		corner := s.Window().Screen().Sub(size).Mul(a.At).Add(a.Offset)
		l.arrange(first, scene.Rect{X: float64(int(corner.X)), Y: float64(int(corner.Y)), W: size.X, H: size.Y})
	}
	return l
}

func (l *layout) styleOf(label *Label) text.Style {
	return text.Style{Font: cmp.Or(label.Font, l.theme.Font), Size: cmp.Or(label.Size, l.theme.Size), Wrap: label.Wrap}
}

// measure adds a widget and those below it, at the sizes that they need.
func (l *layout) measure(w widget) (size scene.Vec) {
	s, i := l.scene, len(l.widgets)
	l.widgets = append(l.widgets, w)
	padded := func(caption string) scene.Vec {
		return text.Measure(s, cmp.Or(caption, " "), l.theme.Style).Add(l.theme.Padding.Scale(2))
	}
	if stack := ecs.Get[Stack](s.World, w.entity); stack != nil {
		gap := 0.0
		for child := range s.Children(w.entity) {
			if !s.Active(child) || s.Doomed(child) || ecs.Has[Anchor](s.World, child) {
				continue
			}
			part := l.measure(widget{entity: child, top: w.top, layer: w.layer})
			if stack.Row {
				size = scene.Vec{X: size.X + gap + part.X, Y: max(size.Y, part.Y)}
			} else {
				size = scene.Vec{X: max(size.X, part.X), Y: size.Y + gap + part.Y}
			}
			gap = stack.Gap
		}
		size = scene.Vec{X: max(size.X+2*stack.Padding, stack.Width), Y: size.Y + 2*stack.Padding}
	} else if button := ecs.Get[Button](s.World, w.entity); button != nil {
		size, w.pressable = padded(button.Text), !button.Disabled
	} else if slider := ecs.Get[Slider](s.World, w.entity); slider != nil {
		size, w.pressable = padded(slider.Text).Add(scene.Vec{X: l.theme.Padding.X + trackLength*l.theme.Size}), true
	} else if label := ecs.Get[Label](s.World, w.entity); label != nil {
		size = text.Measure(s, label.Text, l.styleOf(label))
	}
	w.W, w.H, w.end = size.X, size.Y, len(l.widgets)
	l.widgets[i] = w
	return size
}

func (l *layout) arrange(i int, place scene.Rect) {
	w := &l.widgets[i]
	w.Rect = place
	stack := ecs.Get[Stack](l.scene.World, w.entity)
	if stack == nil {
		return
	}
	inner, count, spare := place.Grow(-stack.Padding), 0.0, place.W-2*stack.Padding+stack.Gap
	for child := i + 1; child < w.end; child = l.widgets[child].end {
		count, spare = count+1, spare-l.widgets[child].W-stack.Gap
	}
	for child := i + 1; child < w.end; child = l.widgets[child].end {
		part := inner
		if stack.Row {
			part.W = l.widgets[child].W + spare/count
			inner.X += part.W + stack.Gap
		} else {
			part.H = l.widgets[child].H
			inner.Y += part.H + stack.Gap
		}
		l.arrange(child, part)
	}
}

// track returns the line along which a slider's knob moves.
func (l *layout) track(w *widget) scene.Rect {
	length := trackLength * l.theme.Size
	return scene.Rect{X: w.X + w.W - l.theme.Padding.X - length, Y: w.Centre().Y, W: length}
}

// Bounds returns where an object of a menu is on the screen. ok is false if it is not shown. It lays out every menu.
func Bounds(s *scene.Scene, e ecs.Entity) (_ scene.Rect, ok bool) {
	l := lay(s)
	if i := slices.IndexFunc(l.widgets, func(w widget) bool { return w.entity == e }); i >= 0 {
		return l.widgets[i].Rect, true
	}
	return scene.Rect{}, false
}
