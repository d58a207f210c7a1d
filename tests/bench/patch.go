package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/bench/measure"
	"github.com/molt-engine/molt/tests/internal/drive"
)

const timedGame = `package main

import (
	"math"
	"time"

	"github.com/molt-engine/molt"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func Game(app *scene.App) {
	app.Add(scene.Start, func(s *scene.Scene) { s.World.SpawnBatch(make([]ecs.Entity, 100), scene.Transform{X: 1}) })
	app.Add(scene.Update, work)
}

//go:noinline
func turn(t *scene.Transform) { t.X, t.Y = math.Sqrt(t.X*t.X+t.Y*t.Y), t.Y*0.5+0 }

func work(s *scene.Scene) {
	start := time.Now()
	for range 1000 {
		for _, t := range ecs.Query[*scene.Transform](s.World) {
			turn(t)
		}
	}
	println(time.Since(start).Nanoseconds() / 100 + 0)
}

func main() { molt.Run(Game) }
`

func patches(b *bench) {
	sandbox := b.sandbox()
	m := drive.NewModule(b)
	m.Write("main.go", timedGame)
	// speed returns the median of what a game prints in its next ticks.
	speed := func(s *drive.Session) nanoseconds {
		var times []nanoseconds
		s.Stderr.Await(len(s.Stderr.All()), func(line string) bool {
			if n, err := strconv.Atoi(line); err == nil {
				times = append(times, nanoseconds(n)/1000)
			}
			return len(times) == 31
		})
		return measure.Median(times)
	}
	s := m.Start(sandbox, nil, "-headless", "-json")
	pids := []int{s.Cmd.Process.Pid, s.Expect(wire.EventReady).Pid}
	var before megabytes
	const warm, edits = 10, 1000
	for i := range warm + edits {
		if i == warm {
			before = b.usageOf(pids...).memory
		}
		m.Edit("main.go", fmt.Sprintf("0.5+%d }", i), fmt.Sprintf("0.5+%d }", i+1), fmt.Sprintf("+ %d)", i%2), fmt.Sprintf("+ %d)", 1-i%2))
		s.Expect(wire.EventPatched)
	}
	grown := b.usageOf(pids...).memory - before
	fresh := m.Start(sandbox, nil, "-headless", "-json")
	fresh.Expect(wire.EventReady)
	var times [2][]nanoseconds
	for range 11 { // in turns, since the machine's speed drifts
		times[0], times[1] = append(times[0], speed(s)), append(times[1], speed(fresh))
	}
	within("A call of a patched function, from another", measure.Median(times[0]), "a fresh build", measure.Median(times[1]), 1.1)
	s.Stop()
	fresh.Stop()
	row("Memory that 1,000 patches add, to the sandbox and the game", grown, "", "", "50 MB", grown < 50)

	var probed, replayed share
	for _, game := range []string{"examples/ember", "examples/nova", "examples/moth"} {
		editFunctions(b, sandbox, game, &probed, &replayed)
	}
	probed.report("Functions of the examples in which a new statement is patched")
	replayed.report("Edits to single functions in the examples' history that are patched")
}

type share struct{ patched, all int }

func (s share) report(work string) {
	row(work, count(s.patched), fmt.Sprint("of ", s.all), fmt.Sprintf("%d%%", 100*s.patched/max(s.all, 1)), "90%", 10*s.patched >= 9*s.all)
}

// functions returns the text of each in a file, by the part before its parameters.
func functions(file string) map[string]string {
	found, positions := map[string]string{}, token.NewFileSet()
	syntax, _ := parser.ParseFile(positions, "", file, parser.SkipObjectResolution)
	for _, d := range syntax.Decls {
		if f, ok := d.(*ast.FuncDecl); ok {
			found[file[f.Pos()-1:f.Name.End()-1]] = file[f.Pos()-1 : f.End()-1]
		}
	}
	return found
}

func git(args ...string) string {
	out, _ := exec.Command("git", append([]string{"-C", drive.Checkout()}, args...)...).Output() // without git there is no history
	return string(out)
}

// editFunctions goes from each earlier text of a function that still compiles to today's, and from today's to one with a statement more.
func editFunctions(b *bench, sandbox, game string, probed, replayed *share) {
	m := drive.NewModule(b).Copy(game)
	m.Write("probe.go", "package main\n\nvar probing bool\n")
	s := m.Start(sandbox, nil, "-headless", "-json")
	defer s.Stop()
	s.Expect(wire.EventReady)
	save := func(name, old, new string, into *share) (built bool) {
		m.Edit(name, old, new)
		r := s.Next()
		for r.Event.Event == wire.EventWarning {
			r = s.Next()
		}
		if into.all++; r.Event.Event == wire.EventPatched {
			into.patched++
		} else if os.Getenv("PHASES") != "" {
			fmt.Fprintln(os.Stderr, r.Message, r.Reason)
		}
		return r.Event.Event != wire.EventBuildFailed
	}
	paths, _ := filepath.Glob(m.Path("*.go"))
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		name := filepath.Base(path)
		for key, text := range functions(m.Read(name)) {
			seen := map[string]bool{"": true, text: true}
			for commit := range strings.FieldsSeq(git("log", "--format=%H", "--", game+"/"+name)) {
				if old := functions(git("show", commit+":"+game+"/"+name))[key]; !seen[old] {
					if seen[old] = true; save(name, text, old, new(share)) {
						save(name, old, text, replayed)
					} else {
						save(name, old, text, new(share))
					}
				}
			}
			body := strings.Index(text, " {") + 2
			save(name, text, text[:body]+" if probing { println() };"+text[body:], probed)
		}
	}
}
