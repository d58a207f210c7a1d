package scene

import (
	"reflect"
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/scenefile"
)

// FilesChanged looks at every scene file and asset that has been used, and reports whether any differs from
// when it last looked. Any goroutine may call it, so that the game does not wait for the reading and parsing.
//
//go:noinline
func (r *Runner) FilesChanged() bool {
	g := engineAt(r.engine)
	scenes := g.files.library.Reread()
	return g.assets.Reread() || scenes
}

// FollowFiles applies the edits that [Runner.FilesChanged] has found, and returns the files that they were in. Objects
// stay with the last good version of a file that is broken. The error lists all faults. Call it between ticks.
//
//go:noinline
func (r *Runner) FollowFiles() (edited []string, err error) {
	g := engineAt(r.engine)
	clear(g.files.warned)
	edited, err = g.assets.Follow()
	faults := fault.Of(err)
	for i := range int32(len(g.sources.List)) {
		from := g.sources.List[i]
		if !g.outdated(&from) {
			continue
		}
		next := g.files.library.Compile(from.Path, nil, g.fileTypes(), nil)
		if faults = append(faults, next.Faults...); next.Faults.Fatal() {
			continue
		}
		diff := scenefile.Compare(g.template(i), next)
		if diff.Misspelt {
			for k := len(faults) - len(next.Faults); k < len(faults); k++ {
				faults[k].Minor = false
			}
			continue
		}
		for _, t := range next.Texts {
			if !slices.Contains(from.Texts, t) && !slices.Contains(edited, t.Path) {
				edited = append(edited, t.Path)
			}
		}
		g.adopt(i, next)
		(&edit{engine: g, Diff: diff, source: i}).apply()
	}
	if g.world.DestroyDoomed(); faults == nil {
		return edited, nil
	}
	return edited, faults.Sorted()
}

func (g *engine) outdated(s *source) bool {
	return s.Path != "" && (len(s.Texts) == 0 || g.files.library.Outdated(s.Texts))
}

// followTypes gives objects what their files have said all along, and only this process's types have a place for.
func (g *engine) followTypes() {
	for i := range int32(len(g.sources.List)) {
		if from := g.sources.List[i]; len(from.Ignored) > 0 {
			next := g.files.library.Compile(from.Path, from.Texts, g.fileTypes(), nil)
			diff := scenefile.Compare(g.template(i), next)
			g.adopt(i, next)
			(&edit{engine: g, Diff: diff, source: i, gently: true}).apply()
		}
	}
}

// FromFiles visits each component of one type that came from a file, with pointers to what the file
// gave under a former default, to what it gives now, and to the live value.
//
//go:noinline
func (r *Runner) FromFiles(formerDefault any, visit func(before, now, live any)) {
	g := engineAt(r.engine)
	g.fileTypes()
	kind := g.files.described[slices.IndexFunc(g.files.described, func(k *scenefile.Kind) bool { return reflect.TypeOf(k.Default) == reflect.TypeOf(formerDefault) })]
	former := map[int32]*scenefile.Template{}
	for e, o := range ecs.Query[fromFile](g.world) {
		live := g.files.kinds[kind.ID].Get(e)
		if live == nil || o.Object == 0 && g.overrides(o.Source, kind) {
			continue
		}
		now := g.template(o.Source)
		if former[o.Source] == nil {
			present := kind.Default
			kind.Default = formerDefault
			former[o.Source], kind.Default = g.compileSource(&g.sources.List[o.Source]), present
		}
		if c := now.Objects[o.Object].Component(kind); c != nil {
			visit(former[o.Source].Objects[o.Object].Component(kind).Value, c.Value, live)
		}
	}
}
