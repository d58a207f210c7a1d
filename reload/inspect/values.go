package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/reload/wire"
)

// The words that stand in place of an object, and the field that is its switch.
const (
	resources = "@resources"
	variables = "@variables"
	enabled   = "enabled"
)

// owners returns the components of an object, or the resources or variables.
func (in *Inspector) owners(object string) (all []Variable, e ecs.Entity, err error) {
	switch object {
	case variables:
		return in.Variables(), e, nil
	case resources:
		for _, r := range in.store().Resources {
			if r.Event == nil && r.Type.Name() != "Devices" && (token.IsExported(r.Type.Name()) || !schema.IsMolts(r.Type)) {
				all = append(all, Variable{schema.Short(schema.NameOf(r.Type)), reflect.NewAt(r.Type, r.Value).Interface()})
			}
		}
		slices.Reverse(all) // the game's own first
		return all, e, nil
	}
	if e, err = in.find(object); err == nil {
		for _, c := range in.components(e) {
			all = append(all, Variable{c.Name(), c.pointer})
		}
	}
	return all, e, err
}

// owner returns the value that a path starts in, named with or without its package, and the rest of the path.
func (in *Inspector) owner(object, path string) (_ Variable, steps []string, e ecs.Entity, err error) {
	all, e, err := in.owners(object)
	steps = scenefile.Steps(path)
	var names []string
	for _, o := range all {
		names = append(names, o.Name)
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for n := min(2, len(steps)); n > 0; n-- {
			given := strings.Join(steps[:n], ".")
			i := slices.IndexFunc(all, func(o Variable) bool {
				return same(o.Name, given) || same(o.Name[strings.LastIndex(o.Name, ".")+1:], given) || !e.IsZero() && same(reflect.TypeOf(o.Pointer).Elem().String(), given)
			})
			if i >= 0 && all[i].Pointer == nil {
				return all[i], nil, e, fmt.Errorf("%s may be in use by a goroutine", given)
			} else if i >= 0 {
				return all[i], steps[n:], e, nil
			}
		}
	}
	return Variable{}, nil, e, cmp.Or(err, fmt.Errorf("%s has no %s%s", object, steps[0], fault.Suggest(steps[0], slices.Values(names))))
}

func (in *Inspector) get(args []string, a *wire.Answer) error {
	if len(args) > 1 && args[1] != enabled {
		o, steps, _, err := in.owner(args[0], args[1])
		if a.Value = new(string); err == nil {
			*a.Value, err = in.editor().Get(o.Pointer, steps)
		}
		return err
	}
	all, e, err := in.owners(args[0])
	if on := strconv.FormatBool(in.Scene.Enabled(e)); len(args) > 1 {
		a.Value = &on
		return err
	} else if !e.IsZero() {
		a.Object, a.Fields = in.describeFully(e), []scenefile.Field{{Path: enabled, Label: enabled, Form: "bool", Value: on}}
	}
	for _, o := range all {
		if o.Pointer == nil {
			a.Fields = append(a.Fields, scenefile.Field{Path: o.Name, Label: o.Name, Form: "fixed", Value: "shared with goroutines"})
		} else if o.Name != "Disabled" {
			a.Fields = append(a.Fields, in.editor().Fields(o.Name, o.Pointer)...)
		}
	}
	return err
}

func (in *Inspector) set(object, path, text string, a *wire.Answer) error {
	if e, err := in.find(object); path == enabled && err == nil {
		on := false
		if err = in.editor().Set(&on, nil, text); err == nil {
			in.Scene.SetEnabled(e, on)
			a.Edits = append(a.Edits, in.edit(e, object, path, strconv.FormatBool(on)))
		}
		return err
	}
	o, steps, e, err := in.owner(object, path)
	if err == nil {
		err = in.editor().Set(o.Pointer, steps, text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	text, _ = in.fileEditor().Get(o.Pointer, steps)
	whole := scenefile.Steps(path)
	if len(whole)-len(steps) == 2 && !strings.Contains(o.Name, ".") { // one spelling, so that a later edit replaces this one
		_, path, _ = strings.Cut(path, ".")
	}
	a.Value, a.Edits = &text, append(a.Edits, in.edit(e, object, path, text))
	return nil
}

func (in *Inspector) edit(e ecs.Entity, object, path, text string) wire.Edit {
	t, _ := in.access().Origin(e)
	if !e.IsZero() {
		object = e.String()
	}
	return wire.Edit{Object: object, Path: path, Value: text, FromFile: t != nil}
}

// rewrite works out the files' new texts. An edit goes in the file that is named, if that is one of its object's.
func (in *Inspector) rewrite(r wire.Request, a *wire.Answer) error {
	for _, edit := range r.Edits {
		e, _ := in.find(edit.Object)
		t, object := in.access().Origin(e)
		if t == nil {
			continue
		}
		files := t.Files(object)
		change := scenefile.Rewrite{Object: object, File: files[0], Value: edit.Value}
		if len(r.Args) > 0 && slices.Contains(files, r.Args[0]) {
			change.File = r.Args[0]
		}
		if edit.Path != enabled {
			o, steps, _, err := in.owner(edit.Object, edit.Path)
			if err != nil {
				continue // the component has gone since
			}
			all := in.components(e)
			change.Kind, change.Steps = all[slices.IndexFunc(all, func(c component) bool { return c.Name() == o.Name })].Kind, steps
		}
		if err := in.apply(t, change, a); err != nil {
			return fmt.Errorf("%s cannot be saved: %w", edit.Path, err)
		}
		a.Edits = append(a.Edits, edit)
	}
	if a.Edits == nil {
		return errors.New("no value of an object from a file has been edited")
	}
	return nil
}

// apply adds a change to those in an answer.
func (in *Inspector) apply(t *scenefile.Template, change scenefile.Rewrite, a *wire.Answer) error {
	texts := slices.Clone(t.Texts)
	rewriteOf := func(path string) int {
		return slices.IndexFunc(a.Rewrites, func(r wire.Rewrite) bool { return r.Path == path })
	}
	for i, text := range texts {
		if text.Path == change.File && rewriteOf(text.Path) < 0 {
			a.Rewrites = append(a.Rewrites, wire.Rewrite{Path: text.Path, Old: text.Text, New: text.Text})
		} else if k := rewriteOf(text.Path); k >= 0 {
			texts[i].Text = a.Rewrites[k].New
		}
	}
	text, err := in.fileEditor().Rewrite(in.access().Library, t.Path, texts, change)
	a.Rewrites[rewriteOf(change.File)].New = text
	return err
}
