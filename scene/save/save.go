// Package save keeps a scene, or chosen resources, in named slots: files in the user's configuration
// folder (see molt.Saves), or a browser's local storage.
//
// A save opens on any platform, and in later versions of the game: values follow the rules of a reload, and what
// does not fit is reported as a warning. Enums follow the names that their String methods give. Changed defaults
// leave saved values alone. Package variables, functions and the Window resource are not saved.
package save

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/scenestate"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/scene"
)

// Scene saves every object, event and resource, but for the resources of the types of except, such as the player's settings.
// Within a tick it waits for the end, so that the save is of a whole one. Then it calls done; if that is nil, an error is a warning.
func Scene(s *scene.Scene, slot string, done func(error), except ...any) {
	s.AfterTick(func() {
		s.ProcessDeletes()
		left := append(resourceTypes(s, except), reflect.TypeFor[scene.Window]())
		err := write(s, slot, false, func(t reflect.Type) bool { return !slices.Contains(left, t) })
		if done != nil {
			done(err)
		} else if err != nil {
			s.Runner().Options().Warn(err)
		}
	})
}

// Resources saves, now, the resources of the types of the given values. It panics if one is not a registered resource.
func Resources(s *scene.Scene, slot string, resources ...any) error {
	chosen := resourceTypes(s, resources)
	return write(s, slot, true, func(t reflect.Type) bool { return slices.Contains(chosen, t) })
}

func resourceTypes(s *scene.Scene, values []any) (types []reflect.Type) {
	for _, v := range values {
		t := reflect.TypeOf(v)
		if !slices.ContainsFunc(store.Of(s.World).Resources, func(r *store.Resource) bool { return r.Type == t }) {
			panic(fmt.Sprintf("save: %v is not a registered resource; pass a value of a type that app.Resource was given", t))
		}
		types = append(types, t)
	}
	return types
}

func config(s *scene.Scene) snapshot.Config {
	c := scenestate.Config(s.Runner())
	c.Saved = true
	return c
}

func write(s *scene.Scene, slot string, noEntities bool, saves func(reflect.Type) bool) error {
	c := config(s)
	c.NoEntities, c.Resources = noEntities, saves
	data, err := snapshot.New(c).Checkpoint(nil)
	if err == nil {
		for _, name := range snapshot.UnnamedEnums(data) {
			c.Warn(fmt.Sprintf("save %q: the enum %s is saved as numbers, which will mean other things if its constants change; give it a String method", slot, name))
		}
		data, err = pack(data)
	}
	if err == nil {
		err = onShelf(s, slot, func(sh shelf, name string) error { return sh.write(name, data) })
	}
	return describe("written", slot, err)
}

// Load brings back what a slot holds: resources at once, and a scene at the end of the tick, in place of every object.
// The objects that go get their OnDestroy, and those that come get only AfterReload. The whole file is checked first:
// after an error, nothing changes. For an empty slot, the error is [fs.ErrNotExist].
func Load(s *scene.Scene, slot string) error {
	var data []byte
	err := onShelf(s, slot, func(sh shelf, name string) (err error) {
		if data, err = sh.read(name); err == nil {
			data, err = unpack(data)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", sh.place(name), err)
		}
		return err
	})
	process, hasEntities := snapshot.New(config(s)), false
	if err == nil {
		hasEntities, err = process.Rehearse(data)
	}
	if err != nil {
		return describe("loaded", slot, err)
	}
	restore := func() {
		report, err := process.Restore(data)
		if err != nil {
			panic(describe("loaded, though it could a moment ago", slot, err))
		}
		for _, text := range report.Warnings {
			process.Warn(fmt.Sprintf("save %q: %s", slot, text))
		}
	}
	if hasEntities {
		s.AfterTick(func() { s.Runner().Replace(restore) })
	} else {
		restore()
	}
	return nil
}

// Delete empties a slot. One that is empty already is no error.
func Delete(s *scene.Scene, slot string) error {
	return describe("deleted", slot, onShelf(s, slot, shelf.remove))
}

// Slots returns the slots that hold something, in lower case and in order.
func Slots(s *scene.Scene) (slots []string, err error) {
	sh, err := openShelf(folder(s))
	if err != nil {
		return nil, err
	}
	names, err := sh.list()
	for _, name := range names {
		if slot, ok := slotOf(name); ok {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	return slots, err
}

func onShelf(s *scene.Scene, slot string, use func(sh shelf, name string) error) error {
	name := fileOf(slot)
	if strings.TrimSpace(slot) == "" || len(name) > longestName {
		return errors.New("a slot needs a name, of at most 60 bytes")
	}
	sh, err := openShelf(folder(s))
	if err != nil {
		return err
	}
	return use(sh, name)
}

func describe(verb, slot string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the save %q cannot be %s: %w", slot, verb, err)
}
