package render

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // for image.Decode
	_ "image/png"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/scene"
)

// MaxImageSize is the most pixels that an image may have in either direction. Not every graphics card takes more.
const MaxImageSize = 8192

// Texture is an image file. It goes to the graphics card when it is first drawn.
type Texture struct {
	Size    scene.Vec
	Missing bool // it is the placeholder

	pixels []byte
	image  *ebiten.Image
}

// Textures reads PNG and JPEG files.
var Textures = assets.Loader[*Texture]{Unpack: unpackImage, Unpacked: "rgba", Decode: newTexture, Placeholder: placeholder}

// Image returns an image file, for drawing with Ebitengine. Ask for it in every frame: a save replaces it. No file gives nil.
func Image(s *scene.Scene, h assets.Handle) *ebiten.Image { return Textures.Get(s, h).Image() }

// Image returns the texture's image, or nil for nil.
func (t *Texture) Image() *ebiten.Image {
	if t == nil {
		return nil
	} else if t.image == nil {
		t.image = ebiten.NewImage(int(t.Size.X), int(t.Size.Y))
		t.image.WritePixels(t.pixels)
		t.pixels = nil
	}
	return t.image
}

// unpackImage returns the pixels, and then the width.
func unpackImage(file []byte) ([]byte, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("it is neither a PNG nor a JPEG image")
	} else if w, h := config.Width, config.Height; err == nil && (max(w, h) > MaxImageSize || min(w, h) < 1) {
		return nil, fmt.Errorf("the image is %d by %d pixels, and the limit is %d each way", w, h, MaxImageSize)
	}
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("the image is damaged: %w", err)
	}
	size := decoded.Bounds().Size()
	rgba := &image.RGBA{Pix: make([]byte, 4*size.X*size.Y, 4*size.X*size.Y+4), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	draw.Draw(rgba, rgba.Rect, decoded, decoded.Bounds().Min, draw.Src)
	return binary.LittleEndian.AppendUint32(rgba.Pix, uint32(size.X)), nil
}

func newTexture(unpacked []byte) (*Texture, error) {
	pixels := unpacked[:len(unpacked)-4]
	width := int(binary.LittleEndian.Uint32(unpacked[len(pixels):]))
	return &Texture{Size: scene.Vec{X: float64(width), Y: float64(len(pixels) / 4 / width)}, pixels: pixels}, nil
}

// placeholder is a magenta checkerboard.
func placeholder() *Texture {
	const size = 16
	t := &Texture{Size: scene.Vec{X: size, Y: size}, Missing: true}
	for i := range size * size {
		lit := byte(255 * ((i%size/4 + i/size/4 + 1) % 2))
		t.pixels = append(t.pixels, lit, 0, lit, 255)
	}
	return t
}

// textures spares most sprites the lookup of their image.
type textures [16]struct {
	handle  assets.Handle
	texture *Texture
}

func (t *textures) reset() { *t = textures{} }

// Texture is like Textures.Get, and faster.
func (f *Frame) Texture(h assets.Handle) *Texture {
	slot := &f.textures[h.Hash()%uint64(len(f.textures))]
	if slot.handle != h {
		slot.handle, slot.texture = h, Textures.Get(f.Scene, h)
	}
	return slot.texture
}

// Cell returns the part of a sheet that is the nth of its cells of a size, counted in rows from the top left.
// A zero size is the whole, and so is any cell of the placeholder.
func (t *Texture) Cell(size scene.Vec, n int) scene.Rect {
	if size.X <= 0 || size.Y <= 0 || t.Missing {
		return scene.Rect{W: t.Size.X, H: t.Size.Y}
	}
	columns, rows := max(1, uint32(t.Size.X/size.X)), max(1, uint32(t.Size.Y/size.Y))
	cell := uint32(n)
	if cell >= columns*rows {
		cell %= max(1, columns*rows)
	}
	return scene.Rect{X: float64(cell%columns) * size.X, Y: float64(cell/columns) * size.Y, W: size.X, H: size.Y}
}
