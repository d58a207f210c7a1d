package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/molt-engine/molt/cmd/sandbox/internal/release"
)

func ship(ctx context.Context, args []string) (err error) {
	flags := newFlags("build [flags] [DIR]", "Builds the game in DIR for players: one file with its assets inside and no reload code, or a folder for the web.\n")
	var o release.Options
	flags.StringVar(&o.Out, "o", "", "the `file` to write (default: in DIR/dist, named after the game and the system)")
	flags.StringVar(&o.OS, "os", runtime.GOOS, "windows, macos, linux or web")
	flags.StringVar(&o.Arch, "arch", "", "amd64 or arm64 (default: this machine's for its system; else arm64 for macos, and amd64)")
	if o.Dir, err = parseFolder(flags, args, "."); err != nil {
		return err
	} else if err := o.Complete(); err != nil {
		return misuse(flags, err.Error())
	}
	if err := release.Build(ctx, o); err != nil {
		return err
	}
	fmt.Println("wrote", o.Out)
	return nil
}
