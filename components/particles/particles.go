// Package particles makes sparks, smoke and rain: many small things that are not objects.
package particles

import (
	"cmp"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/components/shape"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [Emitter].
func Plugin(app *scene.App) {
	render.Add(app, draw, nil)
	app.Add(scene.Late, update).Last()
}

// MaxParticles is the most that one emitter has at a time.
const MaxParticles = 100_000

// Emitter makes particles, which then move in the world by themselves. It leaves the scene's random numbers alone.
type Emitter struct {
	render.Look
	Image assets.Handle // if none, they are discs

	Rate    float64   // particles a second
	Burst   int       // are made in the next tick, which sets this to zero
	Area    scene.Vec // the size of the rectangle in which they start
	Destroy bool      // the object goes when it has no particles and makes none

	Life      time.Duration // zero is a second
	Speed     float64
	Direction float64 // in radians, turned with the object
	Focus     float64 `range:"0,1"` // 0 sends them all around, and 1 exactly in Direction
	Vary      float64 `range:"0,1"` // the share by which life, speed and size may each be less
	Gravity   scene.Vec
	Drag      float64 // the rate at which they slow down

	Size     float64      // their width; zero is the image's, or 4
	EndSize  scene.Factor // of that
	EndColor color.NRGBA  // zero is Color
	EndAlpha float64      `range:"0,1"`

	live   []particle
	owed   float64
	random rand.PCG
}

type particle struct {
	at, velocity    scene.Vec
	age, life, size float32
}

// Count returns the number of particles.
func (em *Emitter) Count() int { return len(em.live) }

func update(s *scene.Scene) {
	dt := s.Delta()
	for e, em := range ecs.Query[*Emitter](s.World) {
		kept, pull := math.Exp(-em.Drag*dt), em.Gravity.Scale(dt)
		for i := range em.live {
			p := &em.live[i]
			p.velocity = p.velocity.Scale(kept).Add(pull)
			p.at, p.age = p.at.Add(p.velocity.Scale(dt)), p.age+float32(dt)
		}
		em.live = slices.DeleteFunc(em.live, func(p particle) bool { return p.age >= p.life })
		em.owed = min(em.owed+max(em.Rate, 0)*dt+float64(max(em.Burst, 0)), MaxParticles)
		if em.Burst = 0; em.owed >= 1 {
			em.emit(s, e)
		}
		if em.Destroy && em.Rate <= 0 && len(em.live) == 0 {
			s.Destroy(e)
		}
	}
}

func (em *Emitter) emit(s *scene.Scene, e ecs.Entity) {
	if em.random == (rand.PCG{}) {
		em.random.Seed(uint64(e.Slot()), uint64(s.Tick()))
	}
	random, place := rand.New(&em.random), s.WorldTransform(e)
	varied := func(v float64) float64 { return v * (1 - em.Vary*random.Float64()) }
	for ; em.owed >= 1; em.owed-- {
		if len(em.live) < MaxParticles {
			angle := math.Atan2(place.C, place.A) + em.Direction + (1-em.Focus)*math.Pi*(2*random.Float64()-1)
			em.live = append(em.live, particle{
				at:       place.Point(em.Area.Mul(scene.Vec{X: random.Float64() - 0.5, Y: random.Float64() - 0.5})),
				velocity: scene.Heading(angle).Scale(varied(em.Speed)),
				life:     float32(varied(cmp.Or(em.Life, time.Second).Seconds())), size: float32(varied(1)),
			})
		}
	}
}

func draw(f *render.Frame, em *Emitter) {
	f.InSpace()
	texture, lag, width := f.Texture(em.Image), f.Lag(), cmp.Or(em.Size, 4)
	if texture != nil {
		width = cmp.Or(em.Size, texture.Size.X)
	}
	from := cmp.Or(em.Color, color.NRGBA{255, 255, 255, 255})
	to := cmp.Or(em.EndColor, from)
	for _, p := range em.live {
		t := float64(p.age / p.life)
		mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*t) }
		f.Tint(color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), max(1, mix(from.A, to.A))}, 1+(em.EndAlpha-1)*t)
		at, size := p.at.Sub(p.velocity.Scale(lag)), width*float64(p.size)*(1+(em.EndSize.Float()-1)*t)
		if texture == nil {
			shape.Disc(f, at, size/2)
		} else if r := scene.Around(at, texture.Size.Scale(size/texture.Size.X)); f.Sees(r) {
			f.Smooth = true
			f.Rect(texture.Image(), texture.Cell(scene.Vec{}, 0), r)
		}
	}
}
