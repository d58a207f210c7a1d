package tests

import (
	"slices"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
)

// one is a game with a component C, declared and spawned as given.
func one(decls, spawn string) string {
	return "\n" + decls + `
func setup(app *scene.App) {
	app.Register(C{})
	app.Add(scene.Start, start)
}
func start(s *scene.Scene) { ` + spawn + ` }
func show(s *scene.Scene) string { return all[C](s) }
`
}

// filled starts a game, and then empties its Start system, so that edits to types need not keep that compiling.
func filled(t *testing.T, decls, spawn string, files ...string) *game {
	t.Helper()
	g := play(t, one(decls, spawn), files...)
	g.edit(spawn, "").last = g.Next()
	return g
}

const removed = "removed…parked…undoing the edit"

func (g *game) moved(name, how string) *game {
	g.t.Helper()
	if !slices.ContainsFunc(g.last.State, func(m wire.Moved) bool { return m.Name == name && m.How == how }) {
		g.t.Fatalf("%s did not move as %q: %+v", name, how, g.last.State)
	}
	return g
}

func TestFieldsFollowTheirNames(t *testing.T) {
	g := filled(t, `type In struct{ P, Q int16 }
type C struct { A int; b float64; In In }`, `s.Spawn(C{1, 2, In{3, 4}}); s.Spawn(C{5, 6, In{7, 8}}, scene.Transform{})`)
	g.swap("func setup", "var _ int\nfunc setup").warns().moved("C", "block").shows("{A:1 b:2 In:{P:3 Q:4}}{A:5 b:6 In:{P:7 Q:8}}")
	g.swap("A int; b float64; In In", "In In; b float64; A int", "P, Q", "Q, P").warns().moved("C", "remap").shows("{In:{Q:4 P:3} b:2 A:1}{In:{Q:8 P:7} b:6 A:5}")
	g.swap("In In; b float64; A int }", "Base; In In }\ntype Base struct{ A int; b float64 }").warns().shows("{Base:{A:1 b:2} In:{Q:4 P:3}}{Base:{A:5 b:6} In:{Q:8 P:7}}")
	g.swap("Base; In In", "A int; Base; In In", "struct{ A int; b", "struct{ b").warns().shows("{A:1 Base:{b:2} In:{Q:4 P:3}}{A:5 Base:{b:6} In:{Q:8 P:7}}")
	g.everyTickOnce()
}

func TestAddedFieldsGetUnsharedDefaults(t *testing.T) {
	g := filled(t, `type C struct{ A int }`, `s.Spawn(C{1}); s.Spawn(C{2})`)
	g.swap("A int", "A int; Zero int; Max int; Bag map[string]int; List []int", "C{}", `C{Max: 9, Bag: map[string]int{"k": 0}, List: []int{0}}`,
		"return all", `for _, c := range ecs.Query[*C](s.World) { c.Bag["k"], c.List[0] = c.A, c.A }; return all`)
	g.warns("C.Max: added; 2 rows got the default 9…Go literals do not", "C.Bag", "C.List")
	g.shows("{A:1 Zero:0 Max:9 Bag:map[k:1] List:[1]}{A:2 Zero:0 Max:9 Bag:map[k:2] List:[2]}")
}

func TestRemovedFieldIsParkedAcrossReloads(t *testing.T) {
	g := filled(t, `type C struct{ A int; Tags []string }`, `s.Spawn(C{1, []string{"x"}}); s.Spawn(C{2, []string{"y", "z"}})`)
	g.swap("; Tags []string", "").warns("C.Tags…2 rows…" + removed).shows("{A:1}{A:2}")
	g.swap("A int", "Z bool; A int").warns().shows("{Z:false A:1}{Z:false A:2}")
	g.swap("A int", "A int; Tags []string").warns("C.Tags: 2 parked values given back").shows("{Z:false A:1 Tags:[x]}{Z:false A:2 Tags:[y z]}")
}

