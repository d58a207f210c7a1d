package snapshot_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/big"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/internal/store"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500") // which the command line overrides
	os.Exit(m.Run())
}

var leaves = []reflect.Type{reflect.TypeFor[int8](), reflect.TypeFor[int64](), reflect.TypeFor[uint8](), reflect.TypeFor[uint32](), reflect.TypeFor[uint64](),
	reflect.TypeFor[float32](), reflect.TypeFor[float64](), reflect.TypeFor[bool](), reflect.TypeFor[string]()}

// types draws the two versions of a type. Every new field has a type that no
// removed one has, so that no rename is inferred: that has its own tests.
func types(t *rapid.T, depth int) (old, new reflect.Type) {
	kind := rapid.IntRange(0, 6).Draw(t, "kind")
	if depth == 0 || kind < 2 {
		old = rapid.SampledFrom(leaves).Draw(t, "old")
		if kind%2 == 0 {
			return old, old
		}
		return old, rapid.SampledFrom(leaves).Draw(t, "new")
	} else if kind == 2 {
		return structs(t, depth-1)
	}
	old, new = types(t, depth-1)
	list := func(elem reflect.Type) reflect.Type {
		if n := rapid.IntRange(0, 3).Draw(t, "length"); n > 0 {
			return reflect.ArrayOf(n, elem)
		}
		return reflect.SliceOf(elem)
	}
	switch kind {
	case 3:
		return reflect.PointerTo(old), reflect.PointerTo(new)
	case 4:
		return reflect.MapOf(leaves[8], old), reflect.MapOf(leaves[8], new)
	}
	return list(old), list(new)
}

func structs(t *rapid.T, depth int) (old, new reflect.Type) {
	var olds, news []reflect.StructField
	for i := range rapid.IntRange(1, 5).Draw(t, "fields") {
		name := string(rune('A' + i))
		o, n := types(t, depth)
		olds = append(olds, reflect.StructField{Name: name, Type: o})
		switch rapid.IntRange(0, 5).Draw(t, "edit") {
		case 0:
			news = append(news, reflect.StructField{Name: "New" + name, Type: reflect.TypeFor[[]int16]()})
		case 1:
			news = append(news, reflect.StructField{Name: "Was" + name, Type: n, Tag: reflect.StructTag(`was:"` + name + `"`)}, reflect.StructField{Name: "New" + name, Type: reflect.TypeFor[int16]()})
		default:
			news = append(news, reflect.StructField{Name: name, Type: n})
		}
	}
	return reflect.StructOf(olds), reflect.StructOf(rapid.Permutation(news).Draw(t, "order"))
}

func random(t *rapid.T, typ reflect.Type) reflect.Value {
	v := reflect.New(typ).Elem()
	n := rapid.SampledFrom([]int64{0, 1, -1, 2, 127, 128, 300, 1<<24 + 1, 1<<53 + 1, math.MinInt64}).Draw(t, "n")
	switch size := int(uint64(n) % 4); typ.Kind() {
	case reflect.Struct:
		for i := range typ.NumField() {
			v.Field(i).Set(random(t, typ.Field(i).Type))
		}
	case reflect.Slice, reflect.Array:
		if typ.Kind() == reflect.Slice && size > 0 {
			v.Set(reflect.MakeSlice(typ, size, size))
		}
		for i := range v.Len() {
			v.Index(i).Set(random(t, typ.Elem()))
		}
	case reflect.Map:
		for i := range size {
			if i == 0 {
				v.Set(reflect.MakeMap(typ))
			}
			v.SetMapIndex(reflect.ValueOf(fmt.Sprint(i)), random(t, typ.Elem()))
		}
	case reflect.Pointer:
		if size > 0 {
			v.Set(random(t, typ.Elem()).Addr())
		}
	case reflect.String:
		v.SetString(fmt.Sprint(n)[1:])
	case reflect.Bool:
		v.SetBool(n > 0)
	case reflect.Float32, reflect.Float64:
		v.SetFloat(float64(n) * rapid.SampledFrom([]float64{1, 0.1, 1e19}).Draw(t, "scale"))
	default:
		v.Set(reflect.ValueOf(n).Convert(typ))
	}
	return v
}

func isNumber(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64 }
func isList(t reflect.Type) bool   { return t.Kind() == reflect.Array || t.Kind() == reflect.Slice }

func converts(old, new reflect.Type) bool {
	if isList(old) && isList(new) || old.Kind() == new.Kind() && (old.Kind() == reflect.Map || old.Kind() == reflect.Pointer) {
		return converts(old.Elem(), new.Elem())
	}
	return old.Kind() == new.Kind() || isNumber(old) && isNumber(new)
}

