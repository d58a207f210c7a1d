package scene_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/scenetest"
)

// editor edits the inline scene by replacing text.
type editor struct {
	*scene.Scene
	t    *testing.T
	text string
}

func editing(t *testing.T, text string, files ...string) *editor {
	return &editor{open(t, text, files...), t, text}
}

func (e *editor) replace(oldNew ...string) {
	e.t.Helper()
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(e.text, oldNew[i]) {
			e.t.Fatalf("there is no %q in %s", oldNew[i], e.text)
		}
		e.text = strings.Replace(e.text, oldNew[i], oldNew[i+1], 1)
	}
	equal(e.t, scenetest.Edit(e.Scene, scenetest.Inline, e.text), nil)
}

func (e *editor) find(path string) ecs.Entity { e.t.Helper(); return scenetest.Find(e.Scene, path) }

func names(s *scene.Scene, parent ecs.Entity) (list []string) {
	for child := range s.Children(parent) {
		list = append(list, s.Name(child))
	}
	return list
}

func TestEditChangesOnlyWhatWasEdited(t *testing.T) {
	e := editing(t, "objects: [{name: A, components: {Transform: {x: 1, y: 2}, Health: {hp: 50}}}]")
	a := e.find("A")
	*ecs.Get[scene.Transform](e.World, a), *ecs.Get[Health](e.World, a) = scene.Transform{X: 7, Y: 8}, Health{37, 90}
	ecs.Set(e.World, a, Coin{})
	e.SetParent(e.Spawn(scene.Name("ByCode")), a)

	e.replace("x: 1", "x: 3", "name: A", "name: B, tags: x, enabled: no")
	equal(t, e.find("B"), a)
	scenetest.Expect(e.Scene, a, scene.Transform{X: 3, Y: 8})
	equal(t, []bool{ecs.Has[Coin](e.World, a), e.HasTag(a, "x"), e.Active(e.find("B/ByCode"))}, []bool{true, true, false})

	e.replace(", Health: {hp: 50}", "", ", enabled: no", "")
	equal(t, []bool{ecs.Has[Health](e.World, a), e.Active(e.find("B/ByCode"))}, []bool{false, true})
	e.replace("y: 2}", "y: 2}, Health: {hp: 50, max: 200}")
	scenetest.Expect(e.Scene, a, Health{37, 200})
	e.replace("hp: 50, ", "")
	scenetest.Expect(e.Scene, a, Health{100, 200})
}

func TestMovedObjectsAreTheSame(t *testing.T) {
	e := editing(t, "objects: [{name: P, children: [{name: A, components: {Health: }}, {name: B}, {name: C}]}, {name: Q}, {id: i, name: R}]")
	a, p, r := e.find("P/A"), e.find("P"), e.find("R")
	e.SetParent(e.Spawn(scene.Name("ByCode")), p)
	e.replace("{name: B}, {name: C}", "{name: C}, {name: New}, {name: B}")
	equal(t, names(e.Scene, p), []string{"A", "C", "New", "ByCode", "B"})
	e.replace("{name: A, components: {Health: }}, ", "", "{name: Q}", "{name: Q, children: [{name: A, components: {Health: {max: 1}}}]}")
	equal(t, e.find("Q/A"), a)
	e.replace(", {id: i, name: R}", "", "{name: C}", "{name: C, children: [{id: i, name: S, components: {Coin: }}]}", "name: P", "name: Renamed")
	equal(t, []ecs.Entity{e.find("Renamed"), e.find("Renamed/C/S")}, []ecs.Entity{p, r})
}