func TestRenamedFields(t *testing.T) {
	g := filled(t, `type C struct{ HP int; Name string; X, Y float64 }`, `s.Spawn(C{7, "n", 1, 2})`)
	g.swap("HP int", "Life int").warns("C.Life: taken to be HP, renamed, in 1 row").shows("{Life:7 Name:n X:1 Y:2}")
	g.swap("Life int; Name string", "Name string; Hits int32 `was:\"Life\"`").warns("C.Hits: converted from int to int32").shows("{Name:n Hits:7 X:1 Y:2}")
	g.swap("X, Y float64", "U, V, W float64").warns(`C.X…parked…U or V or W…was:"X"`, "C.Y…parked").shows("{Name:n Hits:7 U:0 V:0 W:0}")
	g.swap("U, V, W float64", "U float64 `was:\"Y\"`; V, W float64").warns("C.U: 1 parked value given back").shows("{Name:n Hits:7 U:2 V:0 W:0}")
}

func TestConversions(t *testing.T) {
	g := filled(t, `type C struct{ N int; F float64; S string; A [3]int }`, `s.Spawn(C{300, 0.1, "s", [3]int{1, 2, 3}}); s.Spawn(C{-5, 2, "t", [3]int{}})`)
	original := "{N:300 F:0.1 S:s A:[1 2 3]}{N:-5 F:2 S:t A:[0 0 0]}"
	g.swap("N int;", "N int8;", "F float64", "F float32", "S string", "S bool", "[3]int", "[2]int", "C{}", "C{N: 1}")
	g.warns("C.N: converted", "C.N: 1 row did not fit in int8…parked", "C.F: converted", "C.F: 1 row rounded", "C.S…does not convert; 2 rows…parked",
		"C.A: converted…no longer fit are parked", "C.N: the default went from 0 to 1")
	g.shows("{N:1 F:0.1 S:false A:[1 2]}{N:-5 F:2 S:false A:[0 0]}")
	g.swap("N int8;", "N int;", "F float32", "F float64", "S bool", "S string", "[2]int", "[3]int").shows(original)
	g.swap("[3]int", "[]int16").warns("C.A: converted from [3]int to []int16", "in C: converted from int to int16").shows(original)
	g.swap("[]int16", "[4]int").shows("{N:300 F:0.1 S:s A:[1 2 3 0]}{N:-5 F:2 S:t A:[0 0 0 0]}")
}

func TestChangedDefaults(t *testing.T) {
	g := play(t, `
type C struct{ Max int }
type Rules struct{ Gravity, Lives int }
func setup(app *scene.App) {
	app.Register(C{Max: 100})
	app.Resource(Rules{Gravity: 10, Lives: 3})
	app.Add(scene.Start, func(s *scene.Scene) { s.Spawn(ecs.Default[C](s.World)); ecs.Resource[Rules](s.World).Lives-- })
}
func show(s *scene.Scene) string { return all[C](s) + fmt.Sprint(*ecs.Resource[Rules](s.World)) }
`)
	g.swap("Max: 100", "Max: 200", "Gravity: 10, Lives: 3", "Gravity: 20, Lives: 9")
	g.warns("C.Max: the default went from 100 to 200; 1 row written by code", "Rules.Lives…the game has set it to 2").shows("{Max:100}{20 2}")
}

func TestEnumsFollowTheirNames(t *testing.T) {
	g := filled(t, `type Mood int
const ( Calm Mood = iota; Angry; Asleep )
type Flags uint8
const ( Wet Flags = 1 << iota; Hot; Lit )
type Points int
const Full Points = 100
type C struct{ M Mood; F Flags; P Points }`, `s.Spawn(C{Angry, Wet | Lit, Full}); s.Spawn(C{Asleep, Hot, 1})`)
	g.swap("iota; Angry", "iota; Bored; Angry", "Wet Flags", "Dry Flags", "iota; Hot; Lit", "iota; Lit; Hot; Wet", "= 100", "= 150")
	g.warns("C.M…2 rows…values follow Angry, Asleep", "C.F…values follow Wet, Hot, Lit").shows("{M:2 F:10 P:100}{M:3 F:4 P:1}")
	g.swap("Angry", "Furious").warns("C.M…Angry is taken to be Furious").shows("{M:2 F:10 P:100}{M:3 F:4 P:1}")
	g.swap("Furious; ", "").warns("removed: Furious", "C.M: 1 row held a removed constant…parked").shows("{M:0 F:10 P:100}{M:2 F:4 P:1}")
	g.swap("Asleep", "Asleep; Furious").warns("C.M: 1 parked value given back").shows("{M:3 F:10 P:100}{M:2 F:4 P:1}")
}

