package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
)

// counter counts ticks in a component, and does what the file "order" says between the two halves of a tick.
const counter = `
type C struct{ First, Second int }
func setup(app *scene.App) {
	app.Register(C{})
	app.Add(scene.Start, func(s *scene.Scene) { s.Spawn(C{}) })
	app.Add(scene.Update, count)
}
func count(s *scene.Scene) {
	_, c, _ := ecs.First[*C](s.World)
	c.First++
	obey()
	c.Second++
}
func obey() {
	order, _ := os.ReadFile("order")
	if len(order) > 0 { os.Remove("order") }
	switch string(order) {
	case "panic": panic("as ordered")
	case "exit": os.Exit(3)
	case "fatal": var mu sync.Mutex; mu.Unlock()
	case "loop": for {}
	}
}
func show(s *scene.Scene) string {
	_, c, _ := ecs.First[*C](s.World)
	return fmt.Sprint("v1 ", c.First == s.Tick() && c.Second == s.Tick())
}
`

func hasCgo() bool {
	out, _ := exec.Command("go", "env", "CGO_ENABLED").Output()
	return strings.TrimSpace(string(out)) == "1"
}

// awaitCheckpoint waits for the second tick of the last reload, before which a process takes its first checkpoint.
func (g *game) awaitCheckpoint() *game {
	g.t.Helper()
	g.line("a later tick", func(line string) bool { tick, _ := tickLine(line); return tick > g.last.Tick })
	return g
}

func (g *game) kill() *game {
	g.t.Helper()
	p, err := os.FindProcess(g.last.Pid)
	if err != nil || g.last.Pid == 0 || p.Kill() != nil {
		g.t.Fatalf("cannot kill the game, process %d", g.last.Pid)
	}
	return g
}

func TestCompileErrors(t *testing.T) {
	broken := strings.Replace(counter, "c.First++", "c.Frist++", 1)
	g := attach(t, write(t, broken), broken, nil, "-headless").gets(wire.EventBuildFailed).says(":10:4: c.Frist undefined")
	if f := g.last.Faults[0]; f.File != "game.go" || f.Line != 10 || f.Column != 4 {
		t.Errorf("the fault is %+v", f)
	}
	g.edit("Frist", "First").gets(wire.EventReady).shows("v1 true")
	pid := g.last.Pid
	g.edit("obey()\n", "obey(\n").gets(wire.EventBuildFailed).says("game.go:12:")
	g.ticksOn()
	g.edit("obey(\n", "obey(); lib.New()\n").gets(wire.EventBuildFailed).says("game.go:1:…game/lib")
	g.Write("lib/lib.go", "package lib\nimport _ \"game\"\nfunc New() {}\n")
	g.gets(wire.EventBuildFailed).says("import")
	if g.patch("; lib.New()", "").shows("v1 true"); g.last.Pid != pid && canPatch {
		t.Error("undoing a mistake replaced the process")
	}
	g.Write("extra.go", "package main\nimport \"strings\"\n")
	g.gets(wire.EventBuildFailed).says(`extra.go:2:8: "strings" imported and not used`)
	g.everyTickOnce()
}

func TestNewCodeThatFailsIsRolledBack(t *testing.T) {
	g := play(t, counter)
	good := g.source
	for _, c := range []struct{ old, new, says string }{
		{"func setup", "var _ = func() int { panic(`in an initialiser`) }()\nfunc setup", "panic: in an initialiser"},
		{"app.Register(C{})", "", "C is not a registered component…app.Register(C{})"},
		{"func setup", "func (*C) AfterReload(reload.State) { panic(`in a hook`) }\nfunc setup", "panic: in a hook…AfterReload"},
		{"app.Register(C{})", "app.Register(C{}); app.Add(scene.Load, func(*scene.Scene) { os.Exit(9) })", "exit status 9"},
		{"c.Second++", "c.Second++; var _ struct{ x int } = *(*struct{ x int })(nil); panic(0) }\nvar _ int\nfunc _() {", "main.count…game.go:12"},
	} {
		if g.edit(g.source, strings.Replace(good, c.old, c.new, 1)).gets(wire.EventCrashed).says(c.says); !g.last.RolledBack {
			t.Errorf("%s: not rolled back", c.says)
		}
		if _, state := g.ticksOn(); state != "v1 true" {
			t.Fatalf("%s: the old game shows %q", c.says, state)
		}
	}
	g.everyTickOnce()
}

