// Package inspect carries out the operations that look at a running scene and change its values.
package inspect

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/probe"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// Inspector works on one scene, between its ticks.
type Inspector struct {
	Scene     *scene.Scene
	EnumOf    func(reflect.Type) *schema.Enum
	Variables func() []Variable

	types *scenefile.Types
	found []ecs.Entity // by slot
}

// Variable is a package variable or a resource.
type Variable struct {
	Name    string
	Pointer any // nil if it cannot be looked at safely
}

// Do carries out a request. known is false if its operation is not one of this package's.
func (in *Inspector) Do(r wire.Request, a *wire.Answer) (known bool, err error) {
	switch r.Op {
	case "objects":
		in.list(r, a)
	case "get":
		err = in.get(r.Args, a)
	case "set":
		err = in.set(r.Args[0], r.Args[1], r.Args[2], a)
	case "pick":
		err = in.pick(r.Args, a)
	case "move":
		err = in.move(r.Args, a)
	case "outlines":
		in.outlines(a)
	case "save":
		err = in.rewrite(r, a)
	default:
		return false, nil
	}
	return true, err
}

func (in *Inspector) access() *scenefile.Access { return scene.Local[scenefile.Access](in.Scene) }
func (in *Inspector) store() *store.Store       { return store.Of(in.Scene.World) }

// fileEditor spells values as files do, and editor also names the enums that only the source does.
func (in *Inspector) fileEditor() scenefile.Editor {
	find := func(path string) (ecs.Entity, bool) {
		e, err := in.find(path)
		return e, err == nil
	}
	return scenefile.Editor{Types: in.access().Types(), Find: find, Path: in.reference}
}

func (in *Inspector) editor() scenefile.Editor {
	ed := in.fileEditor()
	if in.types == nil {
		in.types = ed.WithEnums(in.EnumOf)
	}
	ed.Types = in.types
	return ed
}

func (in *Inspector) reference(e ecs.Entity) string {
	if e.IsZero() {
		return ""
	} else if path := in.Scene.Path(e); in.Scene.World.Alive(e) && !strings.Contains(path, "#") {
		return "/" + path
	}
	return e.String()
}

// find returns the object with an ID or a path.
func (in *Inspector) find(name string) (ecs.Entity, error) {
	if id, isID := strings.CutPrefix(name, "#"); isID {
		digits, _, _ := strings.Cut(id, ".")
		if slot, err := strconv.Atoi(digits); err == nil && in.entityAt(slot).String() == name {
			return in.entityAt(slot), nil
		}
	} else if e, ok := in.Scene.Find(name); ok {
		return e, nil
	}
	return ecs.Entity{}, fmt.Errorf("there is no object %s", name)
}

// entityAt returns the object in a slot, or none.
func (in *Inspector) entityAt(slot int) (e ecs.Entity) {
	if slots := in.store().Pool().Slots; slot > 0 && slot < len(slots) && int(slots[slot].Index) == slot {
		store.SetEntity(&e, slots[slot])
	}
	if ecs.Has[store.Hidden](in.Scene.World, e) {
		return ecs.Entity{}
	}
	return e
}

func point(args []string) (p scene.Vec, err error) {
	if p.X, err = strconv.ParseFloat(args[0], 64); err == nil {
		p.Y, err = strconv.ParseFloat(args[1], 64)
	}
	if err != nil || p.Sub(p) != (scene.Vec{}) {
		return p, fmt.Errorf("%s %s is not a point", args[0], args[1])
	}
	return p, nil
}

// view returns the matrix that takes an object's world transform to the screen.
func (in *Inspector) view(e ecs.Entity) scene.Matrix {
	p := scene.Local[probe.Probe](in.Scene)
	if p.OnScreen != nil {
		if m, isHUD := p.OnScreen(in.Scene, e); isHUD {
			return m
		}
	}
	if p.View != nil {
		return p.View(in.Scene)
	}
	return scene.Matrix{A: 1, D: 1}
}

// pick finds what is drawn at a point or else, for a game that draws by itself, the nearest object.
func (in *Inspector) pick(args []string, a *wire.Answer) error {
	at, err := point(args)
	if err != nil {
		return err
	}
	var found ecs.Entity
	if pick := scene.Local[probe.Probe](in.Scene).Pick; pick != nil {
		found = pick(in.Scene, at)
	}
	if view, nearest := in.view(ecs.Entity{}), 24.0; found.IsZero() {
		in.Scene.ReadTransforms(func() {
			for e := range ecs.Query[*scene.Transform](in.Scene.World) {
				if d := view.Point(in.Scene.WorldTransform(e).Pos()).Sub(at).Len(); d < nearest && !ecs.Has[scene.Camera](in.Scene.World, e) {
					found, nearest = e, d
				}
			}
		})
	}
	if !found.IsZero() {
		a.Object = in.describeFully(found)
	}
	return nil
}

// move puts an object at a point of the screen, to the nearest tenth of a unit.
func (in *Inspector) move(args []string, a *wire.Answer) error {
	e, err := in.find(args[0])
	if err != nil {
		return err
	}
	at, err := point(args[1:])
	if err != nil {
		return err
	}
	inverse, _ := in.view(e).Mul(in.Scene.WorldTransform(in.Scene.Parent(e))).Inverse()
	at = inverse.Point(at)
	if err = in.set(args[0], "scene.Transform.x", fmt.Sprintf("%.1f", at.X), a); err == nil {
		err = in.set(args[0], "scene.Transform.y", fmt.Sprintf("%.1f", at.Y), a)
	}
	return err
}

func (in *Inspector) outlines(a *wire.Answer) {
	const most = 5000
	view, screen := in.view(ecs.Entity{}), in.Scene.Window().Screen()
	if inverse, ok := view.Inverse(); ok && scene.Local[probe.Probe](in.Scene).Outlines != nil {
		a.Outlines = scene.Local[probe.Probe](in.Scene).Outlines(in.Scene, inverse.Bounds(scene.Rect{W: screen.X, H: screen.Y}))
	}
	a.Outlines = a.Outlines[:min(len(a.Outlines), most)]
	for _, points := range a.Outlines {
		for i := range points {
			points[i] = view.Point(points[i])
		}
	}
}