func TestRemovedAndRenamedTypes(t *testing.T) {
	g := play(t, `
type Armor struct{ Plates int }
func setup(app *scene.App) { app.Register(Armor{}); app.Add(scene.Start, start) }
func start(s *scene.Scene) {
	s.Spawn(scene.Name("a"), Armor{1}); s.Spawn(scene.Name("b")); s.Spawn(scene.Name("c"), Armor{3})
}
func show(s *scene.Scene) (text string) {
	for _, name := range []string{"a", "b", "c"} {
		e, _ := s.Find(name)
		text += fmt.Sprint(e, ecs.Get[Armor](s.World, e), ";")
	}
	return text
}
`, "lib/lib.go", "package lib\ntype Shell struct{ Plates int }\n")
	const armored = "#1 &{1};#2 <nil>;#3 &{3};"
	g.shows(armored).edit(", Armor{1}", "", ", Armor{3}", "").last = g.Next()
	with := g.source
	g.swap("type Armor struct{ Plates int }\n", "", "app.Register(Armor{}); ", "", " ecs.Get[Armor](s.World, e),", "")
	g.warns(`Armor: removed; 2 rows parked…app.Renamed("Armor"`).shows("#1;#2;#3;")
	g.swap(g.source, with).warns("Armor: 2 parked values given back").shows(armored)
	g.swap("Armor", "Shell").warns("type Shell: taken to be Armor").shows(armored)
	g.swap("type Shell struct{ Plates int }\n", "", "Shell", "lib.Shell").warns("type lib.Shell: taken to be Shell").shows(armored)
	g.swap("func setup", "type Hull struct{ Plates int8 }\nfunc setup", "lib.Shell", "Hull", "app.Add", `app.Renamed("lib.Shell", Hull{}); app.Add`)
	g.warns("Hull.Plates: converted").shows(armored)
	g.everyTickOnce()
}

func TestReferencesKeepSharingAndCycles(t *testing.T) {
	g := filled(t, `type Node struct{ V int; Next *Node }
type Shape interface{ Area() int }
type Square struct{ Side int }
func (q Square) Area() int { return q.Side * q.Side }
type C struct{ A, B *Node; S Shape; Index map[string]*Node; Whole, Tail []int; Self ecs.Entity; Scene *scene.Scene }`,
		`n := &Node{V: 1}; n.Next = &Node{2, n}; w := []int{1, 2, 3}; e := s.Spawn()
	ecs.Set(s.World, e, C{n, n.Next, Square{3}, map[string]*Node{"n": n}, w, w[1:], e, s})`)
	g.swap("V int; Next *Node", "Next *Node; Pad bool; V int32", "Side int }", "Pad string; Side int }", "return all[C](s)", `e, c, _ := ecs.First[*C](s.World)
	return fmt.Sprint(c.A.V, c.B.V, c.A.Next == c.B, c.B.Next == c.A, c.Index["n"] == c.A, c.S.Area(), &c.Whole[1] == &c.Tail[0], c.Self == e, c.Scene == s)`)
	g.warns("Node.V in C: converted…2 values").moved("C", "value by value").shows("1 2 true true true 9 true true true")
}