func TestRemovedObjectsReturnAsTheyWere(t *testing.T) {
	const boss = "{name: Boss, components: {Health: {hp: 50}}, children: [{name: Gun}]}, "
	e := editing(t, "objects: ["+boss+"{name: Gone, components: {Coin: }}, {name: Room}]")
	before := e.find("Boss")
	ecs.Get[Health](e.World, before).HP = 37
	e.SetParent(e.Spawn(scene.Name("ByCode"), Coin{}), before)
	e.Destroy(e.find("Gone"))
	e.Step(1)
	e.replace(boss, "", "{name: Gone, components: {Coin: }}, ", "")
	type anywhere struct{ _ ecs.IncludeInactive }
	equal(t, ecs.Count[anywhere](e.World), 1)

	equal(t, scenetest.Reload(e.Scene), nil)
	e.replace("{name: Room}", "{name: Gone, components: {Coin: }}, {name: Room, children: ["+boss+"]}")
	equal(t, e.find("Room/Boss"), before)
	scenetest.Expect(e.Scene, before, Health{37, 100})
	equal(t, names(e.Scene, before), []string{"ByCode", "Gun"})
	equal(t, ecs.Count[*Coin](e.World), 1)
}

func TestParkedObjectsHaveACap(t *testing.T) {
	s := open(t, "objects: []")
	for i := range 103 {
		equal(t, scenetest.Edit(s, scenetest.Inline, fmt.Sprintf("objects: [{id: n%d}]", i)), nil)
	}
	equal(t, s.World.Len(), 101)
	equal(t, len(scenetest.Warnings(s)), 2)
}

func coins(xs ...int) string {
	text := "objects:\n"
	for _, x := range xs {
		text += fmt.Sprintf("- components: {Coin: , Transform: {x: %d}}\n", x)
	}
	return text
}

// byX returns the coins in order of position.
func byX(s *scene.Scene) (list []ecs.Entity) {
	for e := range ecs.Query[*Coin](s.World) {
		list = append(list, e)
	}
	slices.SortFunc(list, func(a, b ecs.Entity) int { return int(s.WorldTransform(a).X - s.WorldTransform(b).X) })
	return list
}

func TestCoinsNeedNoNames(t *testing.T) {
	s := open(t, coins(10, 20, 30, 40))
	was := byX(s)
	s.Destroy(was[1])
	s.Step(1)
	equal(t, scenetest.Edit(s, scenetest.Inline, coins(5, 10, 21, 30, 41)), nil)
	now := byX(s)
	equal(t, now[1:], []ecs.Entity{was[0], was[2], was[3]})
	scenetest.Expect(s, was[3], scene.Transform{X: 41})
	equal(t, scenetest.Edit(s, scenetest.Inline, coins(41, 30, 21, 5)), nil)
	equal(t, byX(s), []ecs.Entity{now[0], was[2], was[3]})
}

func TestPrefabEditReachesEveryInstance(t *testing.T) {
	s := open(t, "objects: [{name: Plain, prefab: gun.prefab.yaml}, {name: Own, prefab: gun.prefab.yaml, components: {Health: {max: 7}}}]", "gun.prefab.yaml", gun)
	spawned, given := s.SpawnPrefab("gun.prefab.yaml"), s.SpawnPrefab("gun.prefab.yaml", Health{1, 2})
	cloned := s.Clone(spawned)
	ecs.Get[Health](s.World, spawned).HP = 37
	equal(t, scenetest.Reload(s), nil)
	equal(t, scenetest.Edit(s, "gun.prefab.yaml", strings.NewReplacer("max: 5", "max: 6", "target: Muzzle", "target: Sight", "children: [", "children: [{name: Sight}, ").Replace(gun)), nil)
	for e, want := range map[ecs.Entity]Health{scenetest.Find(s, "Plain"): {100, 6}, scenetest.Find(s, "Own"): {100, 7}, spawned: {37, 6}, given: {1, 2}, cloned: {100, 6}} {
		scenetest.Expect(s, e, want)
		equal(t, names(s, e), []string{"Sight", "Muzzle"})
		sight, _ := s.FindIn(e, "Sight")
		scenetest.Expect(s, e, Aim{Target: sight})
	}
}

