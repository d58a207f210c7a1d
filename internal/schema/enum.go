package schema

import (
	"math/bits"
	"strings"

	"github.com/molt-engine/molt/internal/fault"
)

// Values maps the values of an enum to those of its next version.
type Values struct {
	Summary string
	named   map[uint64]target
	flags   bool
}

type target struct {
	value uint64
	gone  bool
}

// Map returns what a value has become. whole is false if its constant is gone; then a set of flags
// keeps its other bits, and usable is false for any other value. A value without a name stays.
func (v *Values) Map(old uint64) (new uint64, whole, usable bool) {
	if t, ok := v.named[old]; ok && (!v.flags || old == 0) {
		return t.value, !t.gone || v.flags, !t.gone || v.flags
	}
	if !v.flags {
		return old, true, true
	}
	whole = true
	for ; old != 0; old &= old - 1 {
		bit := uint64(1) << bits.TrailingZeros64(old)
		t, ok := v.named[bit]
		if !ok {
			t.value = bit
		}
		new, whole = new|t.value, whole && !t.gone
	}
	return new, whole, true
}

// diffEnums returns nil if every constant keeps its name and value.
func diffEnums(old, new *Enum) *Values {
	if new == nil {
		return nil
	}
	newValues, oldNames := map[string]uint64{}, map[string]bool{}
	for _, c := range new.Constants {
		newValues[c.Name] = c.Value
	}
	for _, c := range old.Constants {
		oldNames[c.Name] = true
	}
	v := &Values{named: map[uint64]target{}, flags: old.Flags}
	var moved, renamed, gone []string
	// Where several constants share a value, the first that survives speaks for it.
	for _, c := range old.Constants {
		if _, decided := v.named[c.Value]; decided {
			continue
		}
		if value, ok := newValues[c.Name]; ok {
			v.named[c.Value] = target{value: value}
			if value != c.Value && (!old.Flags || bits.OnesCount64(c.Value) == 1) {
				moved = append(moved, c.Name)
			}
		}
	}
	for i, c := range old.Constants {
		if _, decided := v.named[c.Value]; decided {
			continue
		}
		if to, ok := renamedInPlace(i, old, new, oldNames, newValues); ok {
			v.named[c.Value] = target{value: to.Value}
			renamed = append(renamed, c.Name+" is taken to be "+to.Name)
		} else {
			v.named[c.Value] = target{gone: true}
			gone = append(gone, c.Name)
		}
	}
	summary := renamed
	if len(moved) > 0 {
		summary = append(summary, "values follow "+fault.Few(moved))
	}
	if len(gone) > 0 {
		summary = append(summary, "removed: "+fault.Few(gone))
	}
	if len(summary) == 0 {
		return nil
	}
	v.Summary = strings.Join(summary, "; ")
	return v
}

// renamedInPlace finds the new constant that stands where old's i-th did:
// between the same survivors, among as many new names as there are lost ones.
func renamedInPlace(i int, old, new *Enum, oldNames map[string]bool, newValues map[string]uint64) (Constant, bool) {
	survives := func(c Constant) bool { _, ok := newValues[c.Name]; return ok }
	first, end := i, i
	for first > 0 && !survives(old.Constants[first-1]) {
		first--
	}
	for end < len(old.Constants) && !survives(old.Constants[end]) {
		end++
	}
	start := 0
	for j, c := range new.Constants {
		if first > 0 && c.Name == old.Constants[first-1].Name {
			start = j + 1
		}
	}
	fresh := 0
	for start+fresh < len(new.Constants) && !oldNames[new.Constants[start+fresh].Name] {
		fresh++
	}
	if fresh != end-first {
		return Constant{}, false
	}
	return new.Constants[start+i-first], true
}
