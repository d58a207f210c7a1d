package snapshot

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
)

// followDefaults gives fields their new defaults, where they had the old ones from a file
// or as a resource's first value, and the game has left them so.
func (r *restoration) followDefaults() {
	for _, m := range r.moves {
		if m.oldDefault == nil {
			continue
		}
		changed := slices.DeleteFunc(value.Compare(m.to.t, m.oldDefault, m.to.def), func(d value.Difference) bool {
			return slices.ContainsFunc(m.plan.Steps, func(s schema.Step) bool { return s.Op == schema.ArrayToSlice && s.Path == d.Path })
		})
		if m.Kind == component {
			r.followInRows(m, changed)
			continue
		}
		for _, d := range changed {
			if field := m.to.label() + d.Path; follow(d, m.oldDefault, m.to.def, m.to.at) {
				r.tell("%s: takes its new default, %s", field, d.B)
			} else {
				r.warn("%s: the default went from %s to %s, but the game has set it to %s, which stays", field, d.A, d.B, value.Format(d.Type, unsafe.Add(m.to.at, d.Offset)))
			}
		}
	}
}

func differ(d value.Difference, a, b unsafe.Pointer) bool {
	return len(value.Compare(d.Type, unsafe.Add(a, d.Offset), unsafe.Add(b, d.Offset))) > 0
}

// follow changes one field of live, and reports that, if it has its old value.
func follow(d value.Difference, old, new, live unsafe.Pointer) bool {
	if differ(d, live, old) {
		return false
	}
	value.Copy(d.Type.Go, unsafe.Add(live, d.Offset), unsafe.Add(new, d.Offset))
	return true
}

func (r *restoration) followInRows(m *move, changed []value.Difference) {
	took, stated := make([]int, len(changed)), make([]int, len(changed))
	if len(changed) > 0 && r.FromFiles != nil {
		at := func(pointer any) unsafe.Pointer { return reflect.ValueOf(pointer).UnsafePointer() }
		r.FromFiles(reflect.NewAt(m.to.t.Go, m.oldDefault).Interface(), func(before, now, live any) {
			for i, d := range changed {
				if !differ(d, at(before), at(now)) {
					stated[i]++
				} else if follow(d, at(before), at(now), at(live)) {
					took[i]++
				}
			}
		})
	}
	for i, d := range changed {
		var outcomes []string
		if took[i] > 0 {
			outcomes = append(outcomes, count(took[i], "row")+" from files took it")
		}
		report, kept := r.tell, m.rows-took[i]-stated[i]
		if kept > 0 {
			report, outcomes = r.warn, append(outcomes, count(kept, "row")+" written by code stayed the same")
		}
		report("%s%s: the default went from %s to %s", m.to.label(), d.Path, d.A, strings.Join(append([]string{d.B}, outcomes...), "; "))
	}
}
