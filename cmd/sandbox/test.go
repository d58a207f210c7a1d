package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/cmd/sandbox/internal/newgame"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/reload/watch"
)

func test(ctx context.Context, args []string) error {
	flags := newFlags("test [flags] [DIR]", "Runs the tests of the packages in and below DIR. The exit status is 1 if any fails.\n")
	watching := flags.Bool("watch", false, "run them again on every save")
	only := flags.String("run", "", "run only the tests that match this `pattern`")
	verbose := flags.Bool("v", false, "name each test")
	dir, err := parseFolder(flags, args, ".")
	if err != nil {
		return err
	}
	all := files.All(os.DirFS(dir))
	if !slices.ContainsFunc(all, func(name string) bool { return strings.HasSuffix(name, ".go") }) {
		return fmt.Errorf("%s has no Go files; give the game's folder", dir)
	} else if !slices.ContainsFunc(all, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		if wrote, err := offerTest(ctx, dir); !wrote && !*watching || err != nil {
			return err
		}
	}
	run := func() error {
		cmd := exec.CommandContext(ctx, "go", "test", "-run="+*only, fmt.Sprint("-v=", *verbose), "./...")
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stdout, os.Stderr
		err := cmd.Run()
		if _, failed := errors.AsType[*exec.ExitError](err); failed {
			return statusFailed
		}
		return err
	}
	if !*watching {
		return run()
	}
	return onEverySave(ctx, dir, func() {
		verdict := "the tests pass"
		if err := run(); err != nil {
			verdict = "the tests fail"
		}
		fmt.Fprintf(os.Stderr, "molt: %s; waiting for a save\n", verdict)
	})
}

func offerTest(ctx context.Context, dir string) (wrote bool, err error) {
	name, text, err := newgame.FirstTest(dir)
	if err != nil {
		return false, err
	}
	fmt.Printf("The game has no tests. Write a first one, in %s? [y/N] ", name)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- line
	}()
	select {
	case line := <-answer:
		if fmt.Println(); strings.HasPrefix(strings.ToLower(strings.TrimSpace(line)), "y") {
			return true, os.WriteFile(name, text, 0o666)
		}
	case <-ctx.Done():
	}
	return false, nil
}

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
