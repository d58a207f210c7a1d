package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/molt-engine/molt/reload/host"
	"github.com/molt-engine/molt/reload/wire"
)

func ctl(_ context.Context, args []string) (err error) {
	var purpose strings.Builder
	purpose.WriteString("Has the sandbox that runs a game carry out an operation, and prints the answer as JSON. The exit status is 1 if that is an error.\n\n")
	table := tabwriter.NewWriter(&purpose, 0, 0, 2, ' ', 0)
	for _, name := range slices.Sorted(maps.Keys(host.Operations)) {
		fmt.Fprintf(table, "  %s %s\t%s\n", name, host.Operations[name].Args, host.Operations[name].Purpose)
	}
	table.Flush()
	var r wire.Request
	flags := newFlags("ctl [flags] OPERATION [ARGUMENT...]", purpose.String())
	dir, pid := flags.String("C", ".", "the game's `folder`"), flags.Int("pid", 0, "the sandbox's process, in place of -C")
	flags.IntVar(&r.From, "from", 0, "for objects: the first row")
	flags.IntVar(&r.Count, "count", 1000, "for objects: the most rows")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil {
		return statusUsage
	} else if flags.NArg() == 0 {
		return misuse(flags, "give an operation")
	}
	r.Op, r.Args = flags.Arg(0), flags.Args()[1:]
	if err := host.CheckRequest(r); err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		return statusUsage
	}
	if last := len(r.Args) - 1; r.Op == "screenshot" || r.Op == "loop" && last == 1 {
		if r.Args[last], err = filepath.Abs(r.Args[last]); err != nil {
			return err
		}
	}
	text, err := host.Call(*dir, *pid, r)
	if err != nil {
		return err
	}
	var a wire.Answer
	if os.Stdout.Write(text); json.Unmarshal(text, &a) != nil || a.Error != "" {
		return statusFailed
	}
	return nil
}
