package schema_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/molt-engine/molt/internal/schema"
)

func plan[Old, New any]() *schema.Plan {
	var catalog schema.Catalog
	old, new := catalog.Of(reflect.TypeFor[Old]()), catalog.Of(reflect.TypeFor[New]())
	return (&schema.Differ{Renames: map[string]string{old.Name: new.Name}}).Plan(old, new)
}

func ExamplePlan() {
	type Old struct {
		X, Y  int64
		HP    int32
		Name  string
		Armor bool
	}
	type New struct {
		Name string
		X, Y int64
		Life int64 `was:"HP"`
		Mana float64
	}
	fmt.Print(plan[Old, New]())
	// Output:
	// schema_test.Old -> schema_test.New
	//   carry .Name: string at 24 -> string at 0
	//   copy .X: 16 bytes, 0 -> 16
	//   number .Life: int32 at 16 -> int64 at 32
	//   default .Mana: float64 at 40
	//   drop .Armor: bool at 40
}

func TestRenamesAreInferredOnlyWhenPlain(t *testing.T) {
	type old = struct {
		A    int
		X, Y float64
	}
	for want, p := range map[string]*schema.Plan{
		"[]": plan[old, old](),
		"[inferred .B]": plan[old, struct {
			B    int
			X, Y float64
		}](),
		"[added .B removed .A]": plan[old, struct {
			B    int8
			X, Y float64
		}](),
		"[added .U ambiguous .X ambiguous .Y]": plan[old, struct {
			A int
			U float64
		}](),
	} {
		var changes []string
		for _, c := range p.Changes {
			changes = append(changes, map[schema.ChangeKind]string{schema.Added: "added", schema.Removed: "removed", schema.Ambiguous: "ambiguous", schema.Inferred: "inferred"}[c.Kind], c.Path)
		}
		if got := fmt.Sprint(changes); got != want || p.Block() != (want == "[]" || want == "[inferred .B]") {
			t.Errorf("the changes are %s, want %s; block: %v", got, want, p.Block())
		}
	}
}

type sparse int16

func (s sparse) String() string {
	if name := map[sparse]string{-1: "back", 0: "still", 7: "lucky", 4096: "far"}[s]; name != "" {
		return name
	}
	return fmt.Sprintf("sparse(%d)", int(s))
}

func TestEnumOf(t *testing.T) {
	enum := schema.EnumOf(reflect.TypeFor[sparse]())
	if want := []schema.Constant{{Name: "still"}, {Name: "lucky", Value: 7}, {Name: "far", Value: 4096}, {Name: "back", Value: 1<<64 - 1}}; !slices.Equal(enum.Constants, want) || enum.Flags {
		t.Errorf("the enum is %+v", enum)
	}
}
