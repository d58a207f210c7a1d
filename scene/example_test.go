package scene_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// start is what molt.Run and scenetest.New do.
func start(games ...func(*scene.App)) *scene.Scene {
	r := scene.NewRunner(scene.Options{}, games...)
	if err := r.Start(1); err != nil {
		log.Fatal(err)
	}
	return r.Scene()
}

func ExampleApp() {
	type Fuel struct{ Litres int }
	s := start(func(app *scene.App) {
		app.Register(Fuel{})
		app.Add(scene.Start, func(s *scene.Scene) { s.Spawn(Fuel{Litres: 10}) })
		app.Add(scene.Update, func(s *scene.Scene) {
			for _, f := range ecs.Query[*Fuel](s.World) {
				f.Litres--
				fmt.Println("tick", s.Tick(), "leaves", f.Litres)
			}
		})
	})
	s.Step(2)
	// Output:
	// tick 1 leaves 9
	// tick 2 leaves 8
}

func ExampleInState() {
	type Phase string
	s := start(func(app *scene.App) {
		app.Resource(Phase("building"))
		app.Add(scene.Update, func(s *scene.Scene) { fmt.Println("a wave in tick", s.Tick()) }).When(scene.InState(Phase("fighting")))
	})
	s.Step(5)
	*ecs.Resource[Phase](s.World) = "fighting"
	s.Step(1)
	// Output: a wave in tick 6
}

func ExampleScene_Destroy() {
	s := start()
	ship := s.Spawn(scene.Name("Ship"))
	s.SetParent(s.Spawn(scene.Name("Gun")), ship)

	s.Destroy(ship)
	fmt.Println(s.Doomed(ship), s.World.Len())
	s.Step(1)
	fmt.Println(s.World.Len())
	// Output:
	// true 2
	// 0
}

func ExampleScene_SetParent() {
	s := start()
	ship, gun := s.Spawn(scene.Name("Ship"), scene.Transform{X: 100}), s.Spawn(scene.Name("Gun"), scene.Transform{X: 110})

	s.SetParent(gun, ship)
	ecs.Get[scene.Transform](s.World, ship).X = 200
	fmt.Println(s.Path(gun), ecs.Get[scene.Transform](s.World, gun).X, s.WorldTransform(gun).X)
	// Output: Ship/Gun 10 210
}

func ExampleScene_SetEnabled() {
	s := start()
	menu, button := s.Spawn(), s.Spawn(scene.Transform{})
	s.SetParent(button, menu)

	s.SetEnabled(menu, false)
	fmt.Println(s.Enabled(button), s.Active(button), ecs.Count[*scene.Transform](s.World))
	// Output: true false 0
}

func ExampleScene_SpawnPrefab() {
	s := start(func(app *scene.App) {
		app.Mount(fstest.MapFS{"ship.prefab.yaml": {Data: []byte(`
name: Ship
children:
  - name: Gun
    components: {Transform: {x: 10}}
`)}})
	})
	ship := s.SpawnPrefab("ship.prefab.yaml", scene.Transform{X: 100})
	gun, _ := s.FindIn(ship, "Gun")
	fmt.Println(s.WorldTransform(gun).X)
	// Output: 110
}

func ExampleScene_Open() {
	s := start(func(app *scene.App) {
		app.Mount(fstest.MapFS{"cave.scene.yaml": {Data: []byte("objects: [{name: Bat}]")}})
	})
	s.Spawn(scene.Name("Hero"), scene.Keep{})
	s.Spawn(scene.Name("Tree"))

	if err := s.Open("cave.scene.yaml"); err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"Hero", "Tree", "Bat"} {
		_, found := s.Find(name)
		fmt.Println(name, found)
	}
	// Output:
	// Hero true
	// Tree false
	// Bat true
}
