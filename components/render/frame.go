package render

import (
	"image/color"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/components/camera"
	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// Frame takes what is to be drawn. Its methods that submit use the place and look that were last set.
type Frame struct {
	Scene  *scene.Scene
	Screen scene.Vec    // its size
	Matrix scene.Matrix // from the coordinates that are submitted to the screen
	Smooth bool         // images are filtered, rather than shown as square pixels

	collectors []func(*Frame)
	collected  int // in which of the scene's frames
	view       scene.Matrix
	snap       bool
	seen       scene.Rect // of the world, with room for what is on its way out
	huds       []hudPlace // by the entity's slot
	number     uint64     // of the frame
	smoothing  smoothing
	queue      queue
	textures   textures

	entity   ecs.Entity
	onHUD    bool
	paint    paint
	untinted bool // tint is that of paint
	brush    brush
	tint     [4]float32
	picker   *picker
}

type paint struct {
	color    color.NRGBA
	alpha    scene.Factor
	additive bool
}

type hudPlace struct {
	frame  uint64
	origin scene.Vec
}

func collected(s *scene.Scene) *Frame {
	f := scene.Local[Frame](s)
	if f.collected != s.Frames() || f.Scene == nil {
		f.collected = s.Frames()
		f.smoothing.advance(time.Now(), s.TickRate())
		f.collect(s)
	}
	return f
}

func (f *Frame) collect(s *scene.Scene) {
	eye, _ := s.Camera()
	f.Scene, f.Screen, f.snap, f.view = s, s.Window().Screen(), camera.PixelPerfect(s), f.smoothing.view(eye, camera.View(s))
	if f.number++; f.snap {
		f.view.X, f.view.Y = math.Round(f.view.X), math.Round(f.view.Y)
	}
	for e, h := range ecs.Query[*HUD](s.World) {
		f.markHUD(e, h)
	}
	f.Matrix = f.view
	if f.seen = f.Visible().Grow(1); f.smoothing.on {
		f.seen = f.seen.Grow(longestStep)
	}
	f.queue.reset()
	f.textures.reset()
	for _, submit := range f.collectors {
		f.InWorld(Look{})
		submit(f)
	}
	f.queue.sort()
}

func (f *Frame) markHUD(e ecs.Entity, h *HUD) {
	if missing := e.Slot() + 1 - len(f.huds); missing > 0 {
		f.huds = append(f.huds, make([]hudPlace, missing)...)
	}
	f.huds[e.Slot()] = hudPlace{f.number, f.Screen.Mul(h.Anchor)}
	for child := range f.Scene.Children(e) {
		if !ecs.Has[HUD](f.Scene.World, child) {
			f.markHUD(child, h)
		}
	}
}

// beyond returns at most how far an object without a parent is outside the screen.
func (f *Frame) beyond(t *scene.Transform) float64 {
	x, y := math.Abs(t.X-f.seen.X-f.seen.W/2)-f.seen.W/2, math.Abs(t.Y-f.seen.Y-f.seen.H/2)-f.seen.H/2
	if x > y {
		return x
	}
	return y
}

// place sets the frame to an object.
func (f *Frame) place(e ecs.Entity, t *scene.Transform, inTree bool, look *Look) {
	m := scene.Matrix{A: t.ScaleX.Float(), D: t.ScaleY.Float(), X: t.X, Y: t.Y}
	if inTree {
		m = f.Scene.WorldTransform(e)
	} else if t.Rotation != 0 {
		m = t.Matrix()
	}
	if f.smoothing.on {
		m = f.smoothing.object(e, m)
	}
	slot := e.Slot()
	f.entity, f.onHUD = e, slot < len(f.huds) && f.huds[slot].frame == f.number
	if f.Set(look); look.YSort {
		f.brush.y = float32(m.Y)
	}
	f.InSpace()
	if f.Matrix = f.Matrix.Mul(m); f.snap {
		f.Matrix.X, f.Matrix.Y = math.Floor(f.Matrix.X+0.5), math.Floor(f.Matrix.Y+0.5)
	}
}

// InSpace leaves the object's own coordinates for those of the world or, for an object of the HUD, that.
func (f *Frame) InSpace() {
	if f.Matrix = f.view; f.onHUD {
		origin := f.huds[f.entity.Slot()].origin
		f.Matrix = scene.Matrix{A: 1, D: 1, X: origin.X, Y: origin.Y}
	}
}

// InWorld sets the frame to the world's coordinates, and a look.
func (f *Frame) InWorld(look Look) {
	f.entity, f.onHUD, f.Matrix = ecs.Entity{}, false, f.view
	f.Set(&look)
}

// OnScreen sets the frame to the screen's coordinates, and a look within the HUD. What is drawn counts as an object's, if e is one.
func (f *Frame) OnScreen(e ecs.Entity, look Look) {
	f.entity, f.onHUD, f.Matrix = e, true, scene.Matrix{A: 1, D: 1}
	f.Set(&look)
}

// Set changes the look.
func (f *Frame) Set(look *Look) {
	f.Smooth, f.brush = false, brush{layer: min(max(look.Layer, -AllWorld+1), AllWorld-1), y: -math.MaxFloat32}
	if f.onHUD {
		f.brush.layer += HUDLayer
	}
	if p := (paint{look.Color, look.Alpha, look.Additive}); p != f.paint || !f.untinted {
		f.paint = p
		f.Tint(look.Color, 1)
		f.untinted = true
	}
}

// Tint changes the colour, of which zero is white, and multiplies the look's alpha.
func (f *Frame) Tint(c color.NRGBA, alpha float64) {
	f.untinted = false
	if c == (color.NRGBA{}) {
		c = color.NRGBA{255, 255, 255, 255}
	}
	a := float32(min(max(alpha*f.paint.alpha.Float(), 0), 1)) * float32(c.A) / 255
	if f.tint = [4]float32{float32(c.R) * a / 255, float32(c.G) * a / 255, float32(c.B) * a / 255, a}; f.paint.additive {
		f.tint[3] = 0
	}
}

// Lag returns by how many seconds of the scene's time the frame shows the past, in order to move smoothly.
func (f *Frame) Lag() float64 {
	if !f.smoothing.on || f.Scene.Paused() {
		return 0
	}
	return (1 - f.smoothing.share) * f.Scene.Delta()
}

// Visible returns the smallest rectangle, in the coordinates that are submitted, around the screen.
func (f *Frame) Visible() scene.Rect {
	if inverse, ok := f.Matrix.Inverse(); ok {
		return inverse.Bounds(scene.Rect{W: f.Screen.X, H: f.Screen.Y})
	}
	return scene.Rect{}
}

// Sees reports whether any of a rectangle may be on the screen.
func (f *Frame) Sees(r scene.Rect) bool {
	m := &f.Matrix
	x, y := m.Apply(r.X+r.W/2, r.Y+r.H/2)
	w, h := math.Abs(m.A*r.W)+math.Abs(m.B*r.H), math.Abs(m.C*r.W)+math.Abs(m.D*r.H)
	return math.Abs(2*x-f.Screen.X) < w+f.Screen.X && math.Abs(2*y-f.Screen.Y) < h+f.Screen.Y
}

// Rect submits a part of an image, stretched over a rectangle. A negative size mirrors it.
func (f *Frame) Rect(image *ebiten.Image, from, to scene.Rect) {
	m := &f.Matrix
	x, y := m.Apply(to.X, to.Y)
	ux, uy, vx, vy := m.A*to.W, m.C*to.W, m.B*to.H, m.D*to.H
	q := f.add(image, from)
	q.x = [4]float32{float32(x), float32(x + ux), float32(x + ux + vx), float32(x + vx)}
	q.y = [4]float32{float32(y), float32(y + uy), float32(y + uy + vy), float32(y + vy)}
	if f.picker != nil {
		f.picker.consider(f, q)
	}
}

// Quad is like Rect for any four corners, clockwise from the part's top left. Two may be the same.
func (f *Frame) Quad(image *ebiten.Image, from scene.Rect, corners [4]scene.Vec) {
	q := f.add(image, from)
	for i, c := range corners {
		x, y := f.Matrix.Apply(c.X, c.Y)
		q.x[i], q.y[i] = float32(x), float32(y)
	}
	if f.picker != nil {
		f.picker.consider(f, q)
	}
}

func (f *Frame) add(image *ebiten.Image, from scene.Rect) *quad {
	const inset = 1.0 / 128 // or rounding could bring in a pixel of the neighbouring tile
	f.brush.image, f.brush.smooth = image, f.Smooth
	q := f.queue.add(&f.brush)
	q.tint, q.from = f.tint, [4]float32{float32(from.X) + inset, float32(from.Y) + inset, float32(from.X+from.W) - inset, float32(from.Y+from.H) - inset}
	return q
}
