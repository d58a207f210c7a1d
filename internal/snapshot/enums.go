package snapshot

import (
	"math/bits"
	"reflect"
	"slices"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/reload/manifest"
)

// declarations gathers what the source says about each named type.
func declarations(packages []manifest.Package, facts manifest.Facts) map[string]schema.Declared {
	constants, declared := constantsByType(packages), map[string]schema.Declared{}
	for name, t := range facts.Types {
		declared[name] = schema.Declared{Skip: t.Skip, Place: t.Place, Enum: enumOf(constants[name], t)}
	}
	return declared
}

func constantsByType(packages []manifest.Package) map[string][]schema.Constant {
	constants := map[string][]schema.Constant{}
	for _, pkg := range packages {
		for _, c := range pkg.Consts {
			v := reflect.ValueOf(c.Value)
			if name := schema.NameOf(v.Type()); v.CanInt() {
				constants[name] = append(constants[name], schema.Constant{Name: c.Name, Value: uint64(v.Int())})
			} else if v.CanUint() {
				constants[name] = append(constants[name], schema.Constant{Name: c.Name, Value: v.Uint()})
			}
		}
	}
	return constants
}

// enumOf tells an enum from a quantity with a few named amounts, such as Health and MaxHealth,
// whose values must not follow the constants.
func enumOf(constants []schema.Constant, t manifest.Type) *schema.Enum {
	var singleBits uint64
	for _, c := range constants {
		if bits.OnesCount64(c.Value) == 1 {
			singleBits |= c.Value
		}
	}
	onlyBits := !slices.ContainsFunc(constants, func(c schema.Constant) bool { return c.Value&^singleBits != 0 })
	values := make([]int64, len(constants))
	for i, c := range constants {
		values[i] = int64(c.Value)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	counts := len(values) > 1 && values[len(values)-1]-values[0] < 2*int64(len(values))
	dense := len(values) > 1 && values[len(values)-1]-values[0] < int64(len(values))
	flags := onlyBits && (t.Shift && (t.Iota || len(values) > 1) || !t.Iota && !dense && bits.OnesCount64(singleBits) >= 3)
	if len(constants) == 0 || !t.Iota && !counts && !flags {
		return nil
	}
	return &schema.Enum{Constants: constants, Flags: flags}
}

// UnnamedEnums returns the enums in a save file that have no String method. Only a sandbox build knows what is an enum.
func UnnamedEnums(data []byte) (names []string) {
	constants := constantsByType(manifest.Packages())
	if len(constants) == 0 {
		return nil
	}
	if _, img, err := open(data); err == nil {
		for _, t := range img.Types {
			if t.Enum == nil && t.Kind != schema.Skipped && enumOf(constants[t.Name], manifest.Type{}) != nil {
				names = append(names, t.String())
			}
		}
	}
	return names
}
