package tests

import (
	"os"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
)

// unrelated is an edit that needs a swap and changes nothing.
var unrelated = []string{"func setup", "var _ int\nfunc setup"}

func TestCodeThatHasRunAtStartupSwaps(t *testing.T) {
	g := play(t, `
const base = 1
var table = build()
var greeting string
func build() []int { return []int{base, twice(1)} }
func twice(n int) int { return 2 * n }
func init() { greeting = "a" }
func setup(app *scene.App) { app.TickRate(60) }
func show(s *scene.Scene) string { return fmt.Sprint(table, greeting, s.TickRate()) }
`)
	g.swap("2 * n", "3 * n").says("twice is used at startup").shows("[1 3]a60")
	g.swap("base = 1", "base = 5").says("base is used at startup").shows("[5 3]a60")
	g.swap(`"a"`, `"b"`).says("init is used at startup").shows("[5 3]b60")
	g.swap("(60)", "(90)").says("setup is used at startup").warns().shows("[5 3]b90")
	g.everyTickOnce()
}

func TestStagesAcrossReloads(t *testing.T) {
	g := play(t, `
var log string
type C struct{}
func (*C) OnAwake(*scene.Scene, ecs.Entity)  { log += "awake " }
func (*C) OnEnable(*scene.Scene, ecs.Entity) { log += "enable " }
func (*C) OnStart(*scene.Scene, ecs.Entity)  { log += "onstart " }
var order string
func setup(app *scene.App) {
	app.Register(C{})
	app.Add(scene.Load, load)
	app.Add(scene.Start, start)
	app.Add(scene.Update, reset, a, b)
}
func load(s *scene.Scene)  { log += fmt.Sprint("load", ecs.Count[*C](s.World), " ") }
func start(s *scene.Scene) { log += "start "; s.Spawn(C{}) }
func reset(*scene.Scene)   { order = "" }
func a(*scene.Scene) { order += "a" }
func b(*scene.Scene) { order += "b" }
func c(*scene.Scene) { order += "c" }
func show(s *scene.Scene) string { return log + order }
`)
	const first = "load0 start awake enable onstart "
	g.shows(first + "ab")
	g.swap("reset, a, b", "reset, c, a").warns().shows(first + "load1 ca")
	g.patch(`"start "`, `"again "`).warns("start is part of the Start stage, which has already run; F5 restarts").shows(first + "load1 ca")
	g.swap(`"load"`, `"LOAD"`).says("load is used at startup").shows(first + "load1 LOAD1 ca")
}

func TestPackageVariables(t *testing.T) {
	g := play(t, `
type Stats struct{ Kills int }
type C struct{ Stats *Stats; Kills *int }
var stats Stats
var speed, lives = 10, 3
var born = time.Now().UnixNano()
var names = map[int]string{1: "one"}
func setup(app *scene.App) { app.Register(C{}); app.Add(scene.Start, start) }
func start(s *scene.Scene) { stats.Kills, lives, names[2] = 4, 2, "two"; s.Spawn(C{&stats, &stats.Kills}); fmt.Println("born", born) }
func show(s *scene.Scene) string {
	_, c, _ := ecs.First[*C](s.World)
	return fmt.Sprint(stats.Kills, c.Stats == &stats, c.Kills == &stats.Kills, speed, lives, names, " born ", born)
}
`)
	born := " " + g.line("its birth", func(line string) bool { return strings.HasPrefix(line, "born") })
	g.swap("Kills int }", "Deaths, Kills int }").warns().shows("4 true true 10 2 map[1:one 2:two]" + born)
	g.swap("10, 3", "20, 5").warns("variable lives: its initial value was edited, but the game has changed it too").shows("4 true true 20 2 map[1:one 2:two]" + born)
	g.swap("lives", "hearts").warns("variable hearts: taken to be lives", "Start stage").shows("4 true true 20 2 map[1:one 2:two]" + born)
}

func TestGoroutines(t *testing.T) {
	g := play(t, `
var mu sync.Mutex
var starts, stops int
func setup(app *scene.App) {
	app.Go(polite)
	app.Add(scene.Start, func(*scene.Scene) {
		go idle()
	})
}
func polite(ctx context.Context) {
	mu.Lock(); starts++; mu.Unlock()
	<-ctx.Done()
	mu.Lock(); stops++; mu.Unlock()
}
func rude(context.Context) { idle() }
func idle() { time.Sleep(time.Hour) }
func show(s *scene.Scene) string { mu.Lock(); defer mu.Unlock(); return fmt.Sprint(starts, stops) }
`)
	g.reaches("1 0").swap("app.Go(polite)", "app.Go(polite); app.Go(rude)").warns("a goroutine started at…" + g.lineOf("go idle") + "…app.Go").reaches("2 1")
	g.swap(unrelated...).warns("main.rude did not return within a second").reaches("3 2")
}

