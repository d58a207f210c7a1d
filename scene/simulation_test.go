package scene_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
	"github.com/molt-engine/molt/scene/scenetest"
)

// churn is a game in which everything depends on the order of queries, on IDs and on chance.
func churn(app *scene.App) {
	types(app)
	actors(app)
	app.Register(Vec{}, Base{}, Score{})
	app.Event(Hit{})
	app.Add(scene.Update, func(s *scene.Scene) {
		r, w := s.Rand(), s.World
		last := s.SpawnPrefab("gun.prefab.yaml", Actor{fmt.Sprint(s.Tick())})
		for e, h := range ecs.Query[*Health](w) {
			h.HP += len(ecs.Events[Hit](w)) + last.Slot()
			switch r.IntN(12) {
			case 0:
				s.Destroy(e)
			case 1:
				ecs.Send(w, Hit{h.HP})
			case 2:
				s.SetEnabled(last, false)
			case 3:
				s.SetParent(s.Clone(last), e)
			case 4:
				ecs.Remove[Vec](w, e)
			default:
				w.KindOf([]any{Vec{}, Base{}, Score{}, Coin{}, scene.Camera{}}[r.IntN(5)]).Remove(e)
				k := w.KindOf([]any{Vec{}, Base{}, Score{}, Coin{}, scene.Camera{}}[r.IntN(5)])
				k.Set(e, k.Default())
			}
			if s.Parent(e).IsZero() && s.World.Len() < 100 {
				last = e
			}
		}
	})
}

func state(s *scene.Scene) string {
	var out strings.Builder
	for e := range ecs.Query[struct{ _ ecs.IncludeInactive }](s.World) {
		fmt.Fprint(&out, e, s.Parent(e))
		for _, k := range s.World.AppendKinds(nil, e) {
			fmt.Fprintf(&out, " %+v", reflect.ValueOf(k.Get(e)).Elem())
		}
		out.WriteByte('\n')
	}
	camera, _ := s.Camera()
	return fmt.Sprint(&out, camera, s.Tick(), s.Time(), s.Rand().Uint64(), s.Spawn(), ecs.Resource[Log](s.World).Calls)
}

func TestReloadsAndSavesAreInvisible(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		seed := rapid.Uint64Min(1).Draw(r, "seed")
		play := func(between func(*scene.Scene)) string {
			s := scenetest.New(t, churn, scenetest.File("gun.prefab.yaml", gun), func(app *scene.App) { app.Seed(seed) })
			for range 14 {
				s.Step(1)
				between(s)
			}
			return state(s)
		}
		interrupted := play(func(s *scene.Scene) {
			switch rapid.IntRange(0, 9).Draw(r, "interruption") {
			case 0, 1:
				equal(t, scenetest.Reload(s), nil)
			case 2:
				save.Scene(s, "slot", nil)
				s.Step(2)
				equal(t, save.Load(s, "slot"), nil)
			}
		})
		if plain := play(func(*scene.Scene) {}); interrupted != plain {
			r.Fatalf("with reloads:\n%s\nwithout:\n%s", interrupted, plain)
		}
	})
}
