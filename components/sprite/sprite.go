// Package sprite draws images and parts of them, and plays their frames.
package sprite

import (
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [Sprite], [Animation] and the event [Finished].
func Plugin(app *scene.App) {
	render.Add(app, draw, reach)
	app.Register(Animation{})
	app.Require(Animation{}, Sprite{})
	app.Event(Finished{})
	app.Add(scene.Late, animate).Last()
}

// Sprite draws an image, or a part of it, at a pixel to a unit of the world.
type Sprite struct {
	render.Look
	Image assets.Handle

	Cell   scene.Vec  // the size of a sheet's cells
	Frame  int        // which of them, counted in rows from the top left
	Region scene.Rect // in place of those two

	Pivot        scene.Vec // what lies on the object, from the middle: [-0.5, -0.5] is the top left corner
	FlipX, FlipY bool      // about the pivot
	Smooth       bool      // filter it, rather than show square pixels
}

func sizeOf(f *render.Frame, sp *Sprite) scene.Vec {
	if sp.Region.W > 0 {
		return sp.Region.Size()
	} else if sp.Cell.X > 0 && sp.Cell.Y > 0 || sp.Image.IsZero() {
		return sp.Cell
	}
	return f.Texture(sp.Image).Size
}

func reach(f *render.Frame, sp *Sprite) float64 {
	size := sizeOf(f, sp)
	return size.X*(0.5+math.Abs(sp.Pivot.X)) + math.Abs(size.Y)*(0.5+math.Abs(sp.Pivot.Y))
}

func draw(f *render.Frame, sp *Sprite) {
	texture, size := f.Texture(sp.Image), sizeOf(f, sp)
	if texture == nil {
		return
	}
	if sp.FlipX {
		size.X = -size.X
	}
	if sp.FlipY {
		size.Y = -size.Y
	}
	to := scene.Rect{X: -(0.5 + sp.Pivot.X) * size.X, Y: -(0.5 + sp.Pivot.Y) * size.Y, W: size.X, H: size.Y}
	if !f.Sees(to) {
		return
	}
	from := sp.Region
	if from.W <= 0 || texture.Missing {
		from = texture.Cell(sp.Cell, sp.Frame)
	}
	f.Smooth = sp.Smooth
	f.Rect(texture.Image(), from, to)
}

// Animation sets the Frame of its object's sprite. To play another clip, set Clip.
type Animation struct {
	Clips map[string]Clip
	Clip  string
	Speed scene.Factor `range:"0,4"`

	playing string
	elapsed float64 // in frames
}

// Clip is frames that follow each other.
type Clip struct {
	Frames []int
	Each   time.Duration // for which each shows; zero is a tenth of a second
	Once   bool          // it stops at the last
}

// Finished is sent when a clip that plays once has.
type Finished struct {
	Entity ecs.Entity
	Clip   string
}

// Restart plays a clip from its start, even if it is playing.
func (a *Animation) Restart(clip string) { a.Clip, a.playing, a.elapsed = clip, clip, 0 }

func animate(s *scene.Scene) {
	type animated struct {
		*Animation
		Sprite *Sprite
	}
	for e, a := range ecs.Query[animated](s.World) {
		if a.playing != a.Clip {
			a.Restart(a.Clip)
		}
		clip, known := a.Clips[a.Clip]
		if !known && a.Clip != "" {
			s.Warn(fmt.Errorf("the animation of %q has no clip %q%s", s.Name(e), a.Clip, fault.Suggest(a.Clip, maps.Keys(a.Clips))))
		}
		if len(clip.Frames) == 0 {
			continue
		}
		if clip.Each <= 0 {
			clip.Each = time.Second / 10
		}
		const rounding = 1e-9
		before, count := int(a.elapsed+rounding), len(clip.Frames)
		a.elapsed += s.Delta() * max(0, a.Speed.Float()) / clip.Each.Seconds()
		if a.Sprite.Frame = clip.Frames[before%count]; !clip.Once {
			continue
		}
		if a.Sprite.Frame = clip.Frames[min(before, count-1)]; before < count && int(a.elapsed+rounding) >= count {
			ecs.Send(s.World, Finished{e, a.Clip})
		}
	}
}