func TestFailedPatchIsRolledBack(t *testing.T) {
	g := play(t, counter).patch("v1", "v2")
	g.edit("c.Second++", "\n\npanic(`patched`)").gets(wire.EventCrashed).says("panic: patched…main.count…" + g.lineOf("panic(`patched"))
	if _, state := g.ticksOn(); state != "v2 true" || !g.last.RolledBack {
		t.Fatalf("after the rollback, the game shows %q", state)
	}
	g.patch("panic(`patched`)", "c.Second++", "v2", "v3").shows("v3 true")
}

func TestLaterDeathResumesFromCheckpoint(t *testing.T) {
	g := play(t, counter)
	for i, c := range []struct{ order, says string }{
		{"panic", "panic: as ordered…main.obey…" + g.lineOf(`case "panic"`)},
		{"exit", "exit status 3"},
		{"fatal", "fatal error: sync: unlock of unlocked mutex"},
		{"kill", "ended"},
		{"loop", "stuck for 5s…main.obey"},
	} {
		start := g.last.Tick
		g.line("a second of play", func(line string) bool { tick, _ := tickLine(line); return tick > start+70 })
		if c.order == "kill" {
			g.kill()
		} else {
			g.Write("order", c.order)
		}
		g.gets(wire.EventCrashed).says(c.says)
		lines := g.Stdout.All()
		reached, _ := tickLine(lines[len(lines)-1])
		version := fmt.Sprint("v", i+2)
		g.swap(fmt.Sprint("v", i+1), version).says("resumed from the checkpoint").shows(version + " true")
		if lost := reached + 1 - g.last.Tick; lost > 60 {
			t.Errorf("%s: %d ticks were lost", c.order, lost)
		}
	}
	g.kill().gets(wire.EventCrashed)
	g.swap().shows("v6 true") // saved as it was
}

func TestParkedDataSurvivesACrash(t *testing.T) {
	g := filled(t, `type C struct{ A, B int }`, `s.Spawn(C{1, 2})`)
	g.swap("A, B int", "A int").awaitCheckpoint().kill().gets(wire.EventCrashed)
	g.swap("A int", "A, B int").shows("{A:1 B:2}")
}

func TestHookThatCrashesTheOldProcess(t *testing.T) {
	g := play(t, counter+"func (*C) BeforeReload(reload.State) { panic(`old hook`) }\n").awaitCheckpoint()
	g.edit("panic(`old hook`)", "", "v1", "v2", "func setup", "var _ int\nfunc setup").gets(wire.EventCrashed).says("old hook")
	g.gets(wire.EventReloaded).says("resumed from the checkpoint").reaches("v2 true")
}

