package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/internal/drive"
)

const arena = `
type Unit struct{ HP, Armor, Age int }
var awoken int
func (u *Unit) OnAwake(*scene.Scene, ecs.Entity) { awoken++ }
func setup(app *scene.App) {
	app.Register(Unit{Armor: 1})
	app.Open("arena.scene.yaml")
	app.Add(scene.Start, func(s *scene.Scene) { s.SpawnPrefab("orc.prefab.yaml") })
	app.Add(scene.Update, age)
}
func age(s *scene.Scene) { for _, u := range ecs.Query[*Unit](s.World) { u.Age = s.Tick() - u.Age } }
func show(s *scene.Scene) string {
	var units []string
	for e, u := range ecs.Query[*Unit](s.World) { units = append(units, fmt.Sprint(s.Path(e), ":", u.HP, "/", u.Armor)) }
	slices.Sort(units)
	return fmt.Sprint(units, awoken)
}
`

const arenaScene = `objects:
  - name: Hero
    components:
      Unit: {hp: 10} # to be tuned
  - {name: Guard, prefab: orc.prefab.yaml, components: {Unit: {armor: 9}}}
`

var arenaFiles = []string{"arena.scene.yaml", arenaScene, "orc.prefab.yaml", "name: Orc\ncomponents: {Unit: {hp: 3}}\n"}

func (g *game) editFile(name string, oldNew ...string) *game {
	g.t.Helper()
	g.seen = len(g.Stdout.All())
	g.Edit(name, oldNew...)
	return g
}

func TestSceneFilesAreLive(t *testing.T) {
	g := play(t, arena, arenaFiles...).shows("[Guard:3/9 Hero:10/1 Orc:3/1] 3")
	pid := g.last.Pid
	g.editFile("arena.scene.yaml", "hp: 10", "hp: 20").gets(wire.EventScene).says("arena.scene.yaml").shows("[Guard:3/9 Hero:20/1 Orc:3/1] 3")
	g.editFile("orc.prefab.yaml", "hp: 3", "hp: 4, armor: 2").gets(wire.EventScene).shows("[Guard:4/9 Hero:20/1 Orc:4/2] 3")

	g.editFile("arena.scene.yaml", "hp: 20", "hp: lots").gets(wire.EventWarning).says("arena.scene.yaml:4:18…Hero…lots")
	if _, state := g.ticksOn(); state != "[Guard:4/9 Hero:20/1 Orc:4/2] 3" {
		t.Fatalf("with a broken file, the game shows %s", state)
	}
	g.editFile("arena.scene.yaml", "hp: lots", "hp: 30", "Hero", "Knight").gets(wire.EventScene).shows("[Guard:4/9 Knight:30/1 Orc:4/2] 3")

	text := g.Read("arena.scene.yaml")
	if err := os.Remove(g.Path("arena.scene.yaml")); err != nil {
		t.Fatal(err)
	}
	g.gets(wire.EventWarning).says("arena.scene.yaml")
	g.Write("arena.scene.yaml", text+"  - {name: Boss, components: {Unit: {}}}\n")
	if g.gets(wire.EventScene).shows("[Boss:0/1 Guard:4/9 Knight:30/1 Orc:4/2] 4"); g.last.Pid != pid {
		t.Error("an edit to a scene file replaced the process")
	}

	g.swap("Armor: 1", "Armor: 5").shows("[Boss:0/5 Guard:4/9 Knight:30/5 Orc:4/2] 4")
	g.editFile("orc.prefab.yaml", "hp: 4", "hp: 6").gets(wire.EventScene).shows("[Boss:0/5 Guard:6/9 Knight:30/5 Orc:6/2] 4")
	g.everyTickOnce()
}

func TestRenamedTypeListsItsFiles(t *testing.T) {
	g := play(t, arena, append(arenaFiles, "unused.prefab.yaml", "components: {Unit: {}}\n")...)
	g.swap("Unit", "Troop").shows("[Guard:3/9 Hero:10/1 Orc:3/1] 3")
	g.gets(wire.EventWarning).says("arena.scene.yaml:4:7…orc.prefab.yaml:2:14…unused.prefab.yaml:1:14")
}

func TestBrokenFirstScene(t *testing.T) {
	m := write(t, arena, append(arenaFiles, "other.scene.yaml", "objects:\n\t- name: Tab\n")...)
	g := attach(t, m, arena, nil, "-headless", "-scene", "other.scene.yaml").gets(wire.EventCrashed).says("other.scene.yaml:2:1…tab")
	g.editFile("other.scene.yaml", "\t- name: Tab", "  - {name: Solo, components: {Unit: {}}}").gets(wire.EventReady).shows("[Orc:3/1 Solo:0/1] 2")
}

func TestCheck(t *testing.T) {
	source := strings.NewReplacer("HP, Armor", "HP int `was:\"Life\"`; Armor", "app.Open", `app.Renamed("Soldier", Unit{}); app.Open`).Replace(arena)
	const old = "# The boss.\r\ncomponents:\r\n  soldier:   {life: 7}   # was 5\r\n"
	m := write(t, source, append(arenaFiles, "more/old.prefab.yaml", old, "bad.scene.yaml", "objects:\n  - name: A\n    components: {Unti: {}, Unit: {hp: 1.5}}\n")...)

	command(t, m.Dir, nil, "check").fails(1, "bad.scene.yaml:3:18…Unti…mean Unit", "bad.scene.yaml:3:39", filepath.Join("more", "old.prefab.yaml")+":3:3…-fix")
	if !strings.Contains(m.Read("molt.schema.json"), `"armor"`) {
		t.Errorf("the schema lacks a field:\n%s", m.Read("molt.schema.json"))
	}
	m.Write("bad.scene.yaml", "objects: []\n")
	command(t, filepath.Dir(m.Dir), nil, "check", m.Dir, "-fix").succeeds("rewrote…old.prefab.yaml", "files checked: 4")
	if got, want := m.Read("more/old.prefab.yaml"), drive.Replace(t, old, "soldier", "unit", "life", "hp"); got != want {
		t.Errorf("-fix wrote %q, want %q", got, want)
	}
	m.Edit("game.go", "awoken++", "awoken+++")
	command(t, m.Dir, nil, "check").fails(1, "game.go:4:")
}

// copyGame makes a module of one of the checkout's games.
func copyGame(t *testing.T, folder string) drive.Module {
	t.Parallel()
	return drive.NewModule(t).Copy(folder)
}

func TestOurGamesPassTheCheck(t *testing.T) {
	t.Parallel()
	games, _ := filepath.Glob(filepath.Join(drive.Checkout(), "examples", "*", "assets"))
	for _, main := range append(games, filepath.Join(drive.Checkout(), "cmd/sandbox/internal/newgame/template/main.go")) {
		folder, _ := filepath.Rel(drive.Checkout(), filepath.Dir(main))
		t.Run(filepath.Base(folder), func(t *testing.T) {
			m := copyGame(t, folder)
			schema := m.Read("molt.schema.json")
			if command(t, m.Dir, nil, "check").succeeds("no faults"); m.Read("molt.schema.json") != schema {
				t.Errorf("the schema is out of date; run: go run ./cmd/sandbox check %s", folder)
			}
		})
	}
}