func TestNestedInterfacesAreCarried(t *testing.T) {
	g := filled(t, `type C struct{ Any any }`, `s.Spawn(C{map[string]any{"a": []any{1, []fmt.Stringer{time.Second}}}})`)
	g.swap(unrelated...).warns().shows("{Any:map[a:[1 [1s]]]}")
}

func TestMapKeysThatCollide(t *testing.T) {
	g := filled(t, `type Cell struct{ X, Y int }
type Gone struct{}
type C struct{ Grid map[Cell]string; Any map[any]int }`, `s.Spawn(C{map[Cell]string{{1, 0}: "a", {1, 5}: "b", {2, 5}: "c"}, map[any]int{Gone{}: 1, nil: 2}})`)
	g.swap("X, Y int", "X int").warns("Cell.Y in C…"+removed, `C.Grid: 1 element dropped…reload:"dropkeys"`)
	first := g.state()
	g.swap("X int", "X, Y int").shows("{Grid:map[{X:1 Y:0}:a {X:1 Y:5}:b {X:2 Y:5}:c] Any:map[<nil>:2 {}:1]}")
	g.swap("X, Y int", "X int", "map[Cell]string", "map[Cell]string `reload:\"dropkeys\"`").warns("Cell.Y in C").shows(first)
	g.swap("type Gone struct{}\n", "").warns("Gone, which is gone", "C.Any: 1 element dropped")
}

func TestFuncFields(t *testing.T) {
	g := play(t, `
type C struct{ Named, Literal, Library, Closure func(string) string }
func named(s string) string { return s + "1" }
func setup(app *scene.App) { app.Register(C{}); app.Add(scene.Start, start) }
func start(s *scene.Scene) {
	tick := fmt.Sprint(s.Tick())
	s.Spawn(C{named,
		func(s string) string { return s + "2" },
		strings.ToUpper,
		func(s string) string { return s + tick }})
}
func show(s *scene.Scene) string {
	_, c, _ := ecs.First[*C](s.World)
	return c.Named("n") + c.Literal("l") + c.Library("u") + c.Closure("c")
}
`)
	g.shows("n1l2Uc0")
	g.edit(`"1"`, `"3"`, `"2"`, `"4"`, "func named", "var _ int\nfunc named").gets(wire.EventReloaded)
	g.warns("C.Closure: 1 row held the closure…stub", "Start stage", "Start stage")
	g.shows("n3l4U").gets(wire.EventWarning).says("C.Closure was called")
}

func TestForeignAndSkippedValues(t *testing.T) {
	g := play(t, `
//molt:skip
type Cache struct{ Hits int }
type C struct {
	When  time.Time
	Tint  color.RGBA
	File  *os.File
	Lock  *sync.Mutex
	Once  sync.Once
	Memo  []int `+"`reload:\"-\"`"+`
	Cache Cache
}
//molt:skip
var scratch = 1
var done = make(chan int, 7)
func setup(app *scene.App) { app.Register(C{Memo: []int{9}}); app.Add(scene.Start, start) }
func start(s *scene.Scene) {
	c := ecs.Get[C](s.World, s.Spawn(C{When: time.Unix(99, 0), Tint: color.RGBA{R: 5}, File: os.Stdin, Lock: new(sync.Mutex), Memo: []int{1}, Cache: Cache{4}}))
	c.Lock.Lock()
	c.Once.Do(func() { scratch = 2 })
}
func show(s *scene.Scene) string {
	_, c, _ := ecs.First[*C](s.World)
	again := false
	c.Once.Do(func() { again = true })
	return fmt.Sprint(c.When.Unix(), c.Tint.R, c.File == nil, c.Lock.TryLock(), again, c.Memo, c.Cache, scratch, cap(done))
}
`)
	g.shows("99 5 false false false [1] {4} 2 7")
	g.swap("func setup", "var _ int\nfunc setup").shows("99 5 true true true [9] {0} 1 7")
	g.warns(`C.File: a *os.File cannot cross…Load system…reload:"-"`, "variable done…kept what the new process made…//molt:skip")
}
