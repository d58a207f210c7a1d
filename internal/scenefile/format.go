package scenefile

import (
	"encoding"
	"fmt"
	"image/color"
	"math"
	"math/bits"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/molt-engine/molt/ecs"
)

// Editor reads and writes live values as files do.
type Editor struct {
	*Types
	Find func(path string) (ecs.Entity, bool)
	Path func(ecs.Entity) string
}

// deepest bounds the nesting that is shown, and so what a cycle costs.
const deepest = 8

// format returns a value as YAML on one line.
func (ed Editor) format(s *shape, v reflect.Value, depth int) string {
	if depth > deepest {
		return "…"
	}
	var parts []string
	switch s.form {
	case asBool:
		return fmt.Sprint(v.Bool())
	case asInteger:
		return formatInteger(s, v)
	case asFloat:
		if f := math.Abs(v.Float()); f == 0 || f >= 1e-6 && f < 1e15 {
			return strconv.FormatFloat(v.Float(), 'f', -1, s.Bits())
		}
		return strconv.FormatFloat(v.Float(), 'g', -1, s.Bits())
	case asString:
		return Quote(v.String())
	case asText:
		if text := textOf(v); !s.isNumber() {
			return Quote(text)
		}
		return textOf(v)
	case asDuration:
		return time.Duration(v.Int()).String()
	case asColor:
		return formatColor(v)
	case asReference:
		return Quote(ed.Path(v.Interface().(ecs.Entity)))
	case asPointer, asAnything:
		if v.IsNil() {
			return "null"
		}
		return ed.format(ed.shapeOf(v.Elem().Type()), addressable(v.Elem()), depth+1)
	case asList:
		for i := range v.Len() {
			parts = append(parts, ed.format(s.elem, v.Index(i), depth+1))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case asMap:
		for key, item := range v.Seq2() {
			parts = append(parts, ed.format(s.key, addressable(key), depth+1)+": "+ed.format(s.elem, addressable(item), depth+1))
		}
		slices.Sort(parts)
	case asFields:
		short := s.vector && len(s.fields) <= 4
		for _, f := range s.own() {
			if short {
				parts = append(parts, ed.format(f.shape, f.in(v), depth+1))
			} else if !f.in(v).IsZero() && f.form != unwritable {
				parts = append(parts, lowerCamel(f.name)+": "+ed.format(f.shape, f.in(v), depth+1))
			}
		}
		if short {
			return "[" + strings.Join(parts, ", ") + "]"
		}
	default:
		return "…"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// own returns the fields as files name them: those of an embedded struct stand in its place.
func (s *shape) own() []*field {
	return slices.DeleteFunc(slices.Clone(s.fields), func(f *field) bool { return f.embedded && f.form == asFields || s.byName[f.name] != f })
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func textOf(v reflect.Value) string {
	if m, ok := v.Addr().Interface().(encoding.TextMarshaler); ok {
		text, _ := m.MarshalText()
		return string(text)
	} else if m, ok := v.Addr().Interface().(fmt.Stringer); ok {
		return m.String()
	}
	return fmt.Sprint(v.Interface())
}

var plainText = regexp.MustCompile(`^[\pL/]([\pL\pN_./ -]*[\pL\pN_])?$`)

// Quote returns YAML that means a text and nothing else.
func Quote(text string) string {
	if _, isTruth := truths[strings.ToLower(text)]; plainText.MatchString(text) && !isTruth && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\uFFFD"))
}

func formatInteger(s *shape, v reflect.Value) string {
	var value uint64
	var number string
	if v.CanInt() {
		value, number = uint64(v.Int()), strconv.FormatInt(v.Int(), 10)
	} else {
		value, number = v.Uint(), strconv.FormatUint(v.Uint(), 10)
	}
	if s.enum == nil {
		return number
	}
	var flags []string
	left := value
	for _, c := range s.enum.Constants {
		if c.Value == value {
			return Quote(c.Name)
		} else if s.enum.Flags && bits.OnesCount64(c.Value) == 1 && left&c.Value != 0 {
			flags, left = append(flags, Quote(c.Name)), left&^c.Value
		}
	}
	if left != 0 || flags == nil {
		return number
	}
	return "[" + strings.Join(flags, ", ") + "]"
}

func formatColor(v reflect.Value) string {
	if v.Kind() == reflect.Interface && v.IsNil() {
		return "transparent"
	}
	given, isColor := v.Interface().(color.Color)
	if !isColor {
		given = v.Convert(reflect.TypeFor[color.NRGBA]()).Interface().(color.NRGBA)
	}
	c := color.NRGBAModel.Convert(given).(color.NRGBA)
	if c.A == 255 {
		return fmt.Sprintf(`"#%02x%02x%02x"`, c.R, c.G, c.B)
	}
	return fmt.Sprintf(`"#%02x%02x%02x%02x"`, c.R, c.G, c.B, c.A)
}
