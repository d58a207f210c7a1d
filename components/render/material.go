package render

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/scene"
)

// Material draws whatever its object draws with a Kage shader, whose first image is what would have been drawn.
// Until the shader compiles, the object is drawn without it.
type Material struct {
	Shader assets.Handle

	// Uniforms gives the shader's variables of float types a number, or a list of them. Time, if absent, is the scene's.
	Uniforms map[string]any
}

// Shaders reads Kage files.
var Shaders = assets.Loader[*ebiten.Shader]{Decode: compileShader}

func compileShader(source []byte) (*ebiten.Shader, error) {
	shader, err := ebiten.NewShader(bytes.ReplaceAll(bytes.TrimPrefix(source, []byte("\uFEFF")), []byte("\r\n"), []byte("\n")))
	if err == nil {
		return shader, nil
	}
	if m := regexp.MustCompile(`(\d+):(\d+): (.*)`).FindStringSubmatch(err.Error()); m != nil {
		line, _ := strconv.Atoi(m[1])
		column, _ := strconv.Atoi(m[2])
		err = assets.Error{Line: line, Column: column, Message: m[3]}
	}
	return nil, err
}

// uniforms is a scene.Local, so that a frame makes no map.
type uniforms map[string]any

func drawWith(m *Material, s *scene.Scene, screen, image *ebiten.Image, vertices []ebiten.Vertex, indices []uint32) (drawn bool) {
	shader, values := Shaders.Get(s, m.Shader), scene.Local[uniforms](s)
	if shader == nil {
		return false
	}
	defer func() {
		if fault := recover(); fault != nil { // Ebitengine panics at a uniform of the wrong length, which a scene file can give
			s.Warn(fmt.Errorf("%v: a material does not fit the shader: %v", m.Shader, fault))
		}
	}()
	if clear(*values); *values == nil {
		*values = uniforms{}
	}
	(*values)["Time"] = s.Time()
	for name, value := range m.Uniforms {
		(*values)[name] = asFloats(value)
	}
	screen.DrawTrianglesShader32(vertices, indices, shader, &ebiten.DrawTrianglesShaderOptions{Uniforms: *values, Images: [4]*ebiten.Image{image}})
	return true
}

// asFloats makes 1 in a scene file mean 1.0.
func asFloats(value any) any {
	switch v := value.(type) {
	case int:
		return float64(v)
	case []any:
		floats := make([]float64, len(v))
		for i, item := range v {
			floats[i] = asFloats(item).(float64)
		}
		return floats
	}
	return value
}