func TestWaysOfSaving(t *testing.T) {
	g := play(t, `
func setup(app *scene.App) {}
func show(s *scene.Scene) string { return word() }
`, "word.go", "package main\nfunc word() string { return `w0` }\n")
	word := func(w string) string { return "package main\nfunc word() string { return `" + w + "` }\n" }
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	path := g.Path("word.go")
	// A slow machine may show the sandbox the state between two steps, which does not compile.
	settles := func(want string) {
		t.Helper()
		for g.last = g.Next(); g.last.Event.Event == wire.EventBuildFailed; {
			g.last = g.Next()
		}
		g.shows(want)
	}

	check(os.WriteFile(path, []byte(word("truncated")), 0o666))
	settles("truncated")

	check(os.Rename(path, path+"~"))
	check(os.WriteFile(path, []byte(word("moved aside")), 0o666))
	settles("moved aside")

	g.Write("word.go", "\uFEFF"+strings.ReplaceAll("\n\n"+word("windows"), "\n", "\r\n"))
	settles("windows")

	// None of these is a reload, or the next event would not be the one for the edit after them.
	g.Write("word.go", g.Read("word.go"))
	for _, name := range []string{"notes.txt", ".#word.go", "word_test.go", "_old.go", "word_plan9.go", "tools/main.go"} {
		g.Write(name, "not Go")
	}
	g.Write("ignored.go", "//go:build ignore\n\npackage other\n")
	g.Write("word.go", word("quiet"))
	g.gets(patched).shows("quiet")

	g.Write("word.go", goFile("main", "\nfunc word() string { return deep.Word }\n"))
	g.Write("lib/deep/deep.go", "package deep\nconst Word = `new folder`\n")
	settles("new folder")
	check(os.Rename(g.Path("lib"), g.Path("old")))
	g.Write("lib/deep/deep.go", "package deep\nconst Word = `replaced folder`\n")
	settles("replaced folder")
	g.Edit("lib/deep/deep.go", "replaced", "still watched")
	settles("still watched folder")

	var calls []string
	for i := range 20 {
		calls = append(calls, fmt.Sprintf("f%d()", i))
	}
	g.Write("word.go", "package main\nfunc word() string { return "+strings.Join(calls, "+")+" }\n")
	for i, call := range calls {
		g.Write(fmt.Sprintf("f%d.go", i), "package main\nfunc "+call+" string { return `x` }\n")
	}
	settles(strings.Repeat("x", 20))
	g.everyTickOnce()
}

func TestLastSaveWins(t *testing.T) {
	g := play(t, counter)
	edits := [][]string{unrelated, {"c.First++", "c.First+++"}, {"c.First+++", "c.First++"}, {"obey()\n", "panic(1)\n"}, {"panic(1)\n", "obey()\n"}, {}}
	const saves = 24
	for i := range saves {
		g.edit(append([]string{fmt.Sprintf("v%d ", i+1), fmt.Sprintf("v%d ", i+2)}, edits[i%len(edits)]...)...)
		for range i * 7 % 11 { // so that saves land in every phase of a reload
			g.ticksOn()
		}
	}
	g.seen = 0
	g.reaches(fmt.Sprintf("v%d true", saves+1))
}

func TestSaveEndsAStartThatNeverFinishes(t *testing.T) {
	g := play(t, counter)
	g.edit("func setup", "func init() { fmt.Println(`stuck`); for {} }\nfunc setup").prints("stuck")
	g.swap("for {} }\nfunc setup", "}\nfunc setup", "v1", "v2").shows("v2 true").everyTickOnce()
}

// ends waits until, and reports whether, no process has the game's output open.
func (g *game) ends() bool {
	g.Stdout.Await(0, func(string) bool { return false })
	return g.Stdout.Ended()
}

func (g *game) leftovers() []string {
	found, _ := filepath.Glob(filepath.Join(g.Temp, "molt-*"))
	return found
}

func TestKilledSandboxLeavesNothing(t *testing.T) {
	g := play(t, counter)
	g.edit("obey()\n", "fmt.Println(`stuck`); for obey(); ; {}\n", "c.Second++", "").prints("stuck")
	if err := g.Cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if !g.ends() {
		t.Fatal("the game outlived the sandbox")
	}
	if len(g.leftovers()) != 1 {
		t.Fatalf("a killed sandbox left %v", g.leftovers())
	}
	g.edit(g.source, strings.Replace(counter, "obey()\n", "s.Quit()\n", 1))
	next := attach(t, g.Module, "", []string{"TMPDIR=" + g.Temp, "TMP=" + g.Temp}, "-headless")
	if err := next.Cmd.Wait(); err != nil || len(g.leftovers()) > 0 {
		t.Errorf("the next sandbox ended with %v, and left %v", err, g.leftovers())
	}
}
