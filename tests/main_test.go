// Package tests runs the real sandbox and the real toolchain on games whose source it edits.
package tests

import (
	"fmt"
	"go/version"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/link"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

var sandbox string

// patched is the event for an edit to a function's body.
var patched = map[bool]string{true: wire.EventPatched, false: wire.EventReloaded}[canPatch]

var canPatch = patch.Supported && link.Supports(version.Lang(runtime.Version()))

func needPatching(t *testing.T) {
	if !canPatch {
		t.Skip("there is no patching here")
	}
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "molt-test")
	var output []byte
	if err == nil {
		sandbox, output, err = drive.BuildSandbox(dir)
	}
	if err != nil {
		fmt.Printf("%v\n%s", err, output)
		os.Exit(1)
	}
	status := m.Run()
	os.RemoveAll(dir)
	os.Exit(status)
}

// game is a session on a game whose game.go has setup(app), and show(s), which is printed after every tick.
type game struct {
	*drive.Session
	t      *testing.T
	source string
	last   drive.Report
	seen   int // lines of output that precede the last edit
}

const mainFile = `
func Game(app *scene.App) {
	setup(app)
	app.Add(scene.Late, tell)
}

func tell(s *scene.Scene) { fmt.Println("tick", s.Tick(), show(s)) }

// all prints every T.
func all[T any](s *scene.Scene) (text string) {
	for _, c := range ecs.Query[*T](s.World) {
		text += fmt.Sprintf("%+v", *c)
	}
	return text
}

func main() { molt.Run(Game, molt.Size(320, 200), molt.Title("probe")) }
`

var importable = []string{"context", "embed", "errors", "fmt", "image", "image/color", "io", "math", "os", "reflect", "runtime", "slices", "sort",
	"strconv", "strings", "sync", "sync/atomic", "time", "game/lib", "game/lib/deep", "other.test/mod",
	"github.com/hajimehoshi/ebiten/v2", "github.com/hajimehoshi/ebiten/v2/inpututil", "github.com/hajimehoshi/ebiten/v2/exp/textinput",
	"github.com/molt-engine/molt", "github.com/molt-engine/molt/ecs", "github.com/molt-engine/molt/scene", "github.com/molt-engine/molt/reload",
	"github.com/molt-engine/molt/assets"}

func init() {
	for name := range strings.FieldsSeq("audio camera canvas debug input particles physics render shape sprite text tilemap ui") {
		importable = append(importable, module+"/components/"+name)
	}
}

// goFile puts a package clause and the imports that some declarations need on their first line.
func goFile(pkg, decls string) string {
	header := "package " + pkg
	for _, path := range importable {
		name := strings.TrimSuffix(path, "/v2")
		if name = name[strings.LastIndex(name, "/")+1:]; regexp.MustCompile(`[^\w."]` + name + `\.[A-Z]`).MatchString(decls) {
			header += "; import " + strconv.Quote(path)
		}
	}
	return header + decls
}

// write makes a module of game.go's declarations, and of further names and texts of files.
func write(t *testing.T, source string, files ...string) drive.Module {
	t.Parallel()
	m := drive.NewModule(t)
	m.Write("main.go", goFile("main", mainFile))
	m.Write("game.go", goFile("main", source))
	for i := 0; i < len(files); i += 2 {
		m.Write(files[i], files[i+1])
	}
	return m
}

func attach(t *testing.T, m drive.Module, source string, env []string, flags ...string) *game {
	return &game{Session: m.Start(sandbox, env, append(flags, "-json", "-log=2")...), t: t, source: source}
}

// play starts a game without a window.
func play(t *testing.T, source string, files ...string) *game {
	t.Helper()
	return attach(t, write(t, source, files...), source, nil, "-headless").gets(wire.EventReady)
}

// edit saves game.go with replacements.
func (g *game) edit(oldNew ...string) *game {
	g.t.Helper()
	g.source, g.seen = drive.Replace(g.t, g.source, oldNew...), len(g.Stdout.All())
	g.Write("game.go", goFile("main", g.source))
	return g
}

