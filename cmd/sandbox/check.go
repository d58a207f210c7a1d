package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/molt-engine/molt/cmd/sandbox/internal/report"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/host"
)

const schemaFile = "molt.schema.json"

func check(ctx context.Context, args []string) (err error) {
	flags := newFlags("check [-fix] [DIR]", "Checks every scene and prefab file in DIR against the game's types, and updates "+schemaFile+" for editors.\nThe exit status is 1 if there is any fault.\n")
	fix := flags.Bool("fix", false, `rewrite the former names of components (app.Renamed) and fields (was:"Old")`)
	printer := &report.Printer{Out: os.Stderr, Level: 1}
	o := host.Options{Stdout: os.Stderr, Stderr: os.Stderr, Report: printer.Print, Progress: printer.Progress}
	if o.Dir, err = parseFolder(flags, args, "."); err != nil {
		return err
	}
	return withHost(ctx, o, func(h *host.Host) error {
		found, faults, err := h.Check(ctx)
		if err == nil && *fix && len(found.Fixed) > 0 {
			for _, name := range slices.Sorted(maps.Keys(found.Fixed)) {
				if err := host.WriteFile(filepath.Join(o.Dir, name), found.Fixed[name]); err != nil {
					return err
				}
				fmt.Println("rewrote", filepath.Join(o.Dir, name))
			}
			found, faults, err = h.Check(ctx)
		}
		if _, inCode := err.(fault.List); inCode {
			return printFaults(o.Dir, fault.Of(err))
		} else if err != nil {
			return err
		}
		if old, _ := os.ReadFile(filepath.Join(o.Dir, schemaFile)); !bytes.Equal(old, found.Schema) {
			if err := os.WriteFile(filepath.Join(o.Dir, schemaFile), found.Schema, 0o666); err != nil {
				return err
			}
		}
		if faults != nil {
			return printFaults(o.Dir, faults)
		}
		fmt.Printf("no faults; files checked: %d\n", found.Files)
		return nil
	})
}

// printFaults gives paths that lead to the files from the working directory, as editors need them.
func printFaults(dir string, faults fault.List) error {
	for _, f := range faults {
		if f.File != "" && !filepath.IsAbs(f.File) {
			f.File = filepath.Join(dir, f.File)
		}
		fmt.Println(f)
	}
	return statusFailed
}