func TestObjectsFromFilesFollowDefaults(t *testing.T) {
	const text = "objects: [{name: Plain, components: {Health: }}, {name: Stated, components: {Health: {max: 100}}}, {name: Changed, components: {Health: }}]"
	s := open(t, text)
	scenetest.Get[Health](s, "Changed").Max = 5
	byCode := s.Spawn(ecs.Default[Health](s.World))
	warnings := scenetest.Reload(s, types, func(app *scene.App) { app.Register(Health{100, 200}) }, scenetest.YAML(text))
	equal(t, warnings, []string{"scene_test.Health.Max: the default went from 100 to 200; 1 row from files took it; 2 rows written by code stayed the same"})
	for path, max := range map[string]int{"Plain": 200, "Stated": 100, "Changed": 5} {
		scenetest.Expect(s, path, Health{100, max})
	}
	scenetest.Expect(s, byCode, Health{100, 100})
}

type Vitals struct {
	Life      int `was:"HP"`
	Max, Mana int
}

func TestFilesAheadOfAndBehindTheCode(t *testing.T) {
	const text = "objects: [{name: A, components: {Health: {hp: 50, mana: 9}, Score: {n: 4}}}]"
	s := open(t, text)
	equal(t, len(scenetest.Warnings(s)), 2)
	scenetest.Get[Health](s, "A").HP = 37
	scenetest.Reload(s, func(app *scene.App) {
		app.Register(Aim{}, Coin{}, Everything{}, Score{}, Vitals{Max: 100})
		app.Renamed("Health", Vitals{})
	}, scenetest.YAML(text))
	scenetest.Expect(s, "A", Score{4})
	scenetest.Expect(s, "A", Vitals{Life: 37, Max: 100, Mana: 9})
	equal(t, scenetest.Edit(s, scenetest.Inline, "objects: [{name: A, components: {Vitals: {life: 50, mana: 9}, Score: {n: 4}}}]"), nil)
	scenetest.Expect(s, "A", Vitals{Life: 37, Max: 100, Mana: 9})
}

// node is an object of a random file.
type node struct {
	name     string
	hp       int
	prefab   bool
	children []*node
}

func (n *node) String() string {
	text := "{"
	if n.name != "" {
		text += "name: " + n.name + ", "
	}
	if n.prefab {
		text += "prefab: gun.prefab.yaml, "
	}
	if n.hp > 0 {
		text += fmt.Sprintf("components: {Health: {hp: %d}}, ", n.hp)
	}
	return text + "children: " + strings.ReplaceAll(fmt.Sprint(n.children), "} {", "}, {") + "}"
}

func randomNodes(t *rapid.T, depth int) (nodes []*node) {
	for range rapid.IntRange(0, depth).Draw(t, "children") {
		nodes = append(nodes, &node{rapid.SampledFrom([]string{"", "A", "B", "C"}).Draw(t, "name"), rapid.IntRange(0, 3).Draw(t, "hp"), rapid.Bool().Draw(t, "prefab"), randomNodes(t, depth-1)})
	}
	return nodes
}

func outline(s *scene.Scene, e ecs.Entity) string {
	text := fmt.Sprint(s.Name(e), ecs.Get[Health](s.World, e), s.Active(e))
	if aim := ecs.Get[Aim](s.World, e); aim != nil {
		text += fmt.Sprint(s.Parent(aim.Target) == e)
	}
	for child := range s.Children(e) {
		text += "(" + outline(s, child) + ")"
	}
	return text
}

func TestEditsOfAnUnplayedSceneEndAsAFreshLoad(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s := open(t, "objects: [{id: top, name: Top}]", "gun.prefab.yaml", gun)
		for range 4 {
			text := strings.Replace(fmt.Sprint("objects: [", &node{name: "Top", children: randomNodes(r, 3)}, "]"), "{", "{id: top, ", 1)
			if err := scenetest.Edit(s, scenetest.Inline, text); err != nil {
				r.Fatal(err)
			}
			fresh := open(t, text, "gun.prefab.yaml", gun)
			type anywhere struct{ _ ecs.IncludeInactive }
			if got, want := outline(s, scenetest.Find(s, "Top")), outline(fresh, scenetest.Find(fresh, "Top")); got != want || ecs.Count[anywhere](s.World) != fresh.World.Len() {
				r.Fatalf("%s\n got %s\nwant %s", text, got, want)
			}
		}
	})
}
