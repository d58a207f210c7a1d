package scene_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // which the command line overrides
	os.Exit(m.Run())
}

func panics(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("the panic is %q, want %q in it", got, want)
		}
	}()
	f()
}

type Log struct{ Calls []string }

func note(s *scene.Scene, text string) {
	log := ecs.Resource[Log](s.World)
	log.Calls = append(log.Calls, text)
}

func logged(s *scene.Scene) string {
	defer func() { *ecs.Resource[Log](s.World) = Log{} }()
	return strings.Join(ecs.Resource[Log](s.World).Calls, " ")
}

type Actor struct{ Name string }

func (a *Actor) OnAwake(s *scene.Scene, _ ecs.Entity)   { note(s, "awake:"+a.Name) }
func (a *Actor) OnEnable(s *scene.Scene, _ ecs.Entity)  { note(s, "enable:"+a.Name) }
func (a *Actor) OnStart(s *scene.Scene, _ ecs.Entity)   { note(s, "start:"+a.Name) }
func (a *Actor) OnUpdate(s *scene.Scene, _ ecs.Entity)  { note(s, "update:"+a.Name) }
func (a *Actor) OnDisable(s *scene.Scene, _ ecs.Entity) { note(s, "disable:"+a.Name) }
func (a *Actor) OnDestroy(s *scene.Scene, _ ecs.Entity) { note(s, "destroy:"+a.Name) }

func actors(app *scene.App) {
	app.Register(Actor{})
	app.Resource(Log{})
}

func TestLifecycle(t *testing.T) {
	s := scenetest.New(t, actors, scenetest.YAML(`
		objects:
		  - name: A
		    components: {Actor: {name: a}}
		    children:
		      - {name: B, components: {Actor: {name: b}}}
		      - {name: C, enabled: false, children: [{components: {Actor: {name: c}}}]}
		`))
	a := scenetest.Find(s, "A")
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() {}, "awake:a awake:b enable:a enable:b"},
		{func() { s.Step(1) }, "start:a start:b update:a update:b"},
		{func() { s.SetEnabled(a, false); s.SetEnabled(a, false); s.Step(1) }, "disable:a disable:b"},
		{func() { s.SetEnabled(scenetest.Find(s, "A/C"), true) }, ""},
		{func() { s.SetEnabled(a, true) }, "awake:c enable:a enable:b enable:c"},
		{func() { s.Step(1) }, "start:c update:a update:b update:c"},
		{func() { ecs.Remove[Actor](s.World, scenetest.Find(s, "A/B")) }, "disable:b destroy:b"},
		{func() { s.Destroy(s.Clone(a)) }, "awake:a awake:c enable:a enable:c"},
		{s.ProcessDeletes, "disable:a destroy:a disable:c destroy:c"},
	} {
		step.do()
		equal(t, logged(s), step.want)
		if step.want != "awake:a awake:c enable:a enable:c" { // a reload comes only after the deletes
			equal(t, scenetest.Reload(s), nil)
			equal(t, logged(s), "")
		}
	}
}

type Careless struct{}

func (*Careless) OnUpdate(*scene.Scene) {}

func TestWrongLifecycleSignature(t *testing.T) {
	panics(t, "OnUpdate(s *scene.Scene, e ecs.Entity)", func() { scenetest.New(t, func(app *scene.App) { app.Register(Careless{}) }) })
}

type Phase int
type Hit struct{ N int }

func TestStagesConditionsAndPause(t *testing.T) {
	say := func(text string) func(*scene.Scene) { return func(s *scene.Scene) { note(s, text) } }
	s := scenetest.New(t, actors, func(app *scene.App) {
		app.Resource(Phase(0))
		app.Event(Hit{})
		app.Add(scene.Late, say("late"))
		app.Add(scene.Physics, say("physics"))
		app.Add(scene.Update, func(s *scene.Scene) { note(s, fmt.Sprint("update", ecs.Events[Hit](s.World))) })
		app.Add(scene.Update, say("boss")).When(scene.InState(Phase(1)))
		app.Add(scene.Update, func(s *scene.Scene) { note(s, fmt.Sprint("menu", ecs.Events[Hit](s.World))) }).WhilePaused()
		app.Add(scene.Start, say("start"))
		app.Add(scene.Load, say("load"))
	})
	s.Step(1)
	equal(t, logged(s), "load start update[] menu[] physics late")
	*ecs.Resource[Phase](s.World) = 1
	ecs.Send(s.World, Hit{1})
	s.SetPaused(true)
	s.Step(2)
	equal(t, logged(s), "menu[{1}] menu[]")
	s.SetPaused(false)
	s.SetTimeScale(0.5)
	s.Step(1)
	equal(t, logged(s), "update[{1}] boss menu[] physics late")
	equal(t, []float64{float64(s.Tick()), s.Delta(), math.Round(s.Time() * 120)}, []float64{2, 1.0 / 120, 3})
}

