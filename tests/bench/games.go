package main

import (
	"image/color"
	"strings"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/bench/measure"
	"github.com/molt-engine/molt/tests/internal/drive"
)

// wholeGame says where to edit a game that the sandbox has not been tuned to.
type wholeGame struct {
	name   string
	module drive.Module
	places
	system string // the first line of one that runs in every tick
}

// keepPlaying takes an example past its title, and past its end.
const keepPlaying = `
	app.Add(scene.Update, func(s *scene.Scene) { ecs.Resource[menus.Menus](s.World).Screen = menus.Playing }).WhilePaused()`

func example(b *bench, name string) drive.Module {
	m := drive.NewModule(b).Copy("examples/" + name)
	m.Edit("main.go", "import (", "import (\n\t\"github.com/molt-engine/molt/ecs\"", "\n\tapp.Open(", keepPlaying+"\n\tapp.Open(")
	return m
}

// largeGame has 50,000 lines in 20 packages, 200 component types and 400 tables.
func largeGame(b *bench) drive.Module {
	m := generate(b, size{systems: 100, packages: 19, components: 10})
	m.Edit("main.go", ", molt.Size(640, 360)", "")
	return m
}

func wholeGames(b *bench) {
	sandbox, display := b.sandbox(), drive.NewDisplay(b)
	for _, g := range []wholeGame{
		{"Ember", example(b, "ember"), places{"hero.go", "type Hero struct {\n", "assets/1-meadow.scene.yaml"}, "func jump(s *scene.Scene) {"},
		{"Nova", example(b, "nova"), places{"swarm.go", "type Drone struct {\n", "assets/arena.scene.yaml"}, "func swarm(s *scene.Scene) {"},
		{"50,000 lines", largeGame(b), places{"part7/systems.go", "type C3 struct {\n", "main.scene.yaml"}, "func system50(s *scene.Scene) {"},
	} {
		g.report(&editor{b, g.module, g.places, display, color.RGBA{B: 99, A: 255}}, sandbox)
	}
}

func (g wholeGame) addProbe(e *editor) {
	const imports = "import (\n\t\"game/probe\""
	e.Copy("tests/bench/testdata/probe")
	e.Edit("main.go", "import (", imports, "\n\tapp.Open(", "\n\tapp.Use(probe.Plugin)\n\tapp.Open(")
	e.Edit(g.code, "import (", imports, g.system, g.system+"\n\tprobe.Of(s).Red = 0 // edited")
	e.Write(g.scene, strings.Replace(e.Read(g.scene), "green: 0, red: 0", "", 1)+"  - components: {Tint: {green: 0, red: 0}}\n")
	e.Write("assets/probe.png", square(16, color.RGBA{255, 255, e.shown.B, 255}))
}

func (g wholeGame) report(e *editor, sandbox string) {
	g.addProbe(e)
	restart := e.restart()
	cmd, lines := e.run("restarted")
	shipped, _ := e.frameCost(lines, cmd.Process.Pid)
	e.kill(cmd)

	s := e.session(sandbox)
	defer s.Stop()
	cost, interval := e.frameCost(s.Stdout, s.Cmd.Process.Pid, s.last.Pid)
	within(g.name+": processor time of a frame", cost, "shipped", shipped, 2)
	row(g.name+": time between frames", interval, "", "", "", true)
	faster(g.name+": function edit", e.medianOf(15, func() { e.editBody() }, s.expect(wire.EventPatched)), "restart", restart, 25)
	faster(g.name+": layout edit", e.medianOf(9, e.editLayout, s.expect(wire.EventReloaded)), "restart", restart, 3.5)
	row(g.name+": its pause", measure.Median(s.pauses), "", "", "", true)
	within(g.name+": scene edit", e.medianOf(15, e.editScene, s.expect(wire.EventScene)), "a frame", frame, 3)
	within(g.name+": image edit", e.medianOf(15, func() {
		e.shown.B++
		e.Write("assets/probe.png", square(16, color.RGBA{255, 255, e.shown.B, 255}))
	}, s.expect(wire.EventAsset)), "a frame", frame, 3)
}
