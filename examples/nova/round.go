package main

import (
	"fmt"
	"time"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/audio"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/components/text"
	"github.com/molt-engine/molt/components/timer"
	"github.com/molt-engine/molt/components/ui"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/examples/menus"
	"github.com/molt-engine/molt/scene"
)

// Round is the resource with the score.
type Round struct {
	Kills, Burst, Level int
	Time                time.Duration
}

// nextLevel returns the kills at which the next upgrade is offered.
func (r *Round) nextLevel() int { return 250 * (r.Level + 1) * (r.Level + 2) }

func begin(s *scene.Scene) {
	*ecs.Resource[Round](s.World) = Round{}
	audio.PlayMusic(s, assets.Path("assets/music.wav"))
	for e, h := range ecs.Query[hive](s.World) {
		for range h.Drones {
			h.hatch(s, e, 1)
		}
	}
	showDashboard(s)
}

func followMenus(s *scene.Scene) {
	if menus.Clicked(s, menus.NewGame) && ecs.Resource[Round](s.World).Time > 0 {
		if err := s.Open(arena); err != nil {
			s.Warn(err)
		}
	}
}

func judge(s *scene.Scene) {
	round := ecs.Resource[Round](s.World)
	round.Time += timer.Delta(s)
	summary := func() string {
		return fmt.Sprintf("%d hives and %d drones in %v", round.Burst, round.Kills, round.Time.Round(time.Second))
	}
	if _, p, ok := ecs.First[*Ship](s.World); ok && p.Shield <= 0 {
		menus.Finish(s, "Overrun", summary())
	} else if round.Burst > 0 && ecs.Count[*Hive](s.World)+ecs.Count[*Wave](s.World) == 0 {
		menus.Finish(s, "The sky is clear", summary())
	}
}

// Upgrade is an entry of assets/upgrades.json. It multiplies a field of the ship, and then adds to it.
type Upgrade struct {
	Text, Field string
	Times, Add  float64
}

var upgrades = assets.Loader[[]Upgrade]{Decode: assets.JSON[[]Upgrade]}

// Offer goes beside a button.
type Offer struct{ Upgrade }

const choosing menus.Screen = "Upgrade"

func offerUpgrades(s *scene.Scene) {
	round, all := ecs.Resource[Round](s.World), upgrades.Get(s, assets.Path("assets/upgrades.json"))
	if round.Kills < round.nextLevel() || len(all) == 0 || menus.Of(s).Screen != menus.Playing {
		return
	}
	round.Level++
	menu := s.SpawnPrefab("assets/offers.prefab.yaml")
	for _, i := range s.Rand().Perm(len(all))[:min(3, len(all))] {
		s.SetParent(s.Spawn(ui.Button{Text: all[i].Text}, Offer{all[i]}), menu)
	}
	menus.Of(s).Screen = choosing
	play(s, "light", 0.8)
}

func takeOffer(s *scene.Scene) {
	for _, c := range ecs.Events[ui.Clicked](s.World) {
		offer := ecs.Get[Offer](s.World, c.Entity)
		if offer == nil {
			continue
		}
		player, _, _ := ecs.First[*Ship](s.World)
		field, err := s.Field(player, offer.Field)
		if number, ok := field.(*float64); ok {
			*number = *number*max(offer.Times, 1) + offer.Add
		} else {
			s.Warn(fmt.Errorf("the upgrade %q does not name a number of the ship: %v", offer.Text, err))
		}
		s.Destroy(s.Parent(c.Entity))
		menus.Of(s).Screen = menus.Playing
	}
}

// Dashboard says which objects show the round.
type Dashboard struct{ Shield, Charge, Level, Score, Compass ecs.Entity }

func showDashboard(s *scene.Scene) {
	const barLength = 220
	_, p, flying := ecs.First[ship](s.World)
	_, d, shown := ecs.First[*Dashboard](s.World)
	if !flying || !shown {
		return
	}
	round := ecs.Resource[Round](s.World)
	for e, share := range map[ecs.Entity]float64{d.Shield: p.Shield, d.Charge: p.Charge, d.Level: float64(round.Kills) / float64(round.nextLevel())} {
		if bar := ecs.Get[shape.Shape](s.World, e); bar != nil {
			bar.Size.X = barLength * min(max(share, 0.01), 1)
		}
	}
	if score := ecs.Get[text.Text](s.World, d.Score); score != nil {
		score.Text = fmt.Sprintf("%d hives\n%d drones", ecs.Count[*Hive](s.World), ecs.Count[*Drone](s.World))
	}
	var way scene.Vec
	for _, h := range ecs.Query[hive](s.World) {
		if to := h.At.Pos().Sub(p.At.Pos()); way == (scene.Vec{}) || to.Len() < way.Len() {
			way = to
		}
	}
	if compass := ecs.Get[scene.Transform](s.World, d.Compass); compass != nil {
		*compass = scene.Transform{X: p.At.X, Y: p.At.Y, Rotation: way.Angle()}
	}
}
