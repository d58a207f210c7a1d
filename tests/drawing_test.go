package tests

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/molt-engine/molt/reload/wire"
)

var (
	red    = color.RGBA{255, 0, 0, 255}
	lime   = color.RGBA{0, 255, 0, 255}
	yellow = color.RGBA{255, 255, 0, 255}
	white  = color.RGBA{255, 255, 255, 255}
	black  = color.RGBA{0, 0, 0, 255}
)

// strip returns a PNG of squares of 10 pixels, side by side.
func strip(colors ...color.RGBA) string {
	picture := image.NewRGBA(image.Rect(0, 0, 10*len(colors), 10))
	for i := range len(picture.Pix) / 4 {
		x := i % picture.Rect.Dx()
		picture.SetRGBA(x, i/picture.Rect.Dx(), colors[x/10])
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.String()
}

func (g *game) screenshot() image.Image {
	g.t.Helper()
	g.ctl("screenshot", "../shot.png")
	picture, err := png.Decode(bytes.NewReader([]byte(g.Read("../shot.png"))))
	if err != nil {
		g.t.Fatal(err)
	}
	return picture
}

type pixel struct {
	what string
	x, y int
	want color.RGBA
}

func (g *game) draws(pixels ...pixel) {
	g.t.Helper()
	picture := g.screenshot()
	for _, p := range pixels {
		got := color.RGBAModel.Convert(picture.At(p.x, p.y)).(color.RGBA)
		if off := func(a, b uint8) bool { return max(a, b)-min(a, b) > 2 }; off(got.R, p.want.R) || off(got.G, p.want.G) || off(got.B, p.want.B) {
			g.t.Errorf("%s: the pixel at %d,%d is %v, want %v", p.what, p.x, p.y, got, p.want)
		}
	}
}

const gallery = `
func setup(app *scene.App) {
	app.Use(sprite.Plugin, shape.Plugin, text.Plugin, tilemap.Plugin, particles.Plugin, debug.Plugin)
	app.Open("gallery.scene.yaml")
	app.Add(scene.Update, func(s *scene.Scene) { debug.Line(s, scene.Vec{Y: 190.5}, scene.Vec{X: 50, Y: 190.5}, color.White) })
	app.Add(scene.Draw, between, scribble)
}
func between(s *scene.Scene) {
	options := ebiten.DrawImageOptions{}
	options.GeoM.Translate(100, 45)
	options.GeoM.Concat(render.View(s))
	render.UpTo(s, 5).DrawImage(render.Image(s, assets.Path("sheet.png")), &options)
}
func scribble(s *scene.Scene) {
	if _, c, ok := ecs.First[*render.Surface](s.World); ok && c.Layer == 0 { c.Image().Fill(color.RGBA{255, 255, 0, 255}); c.Layer = 1 }
}
func show(s *scene.Scene) string { return "" }
`

const galleryScene = `objects:
  - {name: Eye, components: {Camera: {}, Transform: {x: 160, y: 100}}}
  - components: {Transform: {x: 20, y: 10}, Sprite: {image: sheet.png}}
  - components: {Transform: {x: 60, y: 10}, Sprite: {image: sheet.png, flipX: true}}
  - components: {Transform: {x: 90, y: 10}, Sprite: {image: sheet.png, cell: [10, 10], frame: 1, pivot: [-0.5, -0.5]}}
  - components: {Transform: {x: 120, y: 10}, Sprite: {image: sheet.png, region: [20, 0, 10, 10], color: lime, alpha: 0.5}}
  - components: {Transform: {x: 150, y: 20, rotation: 90deg}, Sprite: {image: sheet.png}}
  - components: {Transform: {x: 180, y: 10}, Shape: {size: [10, 10], color: red}}
    children: [{components: {Transform: {x: 5}, Shape: {size: [10, 10], color: lime, additive: true, layer: 1}}}]
  - components: {Transform: {x: 20, y: 52}, Shape: {size: [10, 10], color: red, ySort: true}}
  - components: {Transform: {x: 20, y: 50}, Shape: {size: [10, 10], color: lime, ySort: true}}
  - components: {Transform: {x: 110, y: 50}, Shape: {size: [8, 30], color: yellow, layer: 5}}
  - components: {Transform: {x: 120, y: 50}, Shape: {size: [8, 30], color: yellow, layer: 4}}
  - components: {Transform: {x: 30, y: 100}, Shape: {radius: 20}}
  - components: {Transform: {x: 80, y: 100}, Shape: {size: [40, 40], radius: 12, stroke: 4, color: red}}
  - components: {Transform: {x: 120, y: 80}, Shape: {points: [[0, 0], [20, 30], [40, 0], [40, 40], [0, 40]], color: lime}}
  - components: {Transform: {x: 200, y: 100}, Text: {text: "█", size: 40, color: yellow, font: mono.ttf}}
  - components: {Transform: {x: 240, y: 100}, Text: {text: "█", size: 40}}
  - components: {Transform: {y: 140}, TileMap: {image: sheet.png, cell: [10, 10], legend: {a: {}, b: {frame: 1}}, grid: "ab\n.a"}}
  - components: {Transform: {x: 60, y: 150}, Emitter: {burst: 1, size: 12, life: 1h, color: red}}
  - components: {Transform: {x: 100, y: 150}, Shape: {size: [10, 10]}, Material: {shader: flat.kage, uniforms: {Level: [0, 1, 0]}}}
  - components: {Transform: {x: 130, y: 140}, Surface: {width: 20, height: 20}}
  - components: {HUD: {anchor: [1, 1]}, Transform: {x: -10, y: -10}, Shape: {size: [10, 10], color: red, layer: -3}}
`

const flatShader = "//kage:unit pixels\npackage main\nvar Level vec3\nfunc Fragment(_ vec4, _ vec2, _ vec4) vec4 { return vec4(Level, 1) }\n"

func playGallery(t *testing.T) (*game, window) {
	return playInWindow(t, gallery, "gallery.scene.yaml", galleryScene, "sheet.png", strip(red, lime, white), "flat.kage", flatShader, "mono.ttf", string(gomono.TTF))
}

func TestDrawing(t *testing.T) {
	g, _ := playGallery(t)
	all := []pixel{
		{"a sprite's left", 5, 5, red}, {"its middle", 20, 10, lime}, {"past its right", 35, 10, black}, {"a flipped sprite", 70, 10, red},
		{"a cell, by its corner", 90, 10, lime}, {"before that corner", 89, 10, black}, {"a tinted region", 120, 10, color.RGBA{G: 128}},
		{"a turned sprite", 150, 10, red}, {"added light", 182, 10, yellow}, {"a child", 188, 10, lime}, {"what is sorted by y", 20, 50, red},
		{"a layer over the game's own drawing", 110, 50, yellow}, {"one under it", 121, 50, white},
		{"a circle", 42, 112, white}, {"its corner", 47, 117, black}, {"an outline", 60, 100, red}, {"within it", 66, 100, black}, {"its corner", 60, 80, black},
		{"a polygon", 125, 110, lime}, {"its notch", 140, 90, black}, {"a text in a font", 200, 100, yellow}, {"a text", 240, 100, white},
		{"a tile", 15, 145, lime}, {"no tile", 5, 155, black}, {"a tile in the next row", 15, 155, red}, {"a particle", 60, 150, red},
		{"a material", 100, 150, lime}, {"a surface", 140, 150, yellow}, {"the HUD", 310, 190, red}, {"a debug line", 25, 190, white},
	}
	g.draws(all...)
	g.swap(unrelated...).warns().draws(all...)

	g.editFile("gallery.scene.yaml", "Camera: {}, Transform: {x: 160, y: 100}", "Lens: {zoom: 2}, Transform: {x: 20, y: 10, rotation: 180deg}, Background: {color: white}").gets(wire.EventScene)
	g.draws(pixel{"a sprite through a turned lens", 188, 108, red}, pixel{"the background", 192, 108, white}, pixel{"the HUD", 310, 190, red})
}

func TestAssetsAreLive(t *testing.T) {
	g, w := playGallery(t)
	pid := g.last.Pid
	g.Write("sheet.png", strip(yellow, lime, white))
	g.gets(wire.EventAsset).says("sheet.png").draws(pixel{"a new image", 5, 5, yellow})
	g.Write("sheet.png", strip(red)[:60])
	g.gets(wire.EventWarning).says("sheet.png: the image is damaged").draws(pixel{"the last good image", 5, 5, yellow})
	w.sees(failureX, failureY, failureColor)

	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, &image.Gray{Pix: bytes.Repeat([]byte{128}, 300), Stride: 30, Rect: image.Rect(0, 0, 30, 10)}, nil)
	g.Write("sheet.png", photo.String())
	g.gets(wire.EventAsset).draws(pixel{"a JPEG", 5, 5, color.RGBA{128, 128, 128, 255}})
	w.seesThat(failureX, failureY, "no failure", func(c color.RGBA) bool { return c != failureColor })

	g.editFile("flat.kage", "Level, 1", "Level.grb, 1").gets(wire.EventAsset).draws(pixel{"a new shader", 100, 150, red})
	g.editFile("flat.kage", ".grb", ".grb + nothing").gets(wire.EventWarning).says("flat.kage:4:…nothing")
	g.editFile("flat.kage", " + nothing", "").gets(wire.EventAsset)
	g.editFile("gallery.scene.yaml", "[0, 1, 0]", "1").gets(wire.EventWarning).says("flat.kage…Level")
	g.gets(wire.EventScene)
	if g.editFile("gallery.scene.yaml", "Level: 1", "").gets(wire.EventScene); g.last.Pid != pid {
		t.Error("an asset replaced the process")
	}

	if err := os.Remove(g.Path("sheet.png")); err != nil {
		t.Fatal(err)
	}
	g.gets(wire.EventWarning).says("there is no file sheet.png")
	g.swap(unrelated...).gets(wire.EventWarning).says("there is no file sheet.png").draws(pixel{"the placeholder", 13, 3, color.RGBA{R: 255, B: 255}})
	g.Write("sheet.png", strip(lime))
	g.gets(wire.EventAsset).draws(pixel{"an image that is back", 20, 10, lime})
}
