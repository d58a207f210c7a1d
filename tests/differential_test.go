package tests

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

// revision is the declarations of two packages. lib has Keep, whose result is the game's state;
// Show, which describes what the code does with that; and Churn, which goroutines call.
type revision struct {
	name      string
	lib, deep string
	event     string // that the edit which leads to it must cause, if not empty
}

const comparedGame = `; import gc "runtime/debug"
var kept *lib.Kept
func init() { gc.SetGCPercent(1) }
func setup(app *scene.App) {
	app.Add(scene.Start, func(*scene.Scene) { kept = lib.Keep() })
	app.Go(churn)
	app.Go(churn)
}
func churn(ctx context.Context) {
	for ctx.Err() == nil { lib.Churn(); time.Sleep(100 * time.Microsecond) }
}
func show(s *scene.Scene) string { runtime.GC(); return lib.Show(kept) }
`

// freshResults returns what each revision shows when the go command builds it.
func freshResults(t *testing.T, m drive.Module, revisions []revision) []string {
	var imports, calls string
	for i, r := range revisions {
		folder := fmt.Sprint("fresh/r", i)
		m.Write(folder+"/lib.go", strings.Replace(goFile("lib", r.lib), "game/lib", "game/"+folder, 1))
		m.Write(folder+"/deep/deep.go", goFile("deep", r.deep))
		imports += fmt.Sprintf("import r%d \"game/%s\"\n", i, folder)
		calls += fmt.Sprintf("\tprintln(r%d.Show(r%[1]d.Keep()))\n", i)
	}
	m.Write("fresh/main.go", "package main\n"+imports+"func main() {\n"+calls+"}\n")
	execute(t, m.Dir, nil, "go", "build", "-o", "fresh.exe", "./fresh").succeeds()
	return strings.Split(execute(t, m.Dir, nil, m.Path("fresh.exe")).succeeds().output, "\n")
}

// compareWithFresh saves one revision after another in a running game, and returns how many were patched in.
func compareWithFresh(t *testing.T, revisions []revision) (patches int) {
	m := write(t, comparedGame, "lib/lib.go", goFile("lib", revisions[0].lib), "lib/deep/deep.go", goFile("deep", revisions[0].deep))
	want := freshResults(t, m, revisions)
	g := attach(t, m, comparedGame, nil, "-headless").gets(wire.EventReady).shows(want[0])
	for i, r := range revisions[1:] {
		if g.seen = len(g.Stdout.All()); r.lib != revisions[i].lib {
			g.Write("lib/lib.go", goFile("lib", r.lib))
		} else {
			g.Write("lib/deep/deep.go", goFile("deep", r.deep))
		}
		g.last = g.Next()
		if t.Logf("%s: %s (%s) %q", r.name, g.last.Message, g.last.Reason, g.last.Details); g.last.Event.Event == wire.EventPatched {
			patches++
		} else if g.last.Event.Event != wire.EventReloaded {
			t.Fatalf("%s: %s\n%s", r.name, g.last.Message, g.last.Stack)
		}
		if r.event != "" && g.last.Event.Event != r.event {
			t.Errorf("%s: want %s, got %s (%s)", r.name, r.event, g.last.Message, g.last.Reason)
		}
		// Code that an edit has only moved gets its line numbers a moment later.
		got, _, _ := strings.Cut(g.state(), " lines ")
		if results, _, _ := strings.Cut(want[i+1], " lines "); got != results {
			t.Fatalf("after %s, the game shows\n\t%s\nand a fresh build\n\t%s", r.name, got, results)
		}
		g.reaches(want[i+1])
	}
	g.everyTickOnce()
	last := len(revisions) - 1
	g.awaitCheckpoint().kill().gets(wire.EventCrashed)
	g.swap().shows(want[last])
	return patches
}

func TestGeneratedEditsMatchFreshBuilds(t *testing.T) {
	needPatching(t)
	rounds, _ := strconv.Atoi(os.Getenv("MOLT_ROUNDS"))
	for seed := range max(rounds, 1) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			const edits = 40
			p := newRandomProgram(uint64(seed))
			revisions := []revision{p.revision("the start")}
			for len(revisions) <= edits {
				if r, last := p.revision(p.edit()), revisions[len(revisions)-1]; r.lib != last.lib || r.deep != last.deep {
					revisions = append(revisions, r)
				}
			}
			patches := compareWithFresh(t, revisions)
			if t.Logf("%d of %d edits were patched", patches, edits); patches < edits/2 {
				t.Error("that tests too little of patching")
			}
		})
	}
}
