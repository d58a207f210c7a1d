// Package timer counts the scene's time in components, which a pause stops and a reload or save file carries.
package timer

import (
	"math"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [Timer], [Lifetime] and the event [Rang].
func Plugin(app *scene.App) {
	app.Register(Timer{}, Lifetime{})
	app.Event(Rang{})
	app.Add(scene.Late, run)
}

// Timer sends [Rang] after a time. It is also of use as a field, with [Timer.Step].
type Timer struct {
	Name    string
	After   time.Duration
	Repeat  bool
	Stopped bool // as one that does not repeat is, once it has rung
	Elapsed time.Duration
}

// Rang is sent each time that a Timer component rings.
type Rang struct {
	Entity ecs.Entity
	Name   string
}

// Lifetime destroys its object when it has run out.
type Lifetime struct{ Left time.Duration }

// Delta returns the length of a tick, rounded up so that sixty sixtieths make a second.
func Delta(s *scene.Scene) time.Duration {
	return time.Duration(math.Ceil(s.Delta() * float64(time.Second)))
}

// Step lets a tick pass, and returns how often the timer has rung in it. One of no length rings once a tick.
func (t *Timer) Step(s *scene.Scene) (rings int) {
	if t.Stopped {
		return 0
	}
	switch t.Elapsed += Delta(s); {
	case t.Elapsed < t.After:
	case t.Repeat && t.After > 0:
		rings, t.Elapsed = int(t.Elapsed/t.After), t.Elapsed%t.After
	default:
		rings, t.Elapsed, t.Stopped = 1, t.After, !t.Repeat
	}
	return rings
}

// Restart starts the timer from zero.
func (t *Timer) Restart() { t.Elapsed, t.Stopped = 0, false }

func run(s *scene.Scene) {
	const mostRings = 1000 // in a tick
	for e, t := range ecs.Query[*Timer](s.World) {
		for range min(t.Step(s), mostRings) {
			ecs.Send(s.World, Rang{e, t.Name})
		}
	}
	delta := Delta(s)
	for e, l := range ecs.Query[*Lifetime](s.World) {
		if l.Left -= delta; l.Left <= 0 {
			s.Destroy(e)
		}
	}
}