func TestDestroyIsDeferred(t *testing.T) {
	s := scenetest.New(t, types)
	parent, left, late := s.Spawn(Coin{}), s.Spawn(), s.Spawn()
	s.SetParent(left, parent)
	s.Destroy(parent)
	s.Destroy(parent)
	s.SetParent(left, ecs.Entity{})
	s.SetParent(late, parent)
	equal(t, []bool{s.World.Alive(parent), s.Doomed(parent), ecs.Count[*Coin](s.World) == 0}, []bool{true, true, true})
	s.Step(1)
	s.Spawn(Coin{})
	s.Spawn(Coin{})
	equal(t, []bool{s.World.Alive(parent), s.World.Alive(late), s.World.Alive(left), ecs.Has[Coin](s.World, parent)}, []bool{false, false, true, false})
}

func TestHierarchy(t *testing.T) {
	s := scenetest.New(t, types)
	top := s.Spawn(scene.Name("Top"), Health{HP: 1}, scene.Transform{X: 10, Rotation: math.Pi / 2, ScaleX: scene.Times(2), ScaleY: scene.Times(2)})
	child := s.Spawn(scene.Name("Child"), Coin{}, scene.Transform{X: 10, Y: 6})
	s.SetParent(child, top)
	scenetest.Expect(s, "Top/Child", scene.Transform{X: 3, Rotation: -math.Pi / 2, ScaleX: scene.Times(0.5), ScaleY: scene.Times(0.5)})
	ecs.Get[scene.Transform](s.World, top).Y = 1
	equal(t, math.Round(s.WorldTransform(child).Y), 7)
	above, _ := scene.InAncestors[Health](s, child)
	below, _ := scene.InDescendants[Coin](s, top)
	equal(t, []ecs.Entity{above, below}, []ecs.Entity{top, child})
	panics(t, "contain itself", func() { s.SetParent(top, child) })
}

func TestDeepChain(t *testing.T) {
	const depth = 100_000
	s := scene.NewRunner(scene.Options{}).Scene()
	chain := make([]ecs.Entity, depth)
	s.World.SpawnBatch(chain, scene.Transform{})
	for i := depth - 1; i > 0; i-- {
		s.SetParent(chain[i], chain[i-1])
	}
	for _, at := range ecs.Query[*scene.Transform](s.World) {
		at.X = 1
	}
	var sum float64
	read := func() {
		sum = 0
		for _, e := range slices.Backward(chain) {
			sum += s.WorldTransform(e).X
		}
	}
	equal(t, testing.AllocsPerRun(2, func() { s.ReadTransforms(read) }), 0)
	equal(t, sum, depth*(depth+1)/2)
	s.Clone(chain[0])
	s.SetEnabled(chain[0], false)
	equal(t, s.Active(chain[depth-1]), false)
	s.Destroy(chain[0])
	s.Step(1)
	equal(t, s.World.Len(), depth)
}

func TestCameraPriority(t *testing.T) {
	s := scenetest.New(t)
	camera := func() ecs.Entity { e, _ := s.Camera(); return e }
	low, old, young := s.Spawn(scene.Camera{}), s.Spawn(scene.Camera{Priority: 1}), s.Spawn(scene.Camera{Priority: 1})
	ecs.Set(s.World, old, scene.Transform{})
	equal(t, camera(), old)
	s.SetEnabled(old, false)
	equal(t, camera(), young)
	s.Destroy(young)
	equal(t, camera(), low)
}

type Links struct {
	By     map[ecs.Entity]int
	Boxed  any
	Shared *Vec
}

func TestCloneIsDeep(t *testing.T) {
	s := scenetest.New(t, types, func(app *scene.App) { app.Register(Links{}) })
	outside, top, child, shared := s.Spawn(), s.Spawn(), s.Spawn(scene.Name("Child")), &Vec{1, 2}
	s.SetParent(top, outside)
	s.SetParent(child, top)
	ecs.Set(s.World, top, Aim{outside, []ecs.Entity{top, child}})
	ecs.Set(s.World, top, Links{map[ecs.Entity]int{child: 1, outside: 2}, child, shared})
	ecs.Set(s.World, child, Links{Shared: shared})
	copied := s.Clone(top)
	copiedChild, _ := s.FindIn(copied, "Child")
	scenetest.Expect(s, copied, Aim{outside, []ecs.Entity{copied, copiedChild}})
	scenetest.Expect(s, copied, Links{map[ecs.Entity]int{copiedChild: 1, outside: 2}, copiedChild, shared})
	scenetest.Expect(s, top, Aim{outside, []ecs.Entity{top, child}})
	own := ecs.Get[Links](s.World, copied).Shared
	equal(t, []bool{own != shared, own == ecs.Get[Links](s.World, copiedChild).Shared, s.Parent(copied) == outside}, []bool{true, true, true})
}

func TestRequire(t *testing.T) {
	s := scenetest.New(t, types, func(app *scene.App) { app.Require(Coin{}, Health{}, scene.Transform{}) })
	scenetest.Expect(s, s.Spawn(Coin{}), Health{100, 100})
	scenetest.Expect(s, s.Spawn(Coin{}, Health{HP: 1}), Health{HP: 1})
}
