package main

import (
	"fmt"
	"image/color"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/bench/measure"
	"github.com/molt-engine/molt/tests/internal/drive"
)

const frame = nanoseconds(time.Second) / 60

func (b *bench) sandbox() string {
	path, output, err := drive.BuildSandbox(drive.TempDir(b))
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return path
}

// editor saves a generated game's files, and watches the screen of the X server for the result.
type editor struct {
	*bench
	drive.Module
	places
	display *drive.Display
	shown   color.RGBA
}

// places is where a game is edited.
type places struct {
	code      string // the file with "Red = 0 //", and with
	component string // the line after which a field is added
	scene     string // the file with "green: 0, red"
}

func newEditor(b *bench, d *drive.Display, z size) *editor {
	return &editor{b, generate(b, z), places{"main.go", "type Velocity struct {\n", "main.scene.yaml"}, d, color.RGBA{B: 99, A: 255}}
}

func (e *editor) awaitScreen() {
	if !drive.Await(func() bool { return e.display.Pixel(640, 360) == e.shown }) {
		e.Fatalf("the screen shows %v, not %v", e.display.Pixel(640, 360), e.shown)
	}
}

// medianOf times saves until they are on screen. Each comes at a random point of a frame, when the last one has settled.
func (e *editor) medianOf(saves int, save func(), after func()) nanoseconds {
	var times []nanoseconds
	for range saves {
		time.Sleep(400*time.Millisecond + rand.N(time.Second/60))
		times = append(times, measure.Timed(func() { save(); e.awaitScreen() }))
		after()
	}
	return measure.Median(times)
}

// editBody changes the colour, and leaves a mark that keeps the go command from having seen the text before.
func (e *editor) editBody(also ...string) {
	e.shown.R++
	e.Edit(e.code, append(also, fmt.Sprintf("Red = %d //", e.shown.R-1), fmt.Sprintf("Red = %d // %d", e.shown.R, rand.Int()))...)
}

func (e *editor) editDrawing() {
	e.shown.B++
	e.Edit("main.go", fmt.Sprintf("B: %d,", e.shown.B-1), fmt.Sprintf("B: %d,", e.shown.B))
}

func (e *editor) editLayout() {
	e.editBody(e.component, fmt.Sprintf("%s\tF%d int32\n", e.component, e.shown.R))
}

func (e *editor) editScene() {
	e.shown.G++
	e.Edit(e.scene, fmt.Sprintf("green: %d, red", e.shown.G-1), fmt.Sprintf("green: %d, red", e.shown.G))
}

func (e *editor) start(program string, args ...string) (stop func()) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = e.Dir, append(os.Environ(), e.display.Env...)
	e.must(cmd.Start())
	return func() {
		_ = cmd.Process.Signal(os.Interrupt) // it may have ended
		_ = cmd.Wait()                       // its status is that of the signal
	}
}

func (e *editor) goCommand(env []string, args ...string) {
	cmd := exec.Command("go", args...)
	if cmd.Dir, cmd.Stderr, cmd.Env = e.Dir, os.Stderr, append(os.Environ(), env...); cmd.Run() != nil {
		e.Fatalf("go %v failed", args)
	}
}

// restart is what a developer does without molt. The old game is closed beforehand, which is not counted.
func (e *editor) restart() nanoseconds {
	e.goCommand(nil, "build", "-o", "restarted")
	var stop func()
	return e.medianOf(5, func() {
		e.editBody()
		e.goCommand(nil, "build", "-o", "restarted")
		stop = e.start(e.Path("restarted"))
	}, func() { stop() })
}

type reloadTimes struct{ body, drawing, layout, scene nanoseconds }

// session is a running sandbox, and its last report.
type session struct {
	*drive.Session
	last   drive.Report
	pauses []nanoseconds // of its swaps
}

func (e *editor) session(sandbox string, flags ...string) *session {
	s := &session{Session: e.Start(sandbox, e.display.Env, append(flags, "-json", "-log=2")...)}
	s.expect(wire.EventReady)()
	return s
}

// expect returns what checks the next report, but for warnings such as that there is no sound.
func (s *session) expect(kind string) func() {
	return func() {
		for s.last = s.Next(); s.last.Event.Event == wire.EventWarning; {
			s.last = s.Next()
		}
		if kind == wire.EventReloaded {
			s.pauses = append(s.pauses, nanoseconds(s.last.PauseMs*1e6))
		}
		if r := s.last; r.Event.Event != kind {
			s.T.Fatalf("want the event %s, got %s: %s (%s)", kind, r.Event.Event, r.Message, r.Reason)
		} else if os.Getenv("PHASES") != "" {
			fmt.Fprintln(os.Stderr, kind, r.Ms, r.Phases, r.Details)
		}
	}
}

func (e *editor) inSandbox(sandbox string) (t reloadTimes) {
	s := e.session(sandbox)
	defer s.Stop()
	t.body = e.medianOf(21, func() { e.editBody() }, s.expect(wire.EventPatched))
	t.drawing = e.medianOf(21, e.editDrawing, s.expect(wire.EventPatched))
	t.scene = e.medianOf(21, e.editScene, s.expect(wire.EventScene))
	t.layout = e.medianOf(9, e.editLayout, s.expect(wire.EventReloaded))
	return t
}

// withGoLinker times a layout edit as it is on a platform without patching.
func (e *editor) withGoLinker(sandbox string) nanoseconds {
	s := e.session(sandbox, "-fast=false")
	defer s.Stop()
	return e.medianOf(9, e.editLayout, s.expect(wire.EventReloaded))
}

// withAir times air, a tool that rebuilds and restarts a program on every save, with its defaults.
func (e *editor) withAir() nanoseconds {
	folder := drive.TempDir(e.bench)
	e.goCommand([]string{"GOBIN=" + folder}, "install", "github.com/air-verse/air@v1.67.4")
	defer e.start(filepath.Join(folder, "air"))()
	e.awaitScreen()
	return e.medianOf(5, func() { e.editBody() }, func() {})
}

func reloads(b *bench) {
	sandbox, display := b.sandbox(), drive.NewDisplay(b)
	e := newEditor(b, display, size{systems: 20, components: 10})
	restart, small := e.restart(), e.inSandbox(sandbox)
	faster("Function edit, save to screen", small.body, "restart", restart, 25)
	faster("Edit of a function that calls Ebitengine", small.drawing, "restart", restart, 25)
	faster("Layout edit, 10,000 entities", small.layout, "restart", restart, 3.5)
	faster("Layout edit with -fast=false, as on macOS", e.withGoLinker(sandbox), "restart", restart, 3.5)
	within("Edit of a scene file of 1,000 objects", small.scene, "a frame", frame, 3)
	air := e.withAir()
	faster("Function edit", small.body, "air", air, none)
	faster("Layout edit", small.layout, "air", air, none)

	tenfold := newEditor(b, display, size{systems: 200, components: 100}).inSandbox(sandbox)
	within("Function edit, with ten times the code in the package", tenfold.body, "the small game", small.body, 1.5)
}
