package scenetest_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/reload"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

// recorder is a test that only notes its failures.
type recorder struct {
	testing.TB
	failures []string
	cleanups []func()
}

func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }
func (r *recorder) Error(args ...any)                 { r.failures = append(r.failures, fmt.Sprint(args...)) }
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...); r.FailNow() }
func (r *recorder) FailNow()                          { runtime.Goexit() }
func (r *recorder) Cleanup(f func())                  { r.cleanups = append(r.cleanups, f) }

func failures(t *testing.T, test func(s *scene.Scene)) string {
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(scenetest.New(r, Game, scenetest.YAML("objects: [{name: Hero, children: [{name: Pet, components: {Health: {hp: 3}}}]}]")))
	}()
	<-done
	for _, f := range slices.Backward(r.cleanups) {
		f()
	}
	return strings.Join(r.failures, "\n")
}

func TestFailureMessages(t *testing.T) {
	t.Parallel()
	const stale = "a scenetest_test.Health was written through a pointer from before its row moved"
	for i, c := range []struct {
		test func(s *scene.Scene)
		want string
	}{
		{func(s *scene.Scene) { s.Step(2); scenetest.Expect(s, "Hero/Pet", Health{4, 100}) }, "tick 2: Hero/Pet:\n\tscenetest_test.Health.HP is 3, want 4"},
		{func(s *scene.Scene) { scenetest.Find(s, "Hero/Pat") }, "tick 0: there is no object Hero/Pat; did you mean Hero/Pet?"},
		{func(s *scene.Scene) { scenetest.Get[Health](s, "Hero") }, "tick 0: Hero has no scenetest_test.Health"},
		{func(s *scene.Scene) { scenetest.Until(s, time.Second, func() bool { return false }) }, "tick 60: the condition still does not hold after 1s"},
		{func(s *scene.Scene) { scenetest.ExpectSent(s, Died{}) }, "tick 0: scenetest_test.Died was sent 0 times, want 1"},
		{func(s *scene.Scene) { ecs.Send(s.World, Died{"a"}); scenetest.ExpectSent(s, Died{"b"}) }, `Died.Name is "a", want "b"`},
		{func(s *scene.Scene) { s.SpawnPrefab("none.prefab.yaml") }, "there is no file none.prefab.yaml"},
		{func(s *scene.Scene) {
			h := scenetest.Get[Health](s, "Hero/Pet")
			ecs.Set(s.World, scenetest.Find(s, "Hero/Pet"), Poison{})
			h.HP = 9
			s.Step(1)
		}, "tick 0: " + stale},
		{func(s *scene.Scene) {
			h := ecs.Get[Health](s.World, s.Spawn(Health{1, 1}))
			s.World.SpawnBatch(make([]ecs.Entity, 100), Health{})
			h.HP = 0
		}, stale},
	} {
		if got := failures(t, c.test); !strings.Contains(got, c.want) {
			t.Errorf("case %d fails with %q, want %q", i, got, c.want)
		}
	}
}

func TestSentReturnsEachEventOnce(t *testing.T) {
	s := scenetest.New(t, Game)
	ecs.Send(s.World, Died{"a"})
	scenetest.ExpectSent(s, Died{"a"})
	ecs.Send(s.World, Died{"b"})
	scenetest.Reload(s)
	s.Step(3)
	ecs.Send(s.World, Died{"c"})
	scenetest.ExpectSent(s, Died{"b"}, Died{"c"})
	s.Step(1)
	scenetest.ExpectSent[Died](s)
}

type Handles struct {
	Named, Literal, Closure func() int
	Done                    chan int
	Cache                   []int `reload:"-"`
}

func (h *Handles) BeforeReload(state reload.State) { state["cached"] = len(h.Cache) }
func (h *Handles) AfterReload(state reload.State)  { h.Cache = make([]int, state["cached"].(int)) }

func TestReloadTellsWhatWouldNotSurvive(t *testing.T) {
	s := scenetest.New(t, func(app *scene.App) { app.Register(Handles{}) })
	e := s.Spawn(Handles{runtime.NumCPU, func() int { return 2 }, func() int { return s.Tick() + 3 }, make(chan int), []int{7, 7}})
	warnings := scenetest.Reload(s)
	if len(warnings) != 2 || !strings.Contains(warnings[0], "Handles.Closure") || !strings.Contains(warnings[1], "Handles.Done") {
		t.Errorf("the warnings are %q", warnings)
	}
	if h := scenetest.Get[Handles](s, e); h.Named() == 0 || h.Literal() != 2 || h.Closure() != 0 || !slices.Equal(h.Cache, []int{0, 0}) {
		t.Errorf("the component is %+v", h)
	}
}
