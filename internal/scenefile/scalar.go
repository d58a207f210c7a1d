package scenefile

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/image/colornames"

	"github.com/molt-engine/molt/internal/fault"
)

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func setScalar(s *shape, v reflect.Value, n *node) error {
	switch s.form {
	case asString:
		v.SetString(n.text)
		return nil
	case asBool:
		if truth, ok := truths[strings.ToLower(n.text)]; ok {
			v.SetBool(truth)
			return nil
		}
	case asDuration:
		if d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(n.text, " ", ""))); err == nil {
			v.SetInt(int64(d))
			return nil
		}
	case asFloat:
		return setFloat(s, v, n)
	case asInteger:
		if s.enum != nil && strings.Contains(n.text, "|") {
			return setFlags(s, v, split(n, "|"))
		}
		return setInteger(s, v, n)
	}
	return mismatch(s, n)
}

func setFloat(s *shape, v reflect.Value, n *node) error {
	text, unit := strings.Replace(strings.ToLower(n.text), ".inf", "inf", 1), 1.0
	for _, degrees := range []string{"deg", "°"} {
		if number, ok := strings.CutSuffix(text, degrees); ok {
			text, unit = strings.TrimSpace(number), math.Pi/180
		}
	}
	f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), s.Bits())
	switch {
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("%s is out of range for %v", n.text, s.Kind())
	case err != nil || math.IsNaN(f):
		return mismatch(s, n)
	}
	v.SetFloat(f * unit)
	return nil
}

func setInteger(s *shape, v reflect.Value, n *node) error {
	if bits, ok := s.constants[fold(n.text)]; ok {
		setBits(v, bits)
		return nil
	}
	i, ok := wholeNumber(n.text)
	switch {
	case !ok && s.enum != nil:
		return unknownConstant(s, n)
	case !ok:
		return mismatch(s, n)
	case v.CanInt() && i.IsInt64() && !v.OverflowInt(i.Int64()):
		v.SetInt(i.Int64())
	case v.CanUint() && i.IsUint64() && !v.OverflowUint(i.Uint64()):
		v.SetUint(i.Uint64())
	case v.CanInt():
		return fmt.Errorf("%.40s is out of range for %v, which holds %d to %d", n.text, s.Kind(), int64(-1)<<(s.Bits()-1), uint64(1)<<(s.Bits()-1)-1)
	default:
		return fmt.Errorf("%.40s is out of range for %v, which holds 0 to %d", n.text, s.Kind(), ^uint64(0)>>(64-s.Bits()))
	}
	return nil
}

// wholeNumber reads 010 as ten, and also 0xff, 1_000, 5.0 and 1e3.
func wholeNumber(text string) (*big.Int, bool) {
	const longest = 100 // longer ones take quadratic time, and are out of range as floats too
	for _, base := range []int{10, 0} {
		if i, ok := new(big.Int).SetString(text[:min(len(text), longest)], base); ok && len(text) <= longest {
			return i, true
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || f != math.Trunc(f) || math.IsInf(f, 0) {
		return nil, false
	}
	i, _ := big.NewFloat(f).Int(nil)
	return i, true
}

func setBits(v reflect.Value, bits uint64) {
	if v.CanInt() {
		v.SetInt(int64(bits))
	} else {
		v.SetUint(bits)
	}
}

func (s *shape) constantNames() (names []string) {
	for _, c := range s.enum.Constants {
		names = append(names, c.Name)
	}
	return names
}

func unknownConstant(s *shape, n *node) error {
	names := s.constantNames()
	hint := fault.Suggest(n.text, slices.Values(names))
	if hint == "" {
		hint = "; write one of " + strings.Join(names[:min(len(names), 12)], ", ")
	}
	return fmt.Errorf("%v is not a %s%s", n, s.Name(), hint)
}

func setFlags(s *shape, v reflect.Value, names []*node) error {
	if !s.enum.Flags && len(names) > 1 && slices.ContainsFunc(names, func(n *node) bool { c := s.constants[fold(n.text)]; return c&(c-1) != 0 }) {
		return fmt.Errorf("a %s has one value, not several", s.Name())
	}
	var bits uint64
	for _, name := range names {
		bit, ok := s.constants[fold(name.text)]
		if bits |= bit; !ok {
			return unknownConstant(s, name)
		}
	}
	setBits(v, bits)
	return nil
}

// setColor takes what people mean by a colour: its alpha is not premultiplied.
func setColor(v reflect.Value, n *node) error {
	c, ok := readColor(n)
	switch {
	case n.kind == null:
		return errors.New(`want a colour; in YAML # starts a comment, so put quotes around "#ff8800"`)
	case !ok:
		return fmt.Errorf(`want a colour such as "#ff8800", orange or [255, 136, 0], not %v%s`, n, fault.Suggest(n.text, maps.Keys(colornames.Map)))
	case v.Type() == reflect.TypeFor[color.RGBA]():
		v.Set(reflect.ValueOf(color.RGBAModel.Convert(c)))
	default:
		v.Set(reflect.ValueOf(c).Convert(v.Type()))
	}
	return nil
}

func readColor(n *node) (_ color.NRGBA, ok bool) {
	if named, ok := colornames.Map[fold(n.text)]; ok || fold(n.text) == "transparent" {
		return color.NRGBA(named), true
	}
	digits := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(n.text), "#"), "0x")
	if strings.HasPrefix(n.text, "#") && len(digits) <= 4 {
		short := digits
		digits = ""
		for _, digit := range short {
			digits += string(digit) + string(digit)
		}
	}
	channels, err := hex.DecodeString(digits)
	for i := 0; n.kind == list && i < len(n.items) && err == nil; i++ {
		var channel uint64
		channel, err = strconv.ParseUint(n.items[i].text, 10, 8)
		channels = append(channels, uint8(channel))
	}
	if err != nil || len(channels) < 3 || len(channels) > 4 {
		return color.NRGBA{}, false
	}
	channels = append(channels, 255)
	return color.NRGBA{channels[0], channels[1], channels[2], channels[3]}, true
}
