package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"

	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/host"
)

// withHost calls use with the game's host, unless the game needs the sandbox of another version.
func withHost(ctx context.Context, o host.Options, use func(*host.Host) error) error {
	h, err := host.Open(ctx, o)
	if err != nil {
		return err
	}
	if version := h.Molt(); version != "" && version != ownVersion() && os.Getenv(handedOver) == "" {
		h.Close()
		return handOver(ctx, o.Dir, version)
	}
	defer h.Close()
	return use(h)
}

func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}

// handedOver is set for a sandbox that another has started.
const handedOver = "MOLT_HANDED_OVER"

// handOver runs the same command with the sandbox of the version that the game requires, since the two must agree.
func handOver(ctx context.Context, dir, version string) error {
	folder, err := os.MkdirTemp("", "molt-tool-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	build := exec.CommandContext(ctx, "go", "build", "-o", folder, source.MoltPath+"/cmd/sandbox")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("the game uses molt %s, whose sandbox cannot be built; in the game's folder run: go get -tool %s/cmd/sandbox@%[1]s\n%[3]s", version, source.MoltPath, out)
	}
	cmd := exec.CommandContext(ctx, filepath.Join(folder, "sandbox"), os.Args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.Env = os.Stdout, os.Stderr, append(os.Environ(), handedOver+"=1")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitStatus(exit.ExitCode())
	} else if ctx.Err() != nil {
		return nil
	}
	return err
}
