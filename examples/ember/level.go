package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/components/tilemap"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/examples/menus"
	"github.com/molt-engine/molt/scene"
	"github.com/molt-engine/molt/scene/save"
)

const firstLevel, slot = "assets/1-meadow.scene.yaml", "progress"

// Progress is the resource that is saved at each beacon.
type Progress struct {
	Level       string
	Gems, Falls int
	Time        time.Duration
}

// Level goes beside a tile map, and spawns a prefab for some of its symbols.
type Level struct {
	Prefabs map[tilemap.Symbol]string
	Next    string // the scene after it

	built  string // the grid that placed is for
	placed []placed
}

type placed struct {
	X, Y   int
	Symbol tilemap.Symbol
	Entity ecs.Entity
}

type level struct {
	*Level
	Map *tilemap.TileMap
}

func begin(s *scene.Scene) {
	audio.PlayMusic(s, assets.Path("assets/music.wav"))
	slots, _ := save.Slots(s) // without which there is nothing to continue
	menus.Of(s).CanContinue = slices.Contains(slots, slot)
	populate(s)
	showScore(s)
}

// populate runs in every tick, so that a symbol that is typed into the level appears at once.
func populate(s *scene.Scene) {
	for _, l := range ecs.Query[level](s.World) {
		if grid := l.Map.Grid.String(); grid != l.built {
			l.built = grid
			l.rebuild(s)
		}
		eye, _ := s.Camera()
		if player, _, ok := ecs.First[*Hero](s.World); ok && ecs.Has[camera.Follow](s.World, eye) {
			ecs.Get[camera.Follow](s.World, eye).Target = player
			ecs.Set(s.World, eye, camera.Bounds{Rect: l.Map.Bounds()})
		}
	}
}

func (l level) rebuild(s *scene.Scene) {
	l.placed = slices.DeleteFunc(l.placed, func(p placed) bool {
		gone := l.Map.Grid.At(p.X, p.Y) != p.Symbol
		if gone {
			s.Destroy(p.Entity)
		}
		return gone
	})
	for _, symbol := range slices.Sorted(maps.Keys(l.Prefabs)) {
		for x, y := range l.Map.Grid.Find(symbol) {
			if !slices.ContainsFunc(l.placed, func(p placed) bool { return p.X == x && p.Y == y }) {
				l.placed = append(l.placed, placed{x, y, symbol, s.SpawnPrefab(l.Prefabs[symbol], scene.At(l.Map.Rect(x, y).Centre()))})
			}
		}
	}
}

func open(s *scene.Scene, path string) {
	if err := s.Open(path); err != nil {
		s.Warn(err)
	}
}

func followMenus(s *scene.Scene) {
	progress := ecs.Resource[Progress](s.World)
	if menus.Clicked(s, menus.NewGame) {
		*progress = Progress{}
		open(s, firstLevel)
	} else if menus.Clicked(s, menus.Continue) {
		if err := save.Load(s, slot); err != nil {
			s.Warn(err)
		}
		open(s, cmp.Or(progress.Level, firstLevel))
	}
}

func leaveLevel(s *scene.Scene) {
	progress := ecs.Resource[Progress](s.World)
	progress.Time += timer.Delta(s)
	_, l, ok := ecs.First[*Level](s.World)
	if !ok || !slices.ContainsFunc(ecs.Events[timer.Rang](s.World), func(r timer.Rang) bool { return r.Name == "leave" }) {
		return
	}
	var err error
	if progress.Level = l.Next; l.Next != "" {
		err = save.Resources(s, slot, Progress{})
		open(s, l.Next)
	} else {
		err, menus.Of(s).CanContinue = save.Delete(s, slot), false
		menus.Finish(s, "The night is lit", fmt.Sprintf("%d gems and %d falls in %v", progress.Gems, progress.Falls, progress.Time.Round(time.Second)))
	}
	if err != nil {
		s.Warn(err)
	}
}

// Scoreboard says which texts show the hero's state.
type Scoreboard struct{ Hearts, Gems ecs.Entity }

func showScore(s *scene.Scene) {
	_, h, ok := ecs.First[*Hero](s.World)
	for _, board := range ecs.Query[*Scoreboard](s.World) {
		if hearts, gems := ecs.Get[text.Text](s.World, board.Hearts), ecs.Get[text.Text](s.World, board.Gems); ok && hearts != nil && gems != nil {
			hearts.Text, gems.Text = strings.Repeat("♥", max(h.hearts, 0)), fmt.Sprint(ecs.Resource[Progress](s.World).Gems)
		}
	}
}

// Parallax makes a layer of scenery keep up with the camera by a share, and repeat.
type Parallax struct {
	Share  float64 `range:"0,1"`
	Period float64
	Y      float64 // from the camera
}

func drift(s *scene.Scene) {
	type layer struct {
		*Parallax
		At *scene.Transform
	}
	eye := camera.Visible(s).Centre()
	for _, l := range ecs.Query[layer](s.World) {
		l.At.X, l.At.Y = eye.X-math.Mod(eye.X*(1-l.Share), max(l.Period, 1)), eye.Y+l.Y
	}
}
