package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/molt-engine/molt/cmd/sandbox/internal/newgame"
	"github.com/molt-engine/molt/internal/files"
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
