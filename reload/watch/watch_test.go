package watch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/molt-engine/molt/reload/watch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func watched(t *testing.T) (*watch.Watcher, string) {
	dir, err := os.MkdirTemp("", "watch") // t.TempDir fails where an open watch delays the removal
	must(t, err)
	w, err := watch.New(time.Hour, func(err error) { t.Error(err) })
	must(t, err)
	t.Cleanup(func() { w.Close(); os.RemoveAll(dir) })
	w.Add(dir, true)
	return w, dir
}

// sees saves a file as editors do, and waits for the watcher.
func sees(t *testing.T, w *watch.Watcher, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path+"~", []byte(text), 0o666))
	must(t, os.Rename(path+"~", path))
	select {
	case <-w.Changed:
	case <-time.After(10 * time.Second):
		t.Fatalf("saving %q to %s went unseen", text, path)
	}
}

func TestEverySaveIsSeen(t *testing.T) {
	w, dir := watched(t)
	for i := range 300 {
		sees(t, w, filepath.Join(dir, "main.go"), fmt.Sprint(i))
	}
}

func TestManyFoldersAtOnce(t *testing.T) {
	w, dir := watched(t)
	folder := func(i int) string { return filepath.Join(dir, fmt.Sprint(i), "deep") }
	for i := range 200 {
		must(t, os.MkdirAll(folder(i), 0o777))
		must(t, os.WriteFile(filepath.Join(folder(i), "a.go"), nil, 0o666))
	}
	for i := range 200 {
		sees(t, w, filepath.Join(folder(i), "a.go"), "edited")
	}
}
