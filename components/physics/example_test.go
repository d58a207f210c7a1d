package physics_test

import (
	"fmt"

	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func ExampleMover() {
	s := scene.NewRunner(scene.Options{}, physics.Plugin).Scene()
	s.Spawn(scene.Transform{Y: 110}, physics.Collider{Size: scene.Vec{X: 500, Y: 20}})
	hero := s.Spawn(scene.Transform{}, physics.Collider{Size: scene.Vec{X: 10, Y: 20}}, physics.Mover{})

	s.Step(60)
	fmt.Printf("%.0f %v\n", s.WorldTransform(hero).Y, ecs.Get[physics.Mover](s.World, hero).OnFloor)
	// Output: 90 true
}

func ExampleFrom() {
	type Coin struct{ Worth int }
	s := scene.NewRunner(scene.Options{}, physics.Plugin, func(app *scene.App) {
		app.Register(Coin{})
		app.Add(scene.Update, func(s *scene.Scene) {
			for _, began := range ecs.Events[physics.Began](s.World) {
				if contact, coin := physics.From[Coin](s, began.Contact); coin != nil {
					fmt.Println(s.Name(contact.B), "gets", coin.Worth)
				}
			}
		})
	}).Scene()
	s.Spawn(scene.Name("Ball"), physics.Collider{Radius: 5}, physics.Body{})
	s.Spawn(scene.Transform{Y: 50}, physics.Collider{Radius: 5, Trigger: true}, Coin{Worth: 3})

	s.Step(60)
	// Output: Ball gets 3
}

func ExampleTakeSurvey() {
	s := scene.NewRunner(scene.Options{}, physics.Plugin).Scene()
	s.Spawn(scene.Transform{X: 100}, physics.Collider{Size: scene.Vec{X: 20, Y: 20}})

	survey := physics.TakeSurvey(s)
	for _, y := range []float64{0, 50} {
		hit, ok := survey.Cast(scene.Vec{Y: y}, scene.Vec{X: 200, Y: y}, physics.Filter{})
		fmt.Println(ok, hit.Distance)
	}
	// Output:
	// true 90
	// false 0
}
