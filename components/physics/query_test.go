package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molt-engine/molt/components/physics"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
	"github.com/molt-engine/molt/scene/scenetest"
)

func anywhere(random *rand.Rand) vec {
	return vec{X: 600 * random.Float64(), Y: 600 * random.Float64()}
}

type disc struct {
	entity ecs.Entity
	centre vec
	radius float64
}

// scatter makes round triggers, offset, turned and scaled. Some are below others, and one is far from the rest.
func scatter(s *scene.Scene, random *rand.Rand) (discs []disc) {
	for i := range 400 {
		at, scale, c := anywhere(random), 0.5+2*random.Float64(), physics.Collider{Radius: 2 + 8*random.Float64(), Offset: anywhere(random).Scale(0.1), Trigger: true}
		if i == 0 {
			at.Y = 1e12
		}
		e := s.Spawn(scene.Transform{X: at.X, Y: at.Y, Rotation: 7 * random.Float64(), ScaleX: scene.Times(scale), ScaleY: scene.Times(scale)}, c)
		if i%5 == 4 {
			s.SetParent(e, discs[i-1].entity)
		}
		discs = append(discs, disc{e, s.WorldTransform(e).Point(c.Offset), c.Radius * scale})
	}
	return discs
}

func within(discs []disc, centre vec, radius float64, except ecs.Entity) (found []ecs.Entity) {
	for _, d := range discs {
		if d.centre.Sub(centre).Len() < radius+d.radius && d.entity != except {
			found = append(found, d.entity)
		}
	}
	return found
}

func bySlot(list []ecs.Entity) []ecs.Entity {
	return slices.SortedFunc(slices.Values(list), func(a, b ecs.Entity) int { return a.Slot() - b.Slot() })
}

func TestQueriesAndSurveysFindAllThatIsThere(t *testing.T) {
	s, random, all := scenetest.New(t, physics.Plugin), rand.New(rand.NewPCG(1, 1)), physics.Filter{Triggers: true}
	discs := scatter(s, random)
	survey := physics.TakeSurvey(s)
	s.Destroy(discs[1].entity)
	s.SetEnabled(discs[2].entity, false)
	discs = slices.Delete(discs, 1, 3)
	for range 500 {
		at, to, radius := anywhere(random), anywhere(random), 60*random.Float64()
		want, direct := within(discs, at, radius, ecs.Entity{}), physics.Overlap(s, nil, at, radius, all)
		if surveyed := survey.Overlap(nil, at, radius, all); !slices.Equal(bySlot(direct), want) || !slices.Equal(bySlot(surveyed), want) {
			t.Fatalf("within %v of %v are %v; Overlap finds %v, and the survey %v", radius, at, want, direct, surveyed)
		}
		hit, _ := physics.Cast(s, at, to, all)
		if surveyed, _ := survey.Cast(at, to, all); surveyed.Distance != hit.Distance || hit.Distance > 0 && surveyed != hit {
			t.Fatalf("a ray from %v to %v hits %v, and in the survey %v", at, to, hit, surveyed)
		}
	}
}

func TestEveryContactIsFoundFromBothSides(t *testing.T) {
	s, random := scenetest.New(t, physics.Plugin), rand.New(rand.NewPCG(2, 2))
	check := func(discs []disc) {
		t.Helper()
		for _, d := range discs {
			var got []ecs.Entity
			for _, c := range physics.Touching(s, nil, d.entity) {
				got = append(got, c.B)
			}
			if want := within(discs, d.centre, d.radius, d.entity); !slices.Equal(got, want) {
				t.Fatalf("%v touches %v, want %v", d.entity, got, want)
			}
		}
	}
	first := scatter(s, random)
	s.Step(1)
	check(first)
	save.Scene(s, "first", nil)
	both := append(scatter(s, random)[1:], first[1:]...)
	slices.SortFunc(both, func(a, b disc) int { return a.entity.Slot() - b.entity.Slot() })
	s.Step(1)
	check(both)
	if err := save.Load(s, "first"); err != nil {
		t.Fatal(err)
	}
	check(first)
}

// cp checks its arguments only in builds for debugging, and a scene file can give any number.
func TestOddNumbersDoNotSpread(t *testing.T) {
	odd, random := []float64{0, -1, 1e-300, 1e300, math.Inf(1), math.Inf(-1), math.NaN(), 10, 10, 10, 20}, rand.New(rand.NewPCG(3, 3))
	number := func() float64 { return odd[random.IntN(len(odd))] }
	point := func() vec { return vec{X: number(), Y: number()} }
	for range 300 {
		s := world(t)
		sane := s.Spawn(scene.Transform{X: 900, Y: -10}, box(20, 20), physics.Body{})
		for i := range 3 {
			c := []physics.Collider{{Radius: number()}, {Size: point()}, {Points: []vec{point(), point(), point(), point()}}}[i]
			c.Friction, c.Bounce, c.Layer = number(), number(), 1
			ecs.Get[physics.Collider](s.World, sane).Ignores = []int{1}
			s.Spawn(scene.Transform{X: number(), Rotation: number(), ScaleX: scene.Times(number())}, c,
				[]any{physics.Body{Mass: scene.Times(number()), Velocity: point(), Drag: number()}, physics.Mover{Velocity: point()}}[random.IntN(2)])
		}
		s.Step(3)
		physics.Cast(s, point(), point(), physics.Filter{})
		physics.TakeSurvey(s).Overlap(nil, point(), number(), physics.Filter{})
		if expectAt(t, s, sane, 900, -10, 1); t.Failed() {
			return
		}
	}
}
