package schema

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EnumOf returns the names that an integer type's String method gives its values, or nil.
// It asks about -128 to 1024 and about every single bit.
func EnumOf(t reflect.Type) *Enum {
	v := reflect.New(t)
	named, ok := v.Interface().(fmt.Stringer)
	if v = v.Elem(); !ok || !v.CanInt() && !v.CanUint() {
		return nil
	}
	enum, seen := new(Enum), map[string]bool{}
	ask := func(n int64) {
		switch {
		case v.CanInt() && !v.OverflowInt(n):
			v.SetInt(n)
		case v.CanUint() && !v.OverflowUint(uint64(n)) && (n >= 0 || n == -1<<63):
			v.SetUint(uint64(n))
		default:
			return
		}
		name := nameOf(named)
		first, _ := utf8.DecodeRuneInString(name)
		if strings.ContainsAny(name, "|+,") {
			enum.Flags = true
		} else if unicode.IsLetter(first) && !strings.ContainsAny(name, "(:") && !seen[name] { // which leaves out "Mood(7)"
			seen[name], enum.Constants = true, append(enum.Constants, Constant{name, uint64(n)})
		}
	}
	for n := range int64(1025) {
		ask(n)
	}
	for bit := 11; bit < 64; bit++ {
		ask(1 << bit)
	}
	for n := range int64(128) {
		ask(-1 - n)
	}
	if len(enum.Constants) == 0 {
		return nil
	}
	severalBits := func(c Constant) bool { return bits.OnesCount64(c.Value) > 1 }
	enum.Flags = enum.Flags || !slices.ContainsFunc(enum.Constants, severalBits) && enum.Constants[len(enum.Constants)-1].Value >= 4
	return enum
}

// nameOf returns "" where String panics, as one that indexes an array does.
func nameOf(v fmt.Stringer) (name string) {
	defer func() { _ = recover() }()
	return v.String()
}
