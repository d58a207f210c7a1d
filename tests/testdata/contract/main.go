package main

import (
	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

type Velocity struct{ X, Y float64 }
type Health struct{ HP, Max int }
type Frozen struct{}

// Game describes the game. It runs in every process: at start, after a full reload, in each test.
func Game(app *scene.App) {
	app.Register(Velocity{}, Health{HP: 100, Max: 100}, Frozen{}) // the values are the defaults
	app.Open("assets/main.scene.yaml")                            // a game need not have a scene file
	app.Add(scene.Start, spawn)                                   // once per scene, not on reload
	app.Add(scene.Update, move, heal)                             // every tick, in this order
}

func spawn(s *scene.Scene) {
	s.Spawn(scene.Transform{X: 10}, Velocity{X: 40}, Health{HP: 1, Max: 100})
}

type mover struct {
	At *scene.Transform
	V  *Velocity
	_  ecs.Without[Frozen]
}

func move(s *scene.Scene) {
	dt := s.Delta() // seconds, float64
	for _, m := range ecs.Query[mover](s.World) {
		m.At.X += m.V.X * dt
	}
}

func heal(s *scene.Scene) {
	for e, h := range ecs.Query[*Health](s.World) {
		if h.HP <= 0 {
			s.Destroy(e) // safe inside a query
		} else if s.Tick()%60 == 0 { // Tick is an int
			h.HP = min(h.HP+1, h.Max)
		}
	}
}

func main() { molt.Run(Game) }
