package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

// outcome is how a command ended.
type outcome struct {
	t      *testing.T
	status int
	output string
}

func execute(t *testing.T, dir string, env []string, program string, args ...string) outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{t, cmd.ProcessState.ExitCode(), string(out)}
}

// command runs the sandbox to its end.
func command(t *testing.T, dir string, env []string, args ...string) outcome {
	t.Helper()
	return execute(t, dir, env, sandbox, args...)
}

// fails checks the status, and that for each of want some line mentions it.
func (o outcome) fails(status int, want ...string) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Fatalf("the exit status is %d, want %d:\n%s", o.status, status, o.output)
	}
next:
	for _, words := range want {
		for line := range strings.Lines(o.output) {
			if mentions(line, words) {
				continue next
			}
		}
		o.t.Fatalf("no line mentions %q:\n%s", words, o.output)
	}
	return o
}

func (o outcome) succeeds(want ...string) outcome {
	o.t.Helper()
	return o.fails(0, want...)
}

func (o outcome) inOneLine() {
	if o.t.Helper(); strings.Count(o.output, "\n") != 1 {
		o.t.Errorf("want one line, got:\n%s", o.output)
	}
}

func TestWhatCannotBeRun(t *testing.T) {
	m := write(t, counter, "empty/notes.txt", "", "lib/lib.go", "package lib\n", "plain/main.go", "package main\nfunc main() {}\n")
	command(t, m.Dir, nil, "run", "nowhere").fails(1, "nowhere is not a folder").inOneLine()
	command(t, m.Dir, nil, "run", "empty").fails(1, "empty has no Go files…sandbox new").inOneLine()
	command(t, m.Dir, nil, "run", "lib").fails(1, "package lib, not a main package").inOneLine()
	command(t, m.Dir, nil, "run", "plain").fails(1, "does not use molt…molt.Run").inOneLine()
	command(t, m.Dir, []string{"PATH="}, "run").fails(1, `no "go" command…install Go`).inOneLine()
	command(t, m.Dir, nil, "run", "-log=3").fails(2, "-log is 0, 1 or 2")
	command(t, m.Dir, nil, "play").fails(2, `no command "play"`)
	command(t, m.Dir, nil, "run", "-h").succeeds("-headless")
	if runtime.GOOS == "linux" {
		command(t, m.Dir, []string{"DISPLAY="}, "run").fails(1, "use -headless").inOneLine()
	}
}

func TestMistakesInTypesAreExplained(t *testing.T) {
	const source = `
type C struct{ N int }
type view struct{ C C }
func setup(app *scene.App) { app.Register(C{}) }
func show(s *scene.Scene) string { return fmt.Sprint(ecs.Count[view](s.World)) }
`
	g := attach(t, write(t, source), source, nil, "-headless").gets(wire.EventCrashed).says("view…*C…main.show…game.go:5")
	var types, values string
	for i := range 241 {
		types, values = types+fmt.Sprintf("type T%d int;", i), values+fmt.Sprintf("T%d(0), ", i)
	}
	g.edit("C C }", "C *C };"+types, "C{})", values+"C{})").gets(wire.EventCrashed).says("240…game.go:4")
}

func TestNewGame(t *testing.T) {
	t.Parallel()
	parent := drive.TempDir(t)
	m := drive.Module{T: t, Dir: filepath.Join(parent, "Mön Jeu")}
	command(t, parent, nil, "new", "Mön Jeu").succeeds("go tool sandbox run")
	command(t, parent, nil, "new", "Mön Jeu").fails(1, "is not empty").inOneLine()
	execute(t, m.Dir, nil, "go", "test").succeeds("ok")
	g := attach(t, m, "", nil, "-headless").gets(wire.EventReady)
	g.editFile("assets/main.scene.yaml", "speed: 200", "speed: 600").gets(wire.EventScene)
	g.editFile("main.go", "p.Score += c.Worth", "p.Score += 2 * c.Worth").gets(patched)
}

func TestReportInWords(t *testing.T) {
	source := one("type C struct{ A int; Names []string }", `s.Spawn(C{A: 1})`)
	g := &game{Session: write(t, source).Start(sandbox, nil, "-headless", "-log", "2", "-fast=false"), t: t, source: source}
	from := 0
	reports := func(want ...string) {
		for _, words := range want {
			var ok bool
			if _, from, ok = g.Stderr.Await(from, func(line string) bool { return mentions(line, words) }); !ok {
				t.Fatalf("no line mentions %q:\n%s", words, strings.Join(g.Stderr.All(), "\n"))
			}
		}
	}
	reports("molt: ready in…ms")
	g.edit("return all[C](s)", `return "!" + all[C](s)`)
	reports("molt: reloaded in…ms", "ms: notice…compile…link…restore", "state…rows…bytes…growth…ms…moved", "  C  …1…value by value")
	g.edit("; Names []string", "")
	reports("molt: reloaded", "molt: warning: C.Names…parked")
	g.edit("A int", "A itn")
	reports("molt: build failed", "  game.go:2:18: undefined: itn")
	for _, line := range g.Stdout.All() {
		if tick, _ := tickLine(line); tick < 0 {
			t.Errorf("the sandbox added %q to the game's output", line)
		}
	}
}

func TestShippedGameHasNoReloadCode(t *testing.T) {
	m := write(t, counter)
	linked := execute(t, m.Dir, nil, "go", "list", "-deps").succeeds("molt/scene").output
	for _, unwanted := range []string{"molt/reload/", "components/physics", "components/render", "vmhost", "fsnotify", "internal/snapshot"} {
		if strings.Contains(linked, unwanted) {
			t.Errorf("a shipped game links %s", unwanted)
		}
	}
}

func TestContract(t *testing.T) {
	m := copyGame(t, "tests/testdata/contract")
	execute(t, m.Dir, nil, "go", "test").succeeds("ok")
	attach(t, m, "", nil, "-headless").gets(wire.EventReady)
}

func TestReportStartsItsOwnLine(t *testing.T) {
	play(t, counter).patch("c.First++", `c.First++; print("no newline")`).patch("v1", "v2").patch("v2", "v3")
}
