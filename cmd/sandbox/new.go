package main

import (
	"context"
	"fmt"

	"github.com/molt-engine/molt/cmd/sandbox/internal/newgame"
)

func newGame(ctx context.Context, args []string) error {
	dir, err := parseFolder(newFlags("new DIR", "Writes a small game with a test, as its own module, in a folder that is new or empty."), args, "")
	if err != nil {
		return err
	}
	if err := newgame.Write(ctx, dir, ownVersion()); err != nil {
		return err
	}
	fmt.Printf("Wrote a game in %s. Go there, play it with\n\n\tgo tool sandbox run\n\nand edit main.go while it runs.\n", dir)
	return nil
}