func TestEveryLocalPackageIsWatched(t *testing.T) {
	source := `
//go:embed words.txt
var words string
var _ embed.FS
func setup(app *scene.App) { app.Add(scene.Start, func(*scene.Scene) { lib.Count = 7 }) }
func show(s *scene.Scene) string { return fmt.Sprint(lib.Get(), lib.Count, mod.Name(), words) }
`
	m := write(t, source, "words.txt", "w1",
		"lib/lib.go", goFile("lib", "\nvar Count int\nfunc Get() int { return deep.N() + 1 }\n"),
		"lib/deep/deep.go", "package deep\nfunc N() int { return 10 }\n",
		"../one/go.mod", "module other.test/mod\ngo 1.26\n", "../one/mod.go", "package mod\nfunc Name() string { return \"m1\" }\n",
		"../two/go.mod", "module other.test/mod\ngo 1.26\n", "../two/mod.go", "package mod\nfunc Name() string { return \"n1\" }\n")
	m.Write("go.mod", m.Read("go.mod")+"require other.test/mod v0.0.0\nreplace other.test/mod => ../one\n")
	g := attach(t, m, source, nil, "-headless").gets(wire.EventReady).shows("11 7m1w1")

	g.Edit("lib/deep/deep.go", "10", "20") // inlined two packages up
	g.gets(patched).says("deep.N").shows("21 7m1w1")
	g.Edit("../one/mod.go", "m1", "m2")
	g.gets(patched).shows("21 7m2w1")
	g.Edit("lib/lib.go", "Count int", "Count int32")
	g.gets(wire.EventReloaded).warns("variable lib.Count: converted").shows("21 7m2w1")
	g.Write("words.txt", "w2")
	g.gets(wire.EventReloaded).says("an embedded file changed").warns().shows("21 7m2w2")
	g.Edit("go.mod", "../one", "../two")
	g.gets(wire.EventReloaded).shows("21 7n1w2")
	g.Edit("../two/mod.go", "n1", "n2")
	g.gets(patched).shows("21 7n2w2")
	g.everyTickOnce()
	if entries, _ := os.ReadDir(g.Path("lib")); len(entries) != 2 {
		t.Errorf("the sandbox left files in the game's folder: %v", entries)
	}
}

const hooked = `
type Inner struct{ File *os.File ` + "`reload:\"-\"`" + `; Fd int }
func (c *Inner) BeforeReload(state reload.State) { state["fd"] = Note{c.Fd + 1}; fmt.Println("before", c.Fd) }
func (c *Inner) AfterReload(state reload.State)  { fmt.Println("after", c.Fd, state["fd"]) }
func (c *Inner) ReloadPersisted()                { fmt.Println("persisted", c.Fd) }
func (c *Inner) ReloadFailed()                   { fmt.Println("failed", c.Fd) }
type Note struct{ N int }
type C struct{ Kept []Inner; Lost *Inner }
type R struct{ Inner }
var global = map[string]Inner{"k": {Fd: 40}}
func setup(app *scene.App) {
	app.Register(C{})
	app.Resource(R{Inner{Fd: 30}})
	app.Add(scene.Start, func(s *scene.Scene) { s.Spawn(C{Kept: []Inner{{Fd: 10}}, Lost: &Inner{Fd: 20}}) })
}
func show(s *scene.Scene) string { return "one" }
`

// hookCalls returns what the game has printed since the last edit, other than ticks.
func (g *game) hookCalls() string {
	from := g.seen
	g.ticksOn()
	var calls []string
	for _, line := range g.Stdout.All()[from:] {
		if tick, _ := tickLine(line); tick < 0 {
			calls = append(calls, line)
		}
	}
	return strings.Join(calls, ", ")
}

func TestHooks(t *testing.T) {
	needPatching(t)
	g := play(t, hooked)
	expect := func(want string) {
		t.Helper()
		if got := g.hookCalls(); got != want {
			t.Fatalf("hooks were called as\n\t%s\nwant\n\t%s", got, want)
		}
	}
	g.patch(`"one"`, `"two"`)
	expect("persisted 30, persisted 10, persisted 20, persisted 40")

	const before = "before 30, before 10, before 20, before 40, "
	g.edit(`return "two"`, `panic("no")`, "func setup", "var _ int\nfunc setup").gets(wire.EventCrashed)
	const after = "after 30 {31}, after 10 {11}, after 20 {21}, after 40 {41}"
	expect(before + after + ", " + after) // in the new process, and then in the old

	g.swap(`panic("no")`, `return "three"`, "; Lost *Inner", "", ", Lost: &Inner{Fd: 20}", "", "N int }", "Pad bool; N int }", "Note{c.Fd + 1}", "Note{N: c.Fd + 1}")
	expect(before + "after 30 {false 31}, after 10 {false 11}, after 40 {false 41}, failed 20")

	g.awaitCheckpoint().kill().gets(wire.EventCrashed)
	g.swap(`"three"`, `"four"`)
	expect("after 30 <nil>, after 10 <nil>, after 40 <nil>")
}

func TestCgoGame(t *testing.T) {
	if needPatching(t); !hasCgo() {
		t.Skip("there is no C compiler")
	}
	g := play(t, `
var calls int
func setup(app *scene.App) { app.Add(scene.Start, func(*scene.Scene) { calls = 5 }) }
func show(s *scene.Scene) string { return fmt.Sprint(lib.Answer(), calls) }
`, "lib/lib.go", "package lib\n\n// static int answer() { return 41; }\nimport \"C\"\n\nfunc Answer() int { return int(C.answer()) }\n")
	g.shows("41 5").gets(wire.EventWarning).says("every save will swap…game/lib uses cgo")
	g.Edit("lib/lib.go", "41", "42")
	g.gets(wire.EventReloaded).shows("42 5")
}
