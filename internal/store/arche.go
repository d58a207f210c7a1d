package store

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// arche has no public list of tables, table length or entity column, so the store
// reads them through mirrors of its private structs. checkMirrors makes that sound:
// it refuses an arche whose layout is not the mirrored one.

type location struct {
	arch  *archetype
	index uint32
}

type archetype struct {
	archetypeData        *archetypeData
	_                    unsafe.Pointer
	basePointer          unsafe.Pointer // an array of layout, by component ID
	entityPointer        unsafe.Pointer
	_                    arche.Mask
	_                    arche.Entity
	_                    arche.ID
	HasRelationComponent bool
	_                    [0]uintptr // the embedded struct of arche's ends here, padded
	len, cap             uint32
}

type archetypeData struct {
	_     reflect.Value
	_     []layout
	_     []reflect.Value
	_     idMap
	index int32
}

type idMap struct {
	_ uint32
	_ [][]uint32
	_ []uint8
	_ arche.Mask
}

type layout struct {
	pointer  unsafe.Pointer
	itemSize uint32
}

type entityPool struct {
	entities  []Entity // a free slot's Index is the next free slot
	next      uint32
	available uint32
}

// spoilZero makes the slot that arche reserves equal to no handle that leads to it.
func (p *entityPool) spoilZero() { p.entities[0].Index = 1 }

func columnOf(id ID) uintptr { return uintptr(id) * unsafe.Sizeof(layout{}) }

func (l *layout) row(i uintptr) unsafe.Pointer {
	if l.pointer == nil { // the compiler takes the result of unsafe.Add never to be nil
		return nil
	}
	return unsafe.Add(l.pointer, uintptr(l.itemSize)*i)
}

var locationsOffset, poolOffset = checkMirrors()

func checkMirrors() (locations, pool uintptr) {
	world := reflect.TypeFor[arche.World]()
	locationsField, _ := field(world, "entities")
	poolField, _ := field(world, "entityPool")
	arch := same[location](locationsField.Elem(), "arch", "index").Elem()
	same[row](locationsField.Elem(), "index")
	same[columns](arch, "basePointer")
	data := same[archetype](arch, "archetypeData", "basePointer", "entityPointer", "len", "cap").Elem()
	same[archetypeData](data, "index")
	layouts, _ := field(data, "layouts")
	same[layout](layouts.Elem(), "pointer", "itemSize")
	same[entityPool](poolField, "entities", "next", "available")
	_, locations = field(world, "entities")
	_, pool = field(world, "entityPool")
	return locations, pool
}

// same checks that the named fields of real lie where they do in Mirror, and returns the first one's type.
func same[Mirror any](real reflect.Type, names ...string) reflect.Type {
	for _, name := range names {
		realType, realOffset := field(real, name)
		mirrorType, mirrorOffset := field(reflect.TypeFor[Mirror](), name)
		if realOffset != mirrorOffset || realType.Size() != mirrorType.Size() {
			panic(wrongArche(real, name))
		}
	}
	first, _ := field(real, names[0])
	return first
}

func field(t reflect.Type, name string) (_ reflect.Type, offset uintptr) {
	f, ok := t.FieldByName(name)
	if !ok {
		panic(wrongArche(t, name))
	}
	for i := range f.Index {
		offset += t.FieldByIndex(f.Index[:i+1]).Offset
	}
	return f.Type, offset
}

func wrongArche(t reflect.Type, name string) string {
	return fmt.Sprintf("molt needs arche v0.15.3 built without tags, and this one differs at %v.%s; "+
		"run: go get github.com/mlange-42/arche@v0.15.3", t, name)
}

// Entity and arche.Entity are both two uint32s, and ID and arche.ID both one byte.

func (e Entity) arche() arche.Entity { return *(*arche.Entity)(unsafe.Pointer(&e)) }

func fromArche(e arche.Entity) Entity { return Entity{e.ID(), e.Generation()} }

func archeIDs(ids []ID) []arche.ID {
	return unsafe.Slice((*arche.ID)(unsafe.Pointer(unsafe.SliceData(ids))), len(ids))
}