func (g *game) gets(kind string) *game {
	g.t.Helper()
	if g.last = g.Expect(kind); kind == wire.EventReady && !canPatch && g.last.Message == "ready" {
		g.Expect(wire.EventWarning) // which says so
	}
	return g
}

func (g *game) swap(oldNew ...string) *game {
	g.t.Helper()
	return g.edit(oldNew...).gets(wire.EventReloaded)
}

func (g *game) patch(oldNew ...string) *game {
	g.t.Helper()
	return g.edit(oldNew...).gets(patched)
}

// tickLine splits a line that tell printed.
func tickLine(line string) (tick int, state string) {
	if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && fields[0] == "tick" {
		tick, _ = strconv.Atoi(fields[1])
		return tick, fields[2]
	}
	return -1, ""
}

// line returns the first line since the last edit that matches.
func (g *game) line(what string, match func(string) bool) string {
	g.t.Helper()
	line, _, ok := g.Stdout.Await(g.seen, match)
	if lines := g.Stdout.All(); !ok {
		g.t.Fatalf("the game never printed %s; its last lines:\n%s\n%s", what, strings.Join(lines[max(0, len(lines)-5):], "\n"), strings.Join(g.Stderr.All(), "\n"))
	}
	return line
}

// state returns what show said in the first tick of the last reload.
func (g *game) state() string {
	g.t.Helper()
	_, state := tickLine(g.line(fmt.Sprint("tick ", g.last.Tick), func(line string) bool {
		tick, _ := tickLine(line)
		return tick == g.last.Tick
	}))
	return state
}

func (g *game) shows(want string) *game {
	g.t.Helper()
	if got := g.state(); got != want {
		g.t.Fatalf("the game shows\n\t%s\nwant\n\t%s\nwarnings: %q", got, want, g.last.Warned)
	}
	return g
}

// reaches waits for show to say something.
func (g *game) reaches(want string) *game {
	g.t.Helper()
	g.line(want, func(line string) bool { _, state := tickLine(line); return state == want })
	return g
}

// prints waits for a line that the game prints by itself.
func (g *game) prints(want string) *game {
	g.t.Helper()
	g.line(want, func(line string) bool { return line == want })
	return g
}

// ticksOn waits for a tick that has not been printed yet, and returns it.
func (g *game) ticksOn() (tick int, state string) {
	g.t.Helper()
	g.seen = len(g.Stdout.All())
	return tickLine(g.line("another tick", func(line string) bool { tick, _ := tickLine(line); return tick >= 0 }))
}

// warns checks that the last reload had exactly these warnings, each given as words that it contains, separated by "…".
func (g *game) warns(want ...string) *game {
	g.t.Helper()
	for _, words := range want {
		if !slices.ContainsFunc(g.last.Warned, func(w string) bool { return mentions(w, words) }) {
			g.t.Errorf("no warning mentions %q", words)
		}
	}
	if len(g.last.Warned) != len(want) || g.t.Failed() {
		g.t.Fatalf("want %d warnings, got:\n%s", len(want), strings.Join(g.last.Warned, "\n"))
	}
	return g
}

// says checks the message, reason and stack of the last event.
func (g *game) says(words string) *game {
	g.t.Helper()
	if text := g.last.Message + "\n" + g.last.Reason + "\n" + g.last.Stack; !mentions(text, words) {
		g.t.Fatalf("the report does not mention %q:\n%s\nstandard error:\n%s", words, text, strings.Join(g.Stderr.All(), "\n"))
	}
	return g
}

func mentions(text, words string) bool {
	return !slices.ContainsFunc(strings.Split(words, "…"), func(part string) bool { return !strings.Contains(text, part) })
}

// everyTickOnce checks that no tick so far has run twice or been skipped.
func (g *game) everyTickOnce() {
	g.t.Helper()
	next := 1
	for _, line := range g.Stdout.All() {
		if tick, _ := tickLine(line); tick == next {
			next++
		} else if tick >= 0 {
			g.t.Fatalf("tick %d follows tick %d", tick, next-1)
		}
	}
}

// lineOf returns "game.go:N" for the line that has some text.
func (g *game) lineOf(text string) string {
	before, _, _ := strings.Cut(g.source, text)
	return fmt.Sprint("game.go:", 1+strings.Count(before, "\n"))
}
