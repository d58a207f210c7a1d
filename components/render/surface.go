package render

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/reload"
	"github.com/molt-engine/molt/scene"
)

// Surface is an image to draw on, whose pixels last from frame to frame and across a swap; a crash, a rewind or a save
// file leaves it blank. It can be a field of any state. As a component, it is shown with its top left at its object.
type Surface struct {
	Look
	Width, Height int

	image  *ebiten.Image `reload:"-"`
	pixels *image.RGBA   `reload:"-"` // that wait for the image
}

// Image returns the image, which keeps its top left part when the size is changed.
func (c *Surface) Image() *ebiten.Image {
	size := image.Pt(min(max(c.Width, 1), MaxImageSize), min(max(c.Height, 1), MaxImageSize))
	if c.pixels != nil {
		c.image, c.pixels = ebiten.NewImageFromImage(c.pixels), nil
	}
	if old := c.image; old == nil || old.Bounds().Size() != size {
		if c.image = ebiten.NewImage(size.X, size.Y); old != nil {
			c.image.DrawImage(old, nil)
		}
	}
	return c.image
}

// BeforeReload reads the pixels back from the graphics card.
func (c *Surface) BeforeReload(state reload.State) {
	pixels := c.pixels
	if hasWindow := ebiten.Tick() > 0; c.image != nil && hasWindow {
		pixels = image.NewRGBA(c.image.Bounds())
		c.image.ReadPixels(pixels.Pix)
	}
	if pixels != nil {
		state["pixels"], state["width"] = pixels.Pix, pixels.Rect.Dx()
	}
}

// AfterReload takes what BeforeReload read.
func (c *Surface) AfterReload(state reload.State) {
	pixels, _ := state["pixels"].([]byte)
	if width, _ := state["width"].(int); c.image == nil && width > 0 {
		c.pixels = &image.RGBA{Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, len(pixels)/4/width)}
	}
}

func drawSurface(f *Frame, c *Surface) {
	if whole := (scene.Rect{W: float64(c.Width), H: float64(c.Height)}); f.Sees(whole) {
		f.Rect(c.Image(), whole, whole)
	}
}
