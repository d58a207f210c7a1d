package main

import (
	"fmt"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

func disc(s *scene.Scene, x, y, radius float64, c color.Color) {
	vector.FillCircle(canvas.Screen(s), float32(x), float32(y), float32(radius), c, false)
}

func drawNight(s *scene.Scene) {
	night := color.RGBA{16, 18, 36, 255}
	canvas.Screen(s).Fill(night)
	disc(s, 820, 100, 48, color.RGBA{222, 226, 240, 255})
	disc(s, 800, 88, 44, night)
}

func drawSparks(s *scene.Scene) {
	for _, food := range ecs.Query[spark](s.World) {
		disc(s, food.At.X, food.At.Y, 4, color.RGBA{255, 226, 130, 255})
	}
}

func drawBats(s *scene.Scene) {
	fur := color.RGBA{150, 96, 190, 255}
	flap := float32(math.Sin(s.Time()*12)) * 9
	for _, b := range ecs.Query[bat](s.World) {
		x, y := float32(b.At.X), float32(b.At.Y)
		for _, side := range []float32{-1, 1} {
			vector.StrokeLine(canvas.Screen(s), x, y, x+side*13, y-6+flap/2, 5, fur, false)
			vector.StrokeLine(canvas.Screen(s), x+side*12, y-6+flap/2, x+side*24, y+flap, 3, fur, false)
		}
		disc(s, b.At.X, b.At.Y, 7, fur)
	}
}

func drawMoth(s *scene.Scene) {
	for _, m := range ecs.Query[moth](s.World) {
		if m.Stunned > 0 && s.Tick()/6%2 == 0 {
			continue
		}
		spread := 8 + 3*math.Sin(s.Time()*30)
		for _, side := range []float64{-1, 1} {
			disc(s, m.At.X+side*spread, m.At.Y-3, 9, color.RGBA{236, 226, 204, 255})
			disc(s, m.At.X+side*spread*0.7, m.At.Y+7, 6, color.RGBA{206, 190, 160, 255})
		}
		disc(s, m.At.X, m.At.Y, 4, color.RGBA{120, 84, 52, 255})
	}
}

func drawScore(s *scene.Scene) {
	score := ecs.Resource[Score](s.World)
	ebitenutil.DebugPrintAt(canvas.Screen(s), fmt.Sprintf("Sparks %d   Best %d", score.Now, score.Best), width-160, height-24)
}
