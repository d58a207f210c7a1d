package tests

import (
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

// window is a game's window on a display of its own, at the top left, under the pointer.
type window struct {
	*drive.Display
	t  *testing.T
	id string
}

func newDisplay(t *testing.T) *drive.Display {
	if !drive.HasDisplay() && os.Getenv("MOLT_REQUIRE_DISPLAY") == "" {
		t.Skip("this test needs Xvfb and xdotool")
	}
	return drive.NewDisplay(t)
}

func findWindow(t *testing.T, d *drive.Display, title string) window {
	t.Helper()
	w := window{d, t, d.Do("search", "--sync", "--onlyvisible", "--name", "^"+title+"$")}
	d.Do("windowmove", "--sync", w.id, "0", "0", "windowfocus", "--sync", w.id, "mousemove", "300", "190")
	return w
}

// playInWindow starts a game in a window of 320 by 200.
func playInWindow(t *testing.T, source string, files ...string) (*game, window) {
	t.Helper()
	m := write(t, source, files...)
	d := newDisplay(t)
	g := attach(t, m, source, d.Env).gets(wire.EventReady)
	return g, findWindow(t, d, "probe")
}

// sees waits for a pixel to have a colour.
func (w window) sees(x, y int, want color.RGBA) {
	w.t.Helper()
	w.seesThat(x, y, fmt.Sprint(want), func(c color.RGBA) bool { return c == want })
}

func (w window) seesThat(x, y int, what string, match func(color.RGBA) bool) {
	w.t.Helper()
	if !drive.Await(func() bool { return match(w.Pixel(x, y)) }) {
		w.t.Fatalf("the pixel at %d,%d is %v, want %s", x, y, w.Pixel(x, y), what)
	}
}

// The left edge of the panel for a failure.
const failureX, failureY = 10, 20

var failureColor = color.RGBA{0xff, 0x6b, 0x6b, 0xff}

func TestExampleIsEditedWhileItIsPlayed(t *testing.T) {
	m := copyGame(t, "examples/moth")
	m.Edit("main.go", "app.Add(scene.Draw", "app.Add(scene.Late, tell); app.Add(scene.Draw", "fly, hunt,", "fly,")
	m.Write("tell.go", goFile("main", `
func tell(s *scene.Scene) {
	_, m, _ := ecs.First[moth](s.World)
	if math.Abs(m.V.X) < 1 { m.V.X = 0 }
	fmt.Println("tick", s.Tick(), m.V.X == 0, m.At.X)
}
`))
	d := newDisplay(t)
	g := attach(t, m, "", d.Env).gets(wire.EventReady).shows("true 480")
	w, pid := findWindow(t, d, "Moth"), g.last.Pid

	d.Do("keydown", "Right")
	g.line("a move", func(line string) bool { return strings.Contains(line, "false") })
	d.Do("keyup", "Right")
	g.ticksOn()
	_, place := tickLine(g.line("a halt", func(line string) bool { return strings.Contains(line, "true") }))
	var x float64
	if _, err := fmt.Sscanf(place, "true %g", &x); err != nil || x == 480 {
		t.Fatalf("the moth is at %q", place)
	}
	body := color.RGBA{120, 84, 52, 255}
	w.sees(int(x), 270, body)

	g.editFile("draw.go", "120, 84, 52", "250, 20, 20").gets(patched).shows(place)
	if body = (color.RGBA{250, 20, 20, 255}); canPatch && g.last.Pid != pid {
		t.Error("the patch replaced the process")
	}
	w.sees(int(x), 270, body)

	g.editFile("main.go", "Thrust  float64", "Lives int\nThrust float64").gets(wire.EventReloaded).shows(place)

	night := color.RGBA{16, 18, 36, 255}
	w.seesThat(int(x), 300, "the glow", func(c color.RGBA) bool { return c != night })
	g.editFile("main.go", ", Glow{}", "", "drawGlows, ", "")
	if g.gets(wire.EventReloaded).shows(place); !mentions(strings.Join(g.last.Warned, "\n"), "Glow: removed…parked") {
		t.Errorf("the warnings are %q", g.last.Warned)
	}
	g.gets(wire.EventWarning).says("spark.prefab.yaml…Glow")
	w.sees(int(x), 300, night)

	g.editFile("draw.go", "func drawMoth", "fun drawMoth").gets(wire.EventBuildFailed)
	w.sees(failureX, failureY, failureColor)
	g.ticksOn()
	g.editFile("draw.go", "fun drawMoth", "func drawMoth").gets(patched).shows(place)
	w.sees(failureX, failureY, night)
	w.sees(int(x), 270, body)

	if again := findWindow(t, d, "Moth"); again.id != w.id {
		t.Error("the window was replaced")
	}
	g.everyTickOnce()
}

const painter = `
type Log struct{ Presses, Clicks int; Typed string; Wheel float64 }
func setup(app *scene.App) { app.Resource(Log{}); app.Add(scene.Update, listen); app.Add(scene.Draw, draw) }
func listen(s *scene.Scene) {
	log := ecs.Resource[Log](s.World)
	if inpututil.IsKeyJustPressed(ebiten.KeyUp) { log.Presses++ }
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) { log.Clicks++ }
	log.Typed += string(ebiten.AppendInputChars(nil))
	_, y := ebiten.Wheel()
	log.Wheel += y
}
func draw(s *scene.Scene) { canvas.Screen(s).Fill(color.RGBA{0, 0, 200, 255}) }
func show(s *scene.Scene) string {
	x, y := ebiten.CursorPosition()
	return fmt.Sprint(ebiten.IsKeyPressed(ebiten.KeyUp), *ecs.Resource[Log](s.World), x, y, s.Window().Width)
}
`

var blue = color.RGBA{0, 0, 200, 255}

func TestInputAndWindowPassThrough(t *testing.T) {
	g, w := playInWindow(t, painter)
	w.Do("mousemove", "30", "40", "click", "1", "click", "4", "type", "hi")
	w.Do("keydown", "Up")
	g.reaches("true {1 1 hi 1} 30 40 320")

	g.swap(unrelated...).shows("true {1 1 hi 1} 30 40 320")
	w.Do("keyup", "Up")
	g.reaches("false {1 1 hi 1} 30 40 320")

	w.Do("windowsize", w.id, "640", "400")
	g.reaches("false {1 1 hi 1} 15 20 640")
	w.sees(630, 300, blue)
	g.patch("log.Wheel += y", `log.Wheel += y; s.Window().Title = "renamed"`)
	g.swap(unrelated...).shows("false {1 1 hi 1} 15 20 640")
	if findWindow(t, w.Display, "renamed").id != w.id {
		t.Error("the window was replaced")
	}
	g.everyTickOnce()

	g.seen = len(g.Stdout.All())
	w.Do("key", "F5")
	if g.gets(wire.EventReady).says("restarted"); g.last.Tick != 1 || !strings.Contains(g.state(), "{0 0  0}") {
		t.Errorf("after F5, tick %d shows %s", g.last.Tick, g.state())
	}
}

func TestFailuresShowInTheWindow(t *testing.T) {
	g, w := playInWindow(t, painter+"var _ = 0\n")
	for _, also := range [][]string{nil, unrelated} {
		good := g.source
		g.edit(append([]string{"{ canvas", "{ if s.Tick() > 0 { panic(`in a frame`) }; canvas"}, also...)...).gets(wire.EventCrashed).says("in a frame…main.draw")
		w.sees(failureX, failureY, failureColor)
		w.sees(310, 195, blue)
		g.ticksOn()
		g.edit(g.source, good).gets(patched)
		w.sees(failureX, failureY, blue)
	}
	g.awaitCheckpoint().kill().gets(wire.EventCrashed)
	w.sees(failureX, failureY, failureColor)
	g.swap("0, 0, 200", "0, 200, 0")
	w.sees(failureX, failureY, color.RGBA{0, 200, 0, 255})
}

func TestShippedGameIsAnOrdinaryWindow(t *testing.T) {
	m := write(t, strings.Replace(painter, "log.Presses++", "s.Quit()", 1))
	d := newDisplay(t)
	execute(t, m.Dir, nil, "go", "build", "-o", "shipped").succeeds()
	cmd := exec.CommandContext(t.Context(), m.Path("shipped"))
	cmd.Env = append(os.Environ(), d.Env...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	findWindow(t, d, "probe").sees(100, 100, blue)
	d.Do("key", "Up")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestTextInputReachesTheGameAcrossASwap(t *testing.T) {
	g, w := playInWindow(t, `
type Typed struct{ Text string }
func setup(app *scene.App) { app.Resource(Typed{}) }
func show(s *scene.Scene) string {
	c, typed := scene.Local[textinput.Composer](s), ecs.Resource[Typed](s.World)
	c.OnNewSession = func() *textinput.SessionOptions { return &textinput.SessionOptions{CaretBounds: image.Rect(0, 0, 1, 9)} }
	c.OnCommit = func(commit *textinput.Commit) { typed.Text += commit.Text() }
	c.Update()
	return "[" + typed.Text + "]"
}
`)
	// Nothing tells when the window has begun to listen.
	typeUntil := func(key, want string) {
		t.Helper()
		if !drive.Await(func() bool { w.Do("key", key); _, state := g.ticksOn(); return strings.Contains(state, want) }) {
			t.Fatalf("the game never got %q", want)
		}
	}
	typeUntil("a", "[a")
	g.swap("Text string", "Text string; N int")
	typeUntil("b", "ab")
}
