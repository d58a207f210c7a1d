package tests

import (
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

const writtenDeep = `
var Escaped *int
func Small(n int) int { return n + 1 }
func Look(p *int) int { return *p }
func Largest[T int | float64](a, b T) T { return max(a, b) }
`

const writtenLib = `
const limit = 3
type Shape interface{ Area() int }
type Square struct{ Side int }
func (q Square) Area() int { return q.Side * q.Side }
func (q Square) name() string { return "square" }
type Framed struct{ Square }
type Stack[T any] struct{ Items []T }
func (s *Stack[T]) Top() T { return s.Items[len(s.Items)-1] }
type Kept struct {
	Shapes []Shape
	Named, Literal func(int) int
	ByType map[any]int
	Stack Stack[string]
}
func double(n int) int { return 2 * n }
func Keep() *Kept {
	return &Kept{[]Shape{Square{2}, &Framed{Square{3}}}, double,
		func(n int) int { return n + 10 },
		map[any]int{Square{1}: 1, [2]Square{}: 2}, Stack[string]{[]string{"a", "b"}}}
}
func upTo(yield func(int) bool) {
	for i := 0; i < limit && yield(i); i++ {}
}
func from(n int) func(func(int) bool) { return func(yield func(int) bool) { yield(n + 30) } }
func helper(n int) int { return n - 1 }
func extra(k *Kept) any { return nil }
func Churn() { deep.Small(helper(1)) }
func Show(k *Kept) string {
	sum, local := 0, 5
	for i := range upTo { sum += i }
	for i := range from(local) { sum += 100 * i }
	area := k.Shapes[0].Area
	return fmt.Sprint(area(), k.Shapes[1].Area(), k.Named(4), k.Literal(4), sum, deep.Small(1), deep.Look(&local), deep.Largest(1, 2), deep.Largest(1.5, 2),
		k.Stack.Top(), helper(9), extra(k), " lines ", where())
}
func where() int { _, _, line, _ := runtime.Caller(0); return line }
`

func TestWrittenEditsMatchFreshBuilds(t *testing.T) {
	needPatching(t)
	revisions := []revision{{lib: writtenLib, deep: writtenDeep}}
	edit := func(event, name string, oldNew ...string) {
		r := revisions[len(revisions)-1]
		if r.name, r.event = name, event; strings.Contains(r.lib, oldNew[0]) {
			r.lib = drive.Replace(t, r.lib, oldNew...)
		} else {
			r.deep = drive.Replace(t, r.deep, oldNew...)
		}
		revisions = append(revisions, r)
	}
	patch := func(name string, oldNew ...string) { edit(wire.EventPatched, name, oldNew...) }
	swap := func(name string, oldNew ...string) { edit(wire.EventReloaded, name, oldNew...) }
	body := "return nil"
	extra := func(name, next string, oldNew ...string) {
		patch(name, append([]string{"any { " + body + " }", "any { " + next + " }"}, oldNew...)...)
		body = next
	}
	patch("a method, through interfaces, an embedding and a method value", "q.Side * q.Side", "q.Side * 7")
	patch("a function that is held as a value", "2 * n", "3 * n")
	patch("a literal that is held", "n + 10", "n + 20")
	patch("a constant", "limit = 3", "limit = 5")
	patch("the body of a range over a function", "sum += i }", "sum += i * i }")
	patch("an iterator that captures", "n + 30", "n + 40")
	patch("a function that another package inlines", "n + 1", "n + 2")
	patch("an argument that now escapes", "return *p", "Escaped = p; runtime.GC(); return *Escaped + 1")
	patch("a generic function", "max(a, b)", "min(a, b)")
	patch("a generic method", "len(s.Items)-1", "0")
	patch("an edit undone", "q.Side * 7", "q.Side * q.Side")
	patch("inserted lines", "func upTo", "\n\n// A comment.\nfunc upTo")
	patch("a new function", "return n - 1 }", "return added(n) }\nfunc added(n int) int { return n - 2 }")
	patch("another signature", "added(n) }", "int(added(1.5, n)) }", "added(n int) int { return n - 2", "added(f float64, n int) float64 { return f * float64(n)")
	patch("a removed function", "int(added(1.5, n)) }\nfunc added(f float64, n int) float64 { return f * float64(n) }", "n }")
	extra("a library's function that nothing used", `return math.Erfinv(0.5) + math.Atan2(1, 2)`)
	extra("a library's function with tables", `return strings.ToTitle("ǆ") + strconv.QuoteToGraphic("\a")`)
	extra("types as keys", `return k.ByType[Square{1}] + k.ByType[[2]Square{}]`)
	extra("types in reflection", `return reflect.TypeOf(map[Square][]Framed{}) == reflect.MapOf(reflect.TypeOf(Square{}), reflect.SliceOf(reflect.TypeOf(Framed{})))`)
	extra("a new instance of a generic type", `return (&Stack[Square]{[]Square{{4}}}).Top()`)
	extra("a type in another interface", `var s Shape = Framed{Square{2}}; return fmt.Sprint(s.Area(), s == any(Framed{Square{2}}).(Shape))`)
	extra("a new type with methods", `return fmt.Sprint(Dot{1}, Shape(Dot{2}).Area())`,
		"func Churn", "type Dot struct{ N int }\nfunc (d Dot) Area() int { return d.N }\nfunc (d Dot) String() string { return `dot` }\nfunc Churn")
	extra("a type switch", `switch k.Shapes[1].(type) { case fmt.Stringer: return 1; case interface{ Area() int }: return 2 }; return 3`)
	extra("a fault, recovered", `return func() (r any) { defer func() { r = recover() }(); return k.Shapes[0].Area() + (*Square)(nil).Side }()`)
	extra("a deep recursion", `var down func(int) int; down = func(n int) int { if p := &n; n > 0 { return down(n-1) + *p }; runtime.GC(); return 0 }; return down(2000)`)
	swap("a new method", "func Churn", "func (q Square) String() string { return `sq` }\nfunc Churn", body, "return k.Shapes")
	swap("a field", "Side int }", "Side int; Name *string }", "Square{1}", "Square{Side: 1}", "Square{2}", "Square{Side: 2}", "Square{3}", "Square{Side: 3}")
	patch("a method of a type that was loaded at the start", "`sq`", "`SQ`")
	swap("a variable", "func Churn", "var table = map[string]*Square{`a`: {Side: limit}}\nvar blank [64]*int\nfunc Churn", "return k.Shapes", "blank[9] = new(4); runtime.GC(); return table[`a`].Side + *blank[9]")
	swap("the signature of a function that is held", "double(n int) int { return 3 * n }", "double(n int) (m int) { return 4 * n }")
	patch("inserted lines, above code that was loaded at the start", "type Shape", "\n\ntype Shape")
	compareWithFresh(t, revisions)
}

func TestLiveClosureIsNotPatched(t *testing.T) {
	needPatching(t)
	g := play(t, `
var next func() string
func setup(app *scene.App) { app.Add(scene.Update, prepare) }
func prepare(s *scene.Scene) {
	if word := fmt.Sprint("w", s.TickRate()); s.Tick() == 1 || next() == "" { next = func() string { return word } }
}
func show(s *scene.Scene) string { return next() }
`)
	g.swap("return word", `return fmt.Sprint(word, s.TickRate())`).says("closure prepare.func1 may be in use").shows("w6060")
}

func TestGoroutineInsideAnEditedFunction(t *testing.T) {
	needPatching(t)
	g := play(t, `
var word atomic.Value
func setup(app *scene.App) { app.Go(work) }
func work(ctx context.Context) { word.Store("old"); <-ctx.Done() }
func show(s *scene.Scene) string { return fmt.Sprint(word.Load()) }
`)
	g.reaches("old").swap(`"old"`, `"new"`).says("a goroutine is inside work").reaches("new")
}

func TestNewQueriesArePatched(t *testing.T) {
	g := play(t, one("type C struct{ N int }", `s.Spawn(C{1}, scene.Transform{X: 5}); s.Spawn(C{2})`))
	g.patch("func show", "type placed struct{ *C; At *scene.Transform }\nfunc show",
		"return all[C](s)", "e, p, _ := ecs.First[placed](s.World); return fmt.Sprint(p.N, p.At.X, ecs.Get[scene.Camera](s.World, e), all[scene.Transform](s)[:4])")
	g.shows("1 5 <nil>{X:5")
}

func TestDebugBuildsSwap(t *testing.T) {
	if testing.Short() {
		t.Skip("this compiles every dependency again")
	}
	g := attach(t, write(t, counter), counter, nil, "-headless", "-debug")
	g.last = g.Expect(wire.EventReady)
	g.gets(wire.EventWarning).says("dlv attach")
	g.swap("v1", "v2").shows("v2 true")
}
