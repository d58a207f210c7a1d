package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/watch"
)

// onEverySave calls run at once, and whenever a file has changed that it has not just written itself.
func onEverySave(ctx context.Context, dir string, run func()) error {
	w, err := watch.New(watch.Interval, func(err error) { fmt.Fprintln(os.Stderr, "molt: warning:", err) })
	if err != nil {
		return err
	}
	defer w.Close()
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	w.Add(dir, true)
	for seen := map[string]string(nil); ctx.Err() == nil; {
		if before := stamps(dir); !maps.Equal(before, seen) {
			run()
			seen = stamps(dir)
			for name := range seen {
				if isSource(name) { // which was saved during the run
					seen[name] = before[name]
				}
			}
			continue
		}
		select {
		case <-w.Changed:
		case <-ctx.Done():
		}
	}
	return nil
}

func isSource(name string) bool {
	return slices.Contains([]string{".go", ".mod", ".yaml", ".yml"}, filepath.Ext(name))
}

func stamps(dir string) map[string]string {
	found := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // it has gone again
		} else if hidden := path != dir && entry.Name()[0] == '.'; hidden && entry.IsDir() {
			return fs.SkipDir
		} else if info, err := entry.Info(); err == nil && !hidden && !entry.IsDir() && !strings.HasSuffix(path, "~") {
			found[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return nil
	})
	return found
}
