package main

import (
	"fmt"
	"strings"

	"github.com/molt-engine/molt/tests/internal/drive"
)

// size is how much code a generated game has: systems of 25 lines, in main and in each other package.
type size struct{ systems, packages, components int }

const gameMain = `package main

import (
	"image/color"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
%s)

type Paint struct{ Red, Green uint8 }

type Velocity struct {
	X, Y float64
}

func Game(app *scene.App) {
	app.Register(Paint{})
	Plugin(app)
	app.Register(Velocity{})
%s	app.Open("main.scene.yaml")
	app.Add(scene.Start, func(s *scene.Scene) { s.World.SpawnBatch(make([]ecs.Entity, 9000), scene.Transform{}, Velocity{X: 1}) })
	app.Add(scene.Update, move, paint)
	app.Add(scene.Draw, draw)
}

func move(s *scene.Scene) {
	type mover struct {
		At *scene.Transform
		V  *Velocity
	}
	for _, m := range ecs.Query[mover](s.World) {
		m.At.X += m.V.X * s.Delta()
	}
}

func paint(s *scene.Scene) {
	for _, p := range ecs.Query[*Paint](s.World) {
		p.Red = 0 // edited
	}
}

func draw(s *scene.Scene) {
	for _, p := range ecs.Query[*Paint](s.World) {
		canvas.Screen(s).Fill(color.RGBA{R: p.Red, G: p.Green, B: 99, A: 255})
	}
}

func main() { molt.Run(Game, molt.Size(640, 360)) }
`

const gameSystem = `
type view%[1]d struct {
	At *scene.Transform
	C  *C%[2]d
}

func system%[1]d(s *scene.Scene) {
	dt := s.Delta()
	for e, v := range ecs.Query[view%[1]d](s.World) {
		distance := math.Hypot(v.At.X-%[1]d, v.At.Y)
		switch {
		case distance > 500:
			v.C.A -= v.At.X / distance * dt
			v.C.B -= v.At.Y / distance * dt
		case v.C.N > %[1]d:
			v.C.N = s.Rand().IntN(%[1]d + 1)
		case math.IsNaN(distance):
			s.Destroy(e)
		default:
			v.C.N++
		}
		v.At.X += math.Cos(v.C.A) * dt
		v.At.Y += math.Sin(v.C.B) * dt
	}
}
`

// plugin returns a file of components and systems, with an entity for each pair of neighbouring components.
func plugin(pkg string, z size) string {
	var decls, body, spawns strings.Builder
	for i := range z.components {
		fmt.Fprintf(&decls, "\ntype C%d struct {\n\tA, B float64\n\tN    int\n}\n", i)
		fmt.Fprintf(&body, "\tapp.Register(C%d{})\n", i)
		fmt.Fprintf(&spawns, "\ts.Spawn(scene.Transform{}, C%d{})\n\ts.Spawn(scene.Transform{}, C%[1]d{}, C%d{})\n", i, (i+1)%z.components)
	}
	for i := range z.systems {
		fmt.Fprintf(&decls, gameSystem, i, i%z.components)
		fmt.Fprintf(&body, "\tapp.Add(scene.Update, system%d)\n", i)
	}
	return fmt.Sprintf("package %s\n\nimport (\n\t\"math\"\n\n\t\"github.com/molt-engine/molt/ecs\"\n\t\"github.com/molt-engine/molt/scene\"\n)\n\n"+
		"func Plugin(app *scene.App) {\n\tapp.Add(scene.Start, start)\n%s}\n\nfunc start(s *scene.Scene) {\n%s}\n%s", pkg, &body, &spawns, &decls)
}

// generate writes a game of 10,000 entities, 1,000 of them from its scene file, which fills its window with one colour.
func generate(b *bench, z size) drive.Module {
	m := drive.NewModule(b)
	var imports, calls string
	for i := range z.packages {
		name := fmt.Sprint("part", i)
		m.Write(name+"/systems.go", plugin(name, z))
		imports, calls = imports+fmt.Sprintf("\t\"game/%s\"\n", name), calls+fmt.Sprintf("\t%s.Plugin(app)\n", name)
	}
	m.Write("systems.go", plugin("main", z))
	m.Write("main.go", fmt.Sprintf(gameMain, imports, calls))
	m.Write("main.scene.yaml", sceneText(999, "Velocity")+"  - components: {Paint: {green: 0, red: 0}}\n")
	return m
}