// reference is the rules of docs/reload.md, one value at a time. into starts as the default.
func reference(old, into reflect.Value) {
	switch t := into.Type(); {
	case !converts(old.Type(), t):
	case isNumber(t):
		referenceNumber(old, into)
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			if from := old.FieldByName(cmp.Or(f.Tag.Get("was"), f.Name)); from.IsValid() {
				reference(from, into.FieldByIndex(f.Index))
			}
		}
	case isList(t):
		if t.Kind() == reflect.Slice {
			if into.SetZero(); old.Len() > 0 {
				into.Set(reflect.MakeSlice(t, old.Len(), old.Len()))
			}
		}
		for i := range min(old.Len(), into.Len()) {
			reference(old.Index(i), into.Index(i))
		}
	case t.Kind() != reflect.Map && t.Kind() != reflect.Pointer:
		into.Set(old)
	case old.IsNil():
		into.SetZero()
	case t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		reference(old.Elem(), into.Elem())
	default:
		into.Set(reflect.MakeMap(t))
		for key, elem := range old.Seq2() {
			converted := reflect.New(t.Elem()).Elem()
			reference(elem, converted)
			into.SetMapIndex(key, converted)
		}
	}
}

func referenceNumber(old, into reflect.Value) {
	n := new(big.Float).SetPrec(200)
	switch {
	case old.CanInt():
		n.SetInt64(old.Int())
	case old.CanUint():
		n.SetUint64(old.Uint())
	case into.CanFloat():
		n.SetFloat64(old.Float())
	default:
		n.SetFloat64(math.Round(old.Float()))
	}
	whole, _ := n.Int(nil)
	single, _ := n.Float32()
	double, _ := n.Float64()
	switch {
	case into.Kind() == reflect.Float64:
		into.SetFloat(double)
	case into.CanFloat() && !math.IsInf(float64(single), 0):
		into.SetFloat(float64(single))
	case into.CanInt() && whole.IsInt64() && !into.OverflowInt(whole.Int64()):
		into.SetInt(whole.Int64())
	case into.CanUint() && whole.IsUint64() && !into.OverflowUint(whole.Uint64()):
		into.SetUint(whole.Uint64())
	}
}

// game is a world with one component type that has no name, and so is registered below package ecs.
type game struct {
	*snapshot.Process
	store     *store.Store
	component *store.Component
}

type marker struct{ N int }

func newGame(def reflect.Value) *game {
	w := ecs.NewWorld()
	w.Register(marker{})
	g := &game{store: store.Of(w)}
	g.component, _ = g.store.Register(def.Type(), def.Addr().UnsafePointer())
	g.Process = snapshot.New(snapshot.Config{World: w})
	return g
}

func (g *game) row(e store.Entity) reflect.Value {
	return reflect.NewAt(g.component.Type, g.store.Get(e, g.component.ID)).Elem()
}

func (g *game) entities() (all []store.Entity) {
	for _, table := range g.store.Tables {
		all = append(all, table.Entities()...)
	}
	return all
}

func (g *game) swap(t *rapid.T, def reflect.Value) *game {
	next := newGame(def)
	next.Parked, next.Renamed = g.Parked, map[string]reflect.Type{schema.NameOf(g.component.Type): def.Type()}
	data, err := g.Checkpoint(nil)
	if err == nil {
		_, err = next.Restore(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(next.entities(), g.entities()) || !reflect.DeepEqual(next.store.Pool(), g.store.Pool()) {
		t.Fatalf("the entities went from %v to %v", g.entities(), next.entities())
	}
	return next
}

// Undoing the edit afterwards must give back every value that was lost.
func TestRemapEqualsTheReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		oldType, newType := structs(t, 3)
		oldDefault, newDefault := random(t, oldType), random(t, newType)
		old := newGame(oldDefault)
		for range rapid.IntRange(0, 8).Draw(t, "spawns") {
			var mask store.Mask
			mask.Add(old.component.ID)
			mask.Add(store.ID(rapid.IntRange(0, int(old.component.ID)).Draw(t, "other")))
			old.row(old.store.Spawn(old.store.Table(mask))).Set(random(t, oldType))
			if rapid.IntRange(0, 3).Draw(t, "destroy") == 0 {
				old.store.Destroy(rapid.SampledFrom(old.entities()).Draw(t, "victim"))
			}
		}
		next := old.swap(t, newDefault)
		for _, e := range old.entities() {
			want := reflect.New(newType).Elem()
			want.Set(newDefault)
			if reference(old.row(e), want); !reflect.DeepEqual(next.row(e).Interface(), want.Interface()) {
				t.Fatalf("from %#v\n got %#v\nwant %#v", old.row(e), next.row(e), want)
			}
		}
		undone := next.swap(t, oldDefault)
		for _, e := range old.entities() {
			if !hasAllOf(undone.row(e), old.row(e)) {
				t.Fatalf("by way of %#v\n got %#v\nwant %#v", next.row(e), undone.row(e), old.row(e))
			}
		}
	})
}

// hasAllOf is equality, but that a slice may have been padded while it was an array.
func hasAllOf(got, want reflect.Value) bool {
	switch want.Kind() {
	case reflect.Struct:
		for i := range want.NumField() {
			if !hasAllOf(got.Field(i), want.Field(i)) {
				return false
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range want.Len() {
			if i >= got.Len() || !hasAllOf(got.Index(i), want.Index(i)) {
				return false
			}
		}
	case reflect.Map:
		for key, elem := range want.Seq2() {
			if got.Len() != want.Len() || !hasAllOf(got.MapIndex(key), elem) {
				return false
			}
		}
	case reflect.Pointer:
		return got.IsNil() == want.IsNil() && (want.IsNil() || hasAllOf(got.Elem(), want.Elem()))
	default:
		return got.Equal(want)
	}
	return true
}
