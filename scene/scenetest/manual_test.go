package scenetest_test

// What follows is quoted in docs/testing.md and docs/scenes.md.

import (
	"testing"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
	"github.com/molt-engine/molt/scene/scenetest"
)

type Health struct{ HP, Max int }
type Died struct{ Name string }

// Poison takes a point of health every second.
type Poison struct{ Ticks int }

func (p *Poison) OnUpdate(s *scene.Scene, e ecs.Entity) {
	if p.Ticks++; p.Ticks%s.TickRate() == 0 {
		ecs.Get[Health](s.World, e).HP--
	}
}

func bury(s *scene.Scene) {
	for e, h := range ecs.Query[*Health](s.World) {
		if h.HP <= 0 {
			ecs.Send(s.World, Died{s.Name(e)})
			s.Destroy(e)
		}
	}
}

func Game(app *scene.App) {
	app.Register(Health{HP: 100, Max: 100}, Poison{})
	app.Require(Poison{}, Health{})
	app.Event(Died{})
	app.Add(scene.Late, bury)
}

func TestPoisonHurts(t *testing.T) {
	s := scenetest.New(t, Game)
	e := s.Spawn(Poison{})
	scenetest.Run(s, 3*time.Second)
	scenetest.Expect(s, e, Health{HP: 97, Max: 100})
}

func TestPoisonKills(t *testing.T) {
	t.Parallel()
	s := scenetest.New(t, Game, scenetest.YAML(`
		objects:
		  - name: Rat
		    components: {Poison: {}, Health: {hp: 2}}
	`))
	rat := scenetest.Find(s, "Rat")
	scenetest.Until(s, time.Minute, func() bool { return !s.World.Alive(rat) })
	scenetest.ExpectSent(s, Died{Name: "Rat"})
}

func TestPoisonSurvivesAReload(t *testing.T) {
	s := scenetest.New(t, Game)
	e := s.Spawn(Poison{Ticks: 59})
	if lost := scenetest.Reload(s); lost != nil {
		t.Error(lost)
	}
	scenetest.Expect(s, e, Poison{Ticks: 59})
}

func TestQuickSave(t *testing.T) {
	s := scenetest.New(t, Game)
	e := s.Spawn(Poison{})
	save.Scene(s, "quick", nil)
	scenetest.Run(s, time.Minute)
	if err := save.Load(s, "quick"); err != nil {
		t.Fatal(err)
	}
	scenetest.Expect(s, e, Health{HP: 100, Max: 100})
}
