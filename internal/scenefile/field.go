package scenefile

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/molt-engine/molt/internal/fault"
)

// Offset is where a part of a component lies within it.
type Offset struct {
	Kind *Kind
	part field
}

// Offset finds a part of a component, named as in "Transform.x", that lies within it.
func (ts *Types) Offset(path string) (Offset, error) {
	k, steps, err := ts.split(path)
	if err != nil {
		return Offset{}, err
	}
	at := field{shape: ts.shapeOf(k.Type.Go)}
	for _, step := range steps {
		f, err := at.field(step)
		if err != nil {
			return Offset{}, fmt.Errorf("%s: %w", path, err)
		}
		at.shape, at.offset = f.shape, at.offset+f.offset
	}
	return Offset{k, at}, nil
}

// split returns the component that a path starts with, whose name may have dots, and the rest.
func (ts *Types) split(path string) (*Kind, []string, error) {
	steps := Steps(path)
	for i := range steps {
		if found := ts.lookUp(strings.Join(steps[:i+1], ".")); len(found) == 1 {
			return found[0], steps[i+1:], nil
		} else if len(found) > 1 {
			return nil, nil, fmt.Errorf("%s could be %s or %s", steps[i], found[0].name, found[1].name)
		}
	}
	if k := ts.renamed[fold(steps[0])]; k != nil {
		return k, steps[1:], nil
	}
	return nil, nil, fmt.Errorf("%s", ts.unknown(steps[0]))
}

func (s *shape) field(name string) (*field, error) {
	if f := cmp.Or(s.byName[name], s.byName[fold(name)]); f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("there is no field %s%s", name, fault.Suggest(name, s.fieldNames()))
}

// In returns a pointer to the part, given one to the component.
func (o Offset) In(component any) any {
	return o.part.in(reflect.ValueOf(component).Elem()).Addr().Interface()
}
