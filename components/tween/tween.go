// Package tween moves numbers in components from one value to another over time.
package tween

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [Tweens] and the event [Done].
func Plugin(app *scene.App) {
	app.Register(Tweens{})
	app.Event(Done{})
	app.Add(scene.Update, func(s *scene.Scene) { run(s, false) })
	app.Add(scene.Update, func(s *scene.Scene) { run(s, true) }).WhilePaused()
}

// Tweens is the component with the tweens of an object. Give one a Delay to follow another.
type Tweens []Tween

// Tween moves a number of its object from whatever that is when the tween starts.
type Tween struct {
	Field    string // as a scene file names it, such as "Transform.x", "Sprite.alpha" or "Shape.color.r"
	To       float64
	Relative bool // To is added to the start
	Over     time.Duration
	Delay    time.Duration
	Ease     Ease
	Mode     Mode

	Name        string // for Done
	Destroy     bool   // the object goes at the end
	WhilePaused bool

	elapsed       time.Duration
	from          float64
	started, done bool
}

// Done is sent when a tween of the mode Once has ended.
type Done struct {
	Entity ecs.Entity
	Name   string
}

// Start gives an object tweens, in place of those that it has for the same fields.
func Start(s *scene.Scene, e ecs.Entity, tweens ...Tween) {
	var list Tweens
	if old := ecs.Get[Tweens](s.World, e); old != nil {
		list = slices.DeleteFunc(*old, func(t Tween) bool {
			return t.done || slices.ContainsFunc(tweens, func(n Tween) bool { return n.Field == t.Field })
		})
	}
	ecs.Set(s.World, e, append(list, tweens...))
}

func run(s *scene.Scene, whilePaused bool) {
	for e, list := range ecs.Query[*Tweens](s.World) {
		for i := range *list {
			if t := &(*list)[i]; !t.done && t.WhilePaused == whilePaused {
				t.step(s, e)
			}
		}
	}
}

func (t *Tween) step(s *scene.Scene, e ecs.Entity) {
	if t.elapsed += timer.Delta(s); t.elapsed <= t.Delay {
		return
	}
	field, err := s.Field(e, t.Field)
	value, isNumber := number(field)
	if err == nil && !isNumber {
		err = fmt.Errorf("%s is not a number", t.Field)
	}
	if err != nil {
		s.Warn(fmt.Errorf("a tween of %q does nothing: %w", s.Name(e), err))
		return
	}
	if !t.started {
		t.from, t.started = value, true
	}
	share, distance := float64(t.elapsed-t.Delay)/float64(max(t.Over, 1)), t.To
	if !t.Relative {
		distance -= t.from
	}
	switch t.Mode {
	case Loop:
		share = math.Mod(share, 1)
	case PingPong:
		share = 1 - math.Abs(math.Mod(share, 2)-1)
	default:
		t.done = share >= 1
	}
	if setNumber(field, t.from+distance*t.Ease.At(share)); t.done {
		if ecs.Send(s.World, Done{e, t.Name}); t.Destroy {
			s.Destroy(e)
		}
	}
}

func number(pointer any) (_ float64, ok bool) {
	if factor, ok := pointer.(*scene.Factor); ok {
		return factor.Float(), true
	}
	switch v := reflect.Indirect(reflect.ValueOf(pointer)); {
	case v.CanFloat():
		return v.Float(), true
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	}
	return 0, false
}

// setNumber keeps an integer within its type, since some eases overshoot.
func setNumber(pointer any, to float64) {
	if factor, ok := pointer.(*scene.Factor); ok {
		*factor = scene.Times(to)
		return
	}
	v := reflect.ValueOf(pointer).Elem()
	switch most := math.Ldexp(1, min(v.Type().Bits(), 53)); {
	case v.CanFloat():
		v.SetFloat(to)
	case v.CanInt():
		v.SetInt(int64(min(max(math.Round(to), -most/2), most/2-1)))
	default:
		v.SetUint(uint64(min(max(math.Round(to), 0), most-1)))
	}
}
