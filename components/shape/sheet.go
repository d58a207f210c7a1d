package shape

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/scene"
)

// Every shape is cut from one small image of white discs, so that any number of them is one call.

// discs doubles in radius from 2 to 64, with a pixel's gap around each.
var discs = [...]scene.Rect{{X: 131, Y: 119, W: 4, H: 4}, {X: 165, Y: 85, W: 8, H: 8}, {X: 165, Y: 67, W: 16, H: 16},
	{X: 131, Y: 67, W: 32, H: 32}, {X: 131, Y: 1, W: 64, H: 64}, {X: 1, Y: 1, W: 128, H: 128}}

// solid is white throughout.
var solid = scene.Rect{X: 64, Y: 64, W: 2, H: 2}

// discFor returns the disc that looks sharpest at a radius in pixels.
func discFor(radius float64) scene.Rect {
	for _, d := range discs {
		if radius <= 0.6*d.W {
			return d
		}
	}
	return discs[len(discs)-1]
}

type sheet struct{ image *ebiten.Image }

func use(f *render.Frame) *ebiten.Image {
	s := scene.Local[sheet](f.Scene)
	if f.Smooth = true; s.image == nil {
		const width, height = 196, 130
		pixels := make([]byte, 4*width*height)
		for _, d := range discs {
			for i := range int(d.W * d.H) {
				x, y := int(d.X)+i%int(d.W), int(d.Y)+i/int(d.W)
				inside := d.W/2 + 0.5 - scene.Vec{X: float64(x) + 0.5, Y: float64(y) + 0.5}.Sub(d.Centre()).Len()
				level := byte(math.Round(255 * min(max(inside, 0), 1)))
				copy(pixels[4*(y*width+x):], []byte{level, level, level, level})
			}
		}
		s.image = ebiten.NewImage(width, height)
		s.image.WritePixels(pixels)
	}
	return s.image
}
