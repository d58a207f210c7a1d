package ui

import (
	"cmp"
	"math"
	"slices"

	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func interact(s *scene.Scene) {
	l, focus := lay(s), ecs.Resource[Focus](s.World)
	live := slices.DeleteFunc(l.widgets, func(w widget) bool { return !w.pressable })
	if len(live) == 0 {
		focus.Entity, focus.pressed = ecs.Entity{}, ecs.Entity{}
		return
	}
	top := slices.MaxFunc(live, func(a, b widget) int { return cmp.Compare(a.layer, b.layer) }).layer
	live = slices.DeleteFunc(live, func(w widget) bool { return w.layer != top })
	current := slices.IndexFunc(live, func(w widget) bool { return w.entity == focus.Entity })
	if current < 0 { // a menu that has just appeared does not take the press that brought it
		focus.Entity, focus.pressed = live[0].entity, ecs.Entity{}
	} else if !focus.Locked {
		l.followKeys(live, &live[current], focus)
		l.followPointer(live, focus)
	}
}

func (l *layout) followKeys(live []widget, w *widget, focus *Focus) {
	s, slider := l.scene, ecs.Get[Slider](l.scene.World, w.entity)
	if slider == nil && input.Pressed(s, Accept) {
		ecs.Send(s.World, Clicked{w.entity, s.Name(w.entity)})
	}
	for _, d := range []struct {
		action    string
		direction scene.Vec
	}{{Up, scene.Vec{Y: -1}}, {Down, scene.Vec{Y: 1}}, {Left, scene.Vec{X: -1}}, {Right, scene.Vec{X: 1}}} {
		if !input.Repeated(s, d.action) {
			continue
		} else if slider != nil && d.direction.X != 0 {
			slider.set(s, w.entity, slider.Value+d.direction.X*slider.step())
		} else {
			focus.Entity = neighbour(live, w, d.direction)
		}
	}
}

// neighbour returns the nearest widget in a direction or, past the last, the farthest in the other.
func neighbour(live []widget, from *widget, direction scene.Vec) ecs.Entity {
	const wrapped = 1e6
	best, least := from.entity, math.Inf(1)
	for _, w := range live {
		apart := w.Centre().Sub(from.Centre())
		along, aside := apart.Dot(direction), math.Abs(apart.X*direction.Y+apart.Y*direction.X)
		cost := along + 2*aside
		if along < 0 {
			cost += wrapped
		}
		isBeside := math.Abs(along) >= math.Abs(w.Size().Add(from.Size()).Dot(direction))/2-1
		if isBeside && cost < least {
			best, least = w.entity, cost
		}
	}
	return best
}

func (l *layout) followPointer(live []widget, focus *Focus) {
	s := l.scene
	at, moved := input.Pointer(s)
	for i := range live {
		w, slider := &live[i], ecs.Get[Slider](s.World, live[i].entity)
		over, track := w.Contains(at), l.track(w)
		if over && input.Pressed(s, Click) && (slider == nil || at.X > track.X-l.theme.Padding.X) {
			focus.pressed = w.entity
		}
		if focus.pressed == w.entity || over && moved && focus.pressed.IsZero() {
			focus.Entity = w.entity
		}
		if focus.pressed == w.entity && slider != nil {
			slider.set(s, w.entity, slider.Min+(at.X-track.X)/track.W*(slider.Max-slider.Min))
		} else if focus.pressed == w.entity && over && input.Released(s, Click) {
			ecs.Send(s.World, Clicked{w.entity, s.Name(w.entity)})
		}
	}
	if !input.Held(s, Click) {
		focus.pressed = ecs.Entity{}
	}
}

func (sl *Slider) step() float64 { return cmp.Or(sl.Step, (sl.Max-sl.Min)/20, 1) }

func (sl *Slider) set(s *scene.Scene, e ecs.Entity, to float64) {
	const digits = 1e9 // so that three steps of 0.1 are 0.3
	to = math.Round((sl.Min+math.Round((to-sl.Min)/sl.step())*sl.step())*digits) / digits
	if to = min(max(to, sl.Min), sl.Max); to != sl.Value {
		sl.Value = to
		ecs.Send(s.World, Changed{e, s.Name(e), to})
	}
}

// Covers reports whether a point of the screen is on a menu, so that the game can leave a click there alone.
// It lays out every menu.
func Covers(s *scene.Scene, at scene.Vec) bool {
	return slices.ContainsFunc(lay(s).widgets, func(w widget) bool { return w.Contains(at) })
}
