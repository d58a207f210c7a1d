package scene

import (
	"path"
	"slices"
	"strings"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/scenefile"
)

// Keep marks an object that stays, with all below it, when another scene is opened.
type Keep struct{}

// Open changes scene at the end of the tick: every object goes but those marked [Keep], the file's objects are made,
// and the Start stage runs. Resources stay. An empty path opens an empty scene. After an error, nothing changes.
//
//go:noinline
func (s *Scene) Open(path string) error {
	g := engineAt(s.engine)
	if path == "" {
		s.AfterTick(func() { g.change(scenefile.None, nil) })
		return nil
	}
	from, t, err := g.readScene(path)
	if err != nil {
		return g.failed(err)
	}
	// The source is named again when its turn comes: an earlier change in the same tick may have dropped it.
	entry := g.sources.List[from]
	s.AfterTick(func() {
		if from = int32(slices.IndexFunc(g.sources.List, func(s source) bool { return s.Path == entry.Path })); from < 0 {
			from, g.sources.List = int32(len(g.sources.List)), append(g.sources.List, entry)
		}
		g.change(from, t)
	})
	return nil
}

// failed shows a developer an error that the game may be about to ignore.
func (g *engine) failed(err error) error {
	if g.options.Live {
		g.warn(err)
	}
	return err
}

// Opened returns the path of the scene that is open, or "".
//
//go:noinline
func (s *Scene) Opened() string { return engineAt(s.engine).sources.Open }

// InScene returns the condition that the scene at a path is open.
//
//go:noinline
func InScene(path string) func(*Scene) bool {
	path, _ = files.Clean(path)
	return func(s *Scene) bool { return s.Opened() == path }
}

type anything struct{ _ ecs.IncludeInactive }

func (g *engine) change(from int32, t *scenefile.Template) {
	s := g.scene
	g.dropParked(g.parking.Edits)
	var kept, others []ecs.Entity
	for e := range ecs.Query[anything](g.world) {
		if ecs.Has[Keep](g.world, e) {
			kept = append(kept, e)
		} else {
			others = append(others, e)
		}
	}
	for _, e := range kept {
		if _, keep := InAncestors[Keep](s, s.Parent(e)); keep == nil {
			s.SetParent(e, ecs.Entity{})
		}
	}
	for _, e := range others {
		if s.Parent(e).IsZero() {
			s.Destroy(e)
		}
	}
	s.ProcessDeletes()
	g.sources.Scenes = slices.DeleteFunc(g.sources.Scenes, func(w wholeScene) bool { return w.Root.IsZero() })
	g.begin(from, t)
	g.dropUnusedScenes()
}

// begin fills an empty scene.
func (g *engine) begin(from int32, t *scenefile.Template) {
	if g.sources.Open = ""; t != nil {
		g.sources.Open = t.Path
		g.place(from, t, ecs.Entity{})
	}
	g.run(Start, false)
	g.world.DestroyDoomed()
}

func (g *engine) place(from int32, t *scenefile.Template, root ecs.Entity) {
	g.world.Batch(func() {
		entities := make([]ecs.Entity, len(t.Objects))
		g.world.SpawnBatch(entities)
		g.sources.Scenes = append(g.sources.Scenes, wholeScene{from, g.fill(from, t, entities, root), root})
	})
	g.casting(nil, nil, nil)
}

// dropUnusedScenes keeps the texts of scenes that have been left out of checkpoints and saves.
func (g *engine) dropUnusedScenes() {
	g.sources.Scenes = slices.DeleteFunc(g.sources.Scenes, func(w wholeScene) bool { return !w.Root.IsZero() && !g.world.Alive(w.Root) })
	used := map[int32]bool{}
	for _, w := range g.sources.Scenes {
		used[w.Source] = true
	}
	for _, o := range ecs.Query[fromFile](g.world) {
		used[o.Source] = true
	}
	for i, s := range g.sources.List {
		if !used[int32(i)] && !scenefile.IsPrefab(s.Path) {
			g.dropSource(int32(i))
		}
	}
}

// Load adds the objects of a scene file to this one, below a new object that is named after the file, and returns that.
// It is a structural change, and does not run the Start stage. After an error, nothing has changed.
//
//go:noinline
func (s *Scene) Load(file string) (root ecs.Entity, err error) {
	g := engineAt(s.engine)
	from, t, err := g.readScene(file)
	if err != nil {
		return root, g.failed(err)
	}
	name, _, _ := strings.Cut(path.Base(t.Path), ".")
	s.World.Batch(func() {
		root = s.Spawn(Name(name), Transform{})
		g.place(from, t, root)
	})
	return root, nil
}

// Unload destroys what [Scene.Load] returned, and all below it.
//
//go:noinline
func (s *Scene) Unload(root ecs.Entity) {
	s.Destroy(root)
	s.AfterTick(func() {
		s.ProcessDeletes()
		engineAt(s.engine).dropUnusedScenes()
	})
}
