package molt_test

// What follows is quoted in docs.

import (
	"fmt"
	"log"
	"net"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/components/input"
	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/reload"
	"github.com/molt-engine/molt/scene"
)

type Velocity struct{ X, Y float64 }

type mover struct {
	At *scene.Transform
	V  *Velocity
}

func move(s *scene.Scene) {
	for _, m := range ecs.Query[mover](s.World) {
		m.At.X += m.V.X * s.Delta()
		m.At.Y += m.V.Y * s.Delta()
	}
}

func Game(app *scene.App) {
	app.Register(Velocity{})
	app.Add(scene.Update, move)
}

func ExampleRun() {
	molt.Run(Game, molt.Title("Moth"))
}

// Link is a resource with a connection, which no process can hand to another.
type Link struct {
	conn net.Conn `reload:"-"`
}

func (l *Link) BeforeReload(state reload.State) {
	if l.conn != nil {
		state["peer"] = l.conn.RemoteAddr().String()
		l.conn.Close()
	}
}

func (l *Link) AfterReload(state reload.State) {
	if peer, ok := state["peer"].(string); ok {
		l.conn, _ = net.Dial("tcp", peer)
	}
}

func Example_hooks() {
	molt.Run(func(app *scene.App) { app.Resource(Link{}) })
}

type Enemy struct {
	Name string
	HP   int
}

var enemies = assets.Loader[[]Enemy]{Decode: assets.JSON[[]Enemy]}

func listEnemies(s *scene.Scene) {
	for _, e := range enemies.Get(s, assets.Path("assets/enemies.json")) {
		fmt.Println(e.Name, e.HP)
	}
}

func Example_loader() {
	molt.Run(func(app *scene.App) { app.Add(scene.Start, listEnemies) })
}

type Hero struct{ Speed, Jump float64 }

type hero struct {
	*Hero
	Mover *physics.Mover
}

func Platformer(app *scene.App) {
	app.Use(physics.Plugin)
	input.Bind(app, "left", "Left", "StickLeft")
	input.Bind(app, "right", "Right", "StickRight")
	input.Bind(app, "jump", "Space", "PadA")
	input.BindAxis(app, "run", "left", "right")
	app.Register(Hero{Speed: 120, Jump: 320})
	app.Add(scene.Update, run)
}

func run(s *scene.Scene) {
	for _, h := range ecs.Query[hero](s.World) {
		h.Mover.Velocity.X = input.Axis(s, "run") * h.Speed
		if h.Mover.OnFloor && input.Pressed(s, "jump") {
			h.Mover.Velocity.Y = -h.Jump
		}
	}
}

func drawFog(s *scene.Scene) {
	screen := render.UpTo(s, 5)
	screen.DrawImage(render.Image(s, assets.Path("assets/fog.png")), &ebiten.DrawImageOptions{GeoM: render.View(s)})
}

func Example_components() {
	molt.Run(func(app *scene.App) {
		app.Use(Platformer, render.Plugin)
		app.Add(scene.Draw, drawFog)
	})
}

// oldGame stands for an existing ebiten.Game.
type oldGame struct{ frames int }

func (g *oldGame) Update() error              { g.frames++; return nil }
func (g *oldGame) Draw(*ebiten.Image)         {}
func (g *oldGame) Layout(w, h int) (int, int) { return w, h }

func Adopted(app *scene.App) {
	app.Resource(oldGame{})
	app.Add(scene.Update, func(s *scene.Scene) {
		if err := ecs.Resource[oldGame](s.World).Update(); err != nil {
			log.Print(err)
			s.Quit()
		}
	})
	app.Add(scene.Draw, func(s *scene.Scene) {
		ecs.Resource[oldGame](s.World).Draw(canvas.Screen(s))
	})
}

func Example_adopting() {
	molt.Run(Adopted, molt.Size(640, 480))
}
