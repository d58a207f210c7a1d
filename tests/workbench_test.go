package tests

import (
	"encoding/json"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

func (g *game) ctl(args ...string) (a wire.Answer) {
	g.t.Helper()
	if err := json.Unmarshal([]byte(command(g.t, g.Dir, nil, append([]string{"ctl"}, args...)...).succeeds().output), &a); err != nil {
		g.t.Fatal(err)
	}
	return a
}

// has waits for a field to have a value.
func (g *game) has(object, field, want string) {
	g.t.Helper()
	var got string
	if !drive.Await(func() bool { got = *g.ctl("get", object, field).Value; return got == want }) {
		g.t.Fatalf("%s of %s is %q, want %q", field, object, got, want)
	}
}

func (g *game) becomes(what string, match func(*wire.Status) bool) (s *wire.Status) {
	g.t.Helper()
	if !drive.Await(func() bool { s = g.ctl("status").Status; return match(s) }) {
		g.t.Fatalf("the game never came to be %s: %+v", what, *s)
	}
	return s
}

const runner = `
type Mood int
const ( Calm Mood = iota; Angry )
type Runner struct {
	Speed float64 ` + "`range:\"0,10\"`" + `
	Mood  Mood
	Shy   bool
	Motto string
}
type Rules struct{ Laps map[string]int }
var jumps int
func setup(app *scene.App) {
	app.Use(shape.Plugin, physics.Plugin)
	input.Bind(app, "go", "Right")
	app.Register(Runner{})
	app.Resource(Rules{map[string]int{"v1.0": 3}})
	app.Open("track.scene.yaml")
	app.Add(scene.Update, advance)
}
type running struct{ *Runner; At *scene.Transform }
func advance(s *scene.Scene) {
	for _, r := range ecs.Query[running](s.World) { r.At.X += input.Value(s, "go") * r.Speed }
}
func show(s *scene.Scene) string { _, r, _ := ecs.First[running](s.World); return fmt.Sprint(r.At.X) }
`

const (
	trackScene   = "objects:\n  - name: Ann # the fastest\n    prefab: runner.prefab.yaml\n    components:\n      Transform: {x: 100, y: 100}\n"
	runnerPrefab = "components:\n  Runner: {speed: 1}\n  Shape: {size: [20, 20], color: red}\n  Collider: {size: [60, 60]}\nchildren: [{name: Hat}]\n"
)

var trackFiles = []string{"track.scene.yaml", trackScene, "runner.prefab.yaml", runnerPrefab}

func TestCtl(t *testing.T) {
	g := play(t, runner, trackFiles...)
	refuses := func(status int, words string, args ...string) {
		t.Helper()
		command(t, g.Dir, nil, append([]string{"ctl"}, args...)...).fails(status, words)
	}
	start := g.ctl("pause").Status.Tick
	g.ctl("input", "right", "down")
	if end := g.ctl("step", "5").Status.Tick; end != start+5 {
		t.Errorf("five steps lead from %d to %d", start, end)
	}
	g.ctl("input", "Right", "up")
	g.has("Ann", "transform.x", "105")
	if a := g.ctl("objects"); a.Total != 2 || a.Objects[1].Name != "Hat" || a.Objects[1].Depth != 1 || g.ctl("objects", "runner").Total != 1 {
		t.Errorf("the objects are %+v", a.Objects)
	}
	for _, c := range [][3]string{{"Ann", "Runner.mood", "Angry"}, {"#1", "Runner.motto", "a: 'b' #c"}, {"Ann/Hat", "enabled", "false"},
		{"@resources", `Rules.laps.v1\.0`, "4"}, {"@variables", "jumps", "7"}, {"Ann", "Shape.color", "#00ff0080"}} {
		g.ctl("set", c[0], c[1], c[2])
		g.has(c[0], c[1], c[2])
	}
	refuses(1, "want a number", "set", "Ann", "Runner.speed", "fast")
	refuses(1, "did you mean speed", "get", "Ann", "Runner.sped")
	refuses(1, "no object #9", "get", "#9")
	refuses(1, "no picture", "screenshot", "a.png")
	refuses(2, "usage: set OBJECT", "set", "Ann")
	refuses(1, "no sandbox of yours", "-C", "..", "status")

	g.swap("Shy   bool", "Shy bool; Age int")
	if a := g.ctl("get", "Ann"); a.Status.Tick != start+5 || !a.Status.Paused || !slices.ContainsFunc(a.Fields, func(f wire.Field) bool { return f.Path == "Runner.age" }) {
		t.Errorf("after a swap while paused: %+v %+v", a.Status, a.Fields)
	}
	g.editFile("track.scene.yaml", "y: 100", "y: [").gets(wire.EventWarning)
	refuses(1, "nothing was written", "save")
	g.editFile("track.scene.yaml", "y: [", "y: 100").gets(wire.EventScene)
	g.ctl("save")
	if got, want := g.Read("track.scene.yaml"), trackScene+"      Runner: {mood: 1, motto: \"a: 'b' #c\"}\n      Shape: {color: \"#00ff0080\"}\n"; got != want {
		t.Errorf("the scene is\n%s\nwant\n%s", got, want)
	}
	if got := g.Read("runner.prefab.yaml"); !strings.HasSuffix(got, "[{name: Hat, enabled: false}]\n") {
		t.Errorf("the prefab is\n%s", got)
	}

	twin := attach(t, g.Module, runner, nil, "-headless").gets(wire.EventReady)
	refuses(1, "several sandboxes", "status")
	if a := g.ctl("-pid", fmt.Sprint(twin.Cmd.Process.Pid), "status"); a.Status.Paused || a.Status.Pid != twin.last.Pid {
		t.Errorf("the second sandbox says %+v", a.Status)
	}
}

func TestRewindAndLoop(t *testing.T) {
	g := play(t, runner, trackFiles...)
	g.ctl("pause")
	g.ctl("input", "Right", "down")
	end := g.ctl("step", "2400").Status
	g.ctl("input", "Right", "up")
	if end.Past < 30 || end.Past > 32 {
		t.Errorf("%v seconds can be rewound", end.Past)
	}
	g.swap("Shy   bool", "Age int; Shy bool", "* r.Speed", "* r.Speed * 2")
	at := g.ctl("rewind", "10").Status
	if back := end.Tick - at.Tick; back < 540 || back > 660 || at.Future == 0 {
		t.Fatalf("ten seconds back is %+v", at)
	}
	g.has("Ann", "Transform.x", fmt.Sprint(2500-(end.Tick-at.Tick)))
	g.ctl("rewind", "0")
	g.has("Ann", "Transform.x", "2500")

	g.ctl("loop", "start")
	g.ctl("input", "Right", "down")
	g.ctl("step", "10")
	g.ctl("input", "Right", "up")
	g.ctl("step", "10")
	g.ctl("loop", "end")
	g.ctl("resume")
	repeats := func(want string) {
		t.Helper()
		for range 2 {
			g.ticksOn()
			g.prints(fmt.Sprint("tick ", end.Tick+20, " ", want))
		}
	}
	repeats("2520")
	g.edit("r.Speed * 2", "r.Speed * 3")
	repeats("2530")
	g.ctl("set", "Ann", "Runner.speed", "2")
	repeats("2560")

	g.ctl("loop", "save", "testdata/dash.stretch")
	g.Write("game_test.go", `package main
import ("testing"; "github.com/molt-engine/molt/scene/scenetest")
func TestDash(t *testing.T) {
	s := scenetest.New(t, Game)
	if scenetest.Replay(s, "testdata/dash.stretch"); show(s) != "2530" { t.Error(show(s)) }
}`)
	command(t, g.Dir, nil, "test").succeeds("ok")
	g.ctl("loop", "stop")
	g.becomes("past the loop", func(s *wire.Status) bool { return s.Tick > end.Tick+20 && s.Loop == "" })
}

// A loop of one tick is nearly always in the middle of a turn.
func TestLeavingALoopAsItTurns(t *testing.T) {
	g := play(t, runner, trackFiles...)
	for range 8 {
		g.ctl("pause")
		g.ctl("loop", "start")
		end := g.ctl("step", "1").Status
		g.ctl("loop", "end")
		g.ctl("resume")
		g.ctl("loop", "stop")
		g.becomes("past the loop", func(s *wire.Status) bool { return s.Tick > end.Tick+1 && s.Loop == "" })
	}
}

func TestTheGameGoesOnWhenALoopCannotTurn(t *testing.T) {
	g := play(t, runner, append([]string{"fuse.go", `package main
import "os"
func init() { if _, err := os.Stat("blown"); err == nil { panic("blown") } }`}, trackFiles...)...)
	g.ctl("pause")
	g.ctl("loop", "start")
	end := g.ctl("step", "5").Status
	g.ctl("loop", "end")
	g.Write("blown", "")
	g.ctl("resume")
	g.becomes("past the loop", func(s *wire.Status) bool { return s.Tick > end.Tick+1 && s.Loop == "" })
}

// The panels, in a window of 960 by 540.
func TestPanels(t *testing.T) {
	g, w := playInWindow(t, runner, trackFiles...)
	w.Do("windowsize", w.id, "960", "540")
	click := func(x, y int) { w.Do("mousemove", fmt.Sprint(x), fmt.Sprint(y), "click", "1") }
	panel, field, hover, chosen := color.RGBA{0x17, 0x19, 0x21, 255}, color.RGBA{0x2b, 0x2f, 0x3d, 255}, color.RGBA{0x37, 0x3c, 0x4e, 255}, color.RGBA{0x33, 0x52, 0x85, 255}
	accent, veiled := color.RGBA{0x7a, 0xb0, 0xff, 255}, func(c color.RGBA) bool { return c.B > 0x18 && c.B < 0x22 }
	w.sees(48+270, 270, red)
	w.Do("key", "F1")
	w.seesThat(290, 200, "the list of keys", veiled)
	w.Do("key", "F1", "key", "F3")
	w.seesThat(13, 13, "the timings", veiled)
	w.Do("key", "F3", "key", "F4")
	w.sees(48+189, 270, color.RGBA{0x8f, 0xd9, 0xa8, 255})
	w.Do("key", "F4", "key", "F2")
	w.sees(900, 500, panel)

	// The game is now 630 wide, and its object at 197, 270.
	w.sees(197, 270, red)
	w.Do("mousemove", "197", "270", "mousedown", "1")
	w.sees(900, 44, chosen)
	w.Do("mousemove", "260", "270")
	g.has("Ann", "Transform.x", "132")
	w.Do("mouseup", "1")

	row := func(n int) int { return 34 + 160 + 3 + 22*n + 11 } // enabled, name, Transform and its five, Runner, ...
	w.sees(940, row(9), field)
	click(820, row(9))
	g.has("Ann", "Runner.speed", "4.5")
	click(900, row(10))
	w.sees(900, row(12)-2, hover)
	click(900, row(12)-2)
	g.has("Ann", "Runner.mood", "Angry")
	click(778, row(11))
	g.has("Ann", "Runner.shy", "true")
	click(900, row(12))
	w.sees(900, row(12)-10, accent)
	w.Do("type", "hi", "there")
	w.Do("key", "Right", "key", "Return")
	g.has("Ann", "Runner.motto", "hithere")

	w.sees(645, 498, chosen)
	click(645, 498)
	if g.gets(wire.EventScene); !strings.Contains(g.Read("track.scene.yaml"), "Transform: {x: 132, y: 100}\n      Runner: {speed: 4.5, mood: 1, shy: true, motto: hithere}") {
		t.Errorf("the scene is\n%s", g.Read("track.scene.yaml"))
	}
	click(700, 17)
	w.sees(700, 6, accent)
	w.Do("type", "hat")
	w.sees(900, 44, panel)
	w.Do("key", "Escape", "key", "F2", "key", "F6")

	paused := g.becomes("paused", func(s *wire.Status) bool { return s.Paused })
	w.Do("key", "F7")
	g.becomes("a tick on", func(s *wire.Status) bool { return s.Tick == paused.Tick+1 })
	w.sees(10, 514, chosen)
	click(300, 522)
	g.becomes("rewound", func(s *wire.Status) bool { return s.Tick < paused.Tick/2 && s.Future > 0 })
	w.Do("key", "F8", "key", "F9")
	from := g.becomes("marking", func(s *wire.Status) bool { return s.Loop == "marking" && s.Speed == 0.5 && !s.Paused })
	g.becomes("further", func(s *wire.Status) bool { return s.Tick > from.Tick+15 })
	w.Do("key", "F9")
	looping := g.becomes("looping", func(s *wire.Status) bool { return s.Loop == "playing" })
	g.becomes("round again", func(s *wire.Status) bool { return s.Pid != looping.Pid })
	w.sees(797, 514, field)
	click(797, 514)
	if !drive.Await(func() bool { _, err := os.Stat(g.Path("testdata/loop1.stretch")); return err == nil }) {
		t.Error("the loop was not saved")
	}
}

func TestFirstTestIsOfferedAndWatched(t *testing.T) {
	m := write(t, runner, trackFiles...)
	command(t, m.Dir, nil, "test").succeeds("has no tests")
	cmd := exec.CommandContext(t.Context(), sandbox, "test", m.Dir, "-watch")
	cmd.Stdin = strings.NewReader("y\n")
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the sandbox does not start")
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	lines, from := drive.Collect(stderr), 0
	says := func(words string) {
		var ok bool
		if _, from, ok = lines.Await(from, func(line string) bool { return strings.Contains(line, words) }); !ok {
			t.Fatalf("it never said %q: %s", words, lines.All())
		}
	}
	says("tests pass")
	m.Edit("runner.prefab.yaml", "speed: 1", "speed: fast")
	says("tests fail")
}

func TestBuildShipsOneFileThatLogsItsCrash(t *testing.T) {
	m := write(t, strings.Replace(runner, "{ _, r, _", `{ if s.Tick() == 5 { panic("at " + all[Runner](s)) }; _, r, _`, 1), trackFiles...)
	d, elsewhere := newDisplay(t), drive.Module{T: t, Dir: drive.TempDir(t)}
	command(t, m.Dir, nil, "build", "-o", elsewhere.Path("game")).succeeds("wrote")
	command(t, m.Dir, nil, "build", "-os", "amiga").fails(2, "windows, macos, linux or web")
	execute(t, elsewhere.Dir, append(d.Env, "XDG_CONFIG_HOME="+elsewhere.Dir), elsewhere.Path("game")).fails(2, "tick 4 100")
	if log := elsewhere.Read("molt/game/crash.log"); !mentions(log, "at {Speed:1…game.go:") {
		t.Errorf("the log is\n%s", log)
	}
}
