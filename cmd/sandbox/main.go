// Sandbox runs a molt game and reloads it on every save. See docs/sandbox.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

const usage = `sandbox runs a molt game, and reloads it whenever a file is saved.

Usage:
  sandbox run [flags] [DIR]   build the main package in DIR and play it
  sandbox check [-fix] [DIR]  check the scene files against the game's types
  sandbox test [-watch] [DIR] run the game's tests
  sandbox build [flags] [DIR] make the file to ship
  sandbox ctl OPERATION ...   look at a running game, and drive it
  sandbox new DIR             write a small game, as its own module

"sandbox COMMAND -h" lists a command's flags.
`

var commands = map[string]func(ctx context.Context, args []string) error{"run": run, "check": check, "new": newGame, "test": test, "build": ship, "ctl": ctl}

// exitStatus ends the command without a message: that has been given.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

const (
	statusFailed = exitStatus(1)
	statusUsage  = exitStatus(2)
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C is obeyed at once
	err := dispatch(ctx, os.Args[1:])
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(int(statusFailed))
	}
}

func dispatch(ctx context.Context, args []string) error {
	switch {
	case len(args) == 0:
	case commands[args[0]] != nil:
		return commands[args[0]](ctx, args[1:])
	case args[0] == "help" || args[0] == "-h" || args[0] == "-help" || args[0] == "--help":
		fmt.Print(usage)
		return nil
	default:
		fmt.Fprintf(os.Stderr, "sandbox: there is no command %q\n\n", args[0])
	}
	fmt.Fprint(os.Stderr, usage)
	return statusUsage
}

func newFlags(synopsis, purpose string) *flag.FlagSet {
	flags := flag.NewFlagSet("sandbox", flag.ContinueOnError)
	flags.Usage = func() {
		fmt.Fprintf(flags.Output(), "Usage: sandbox %s\n\n%s\n", synopsis, purpose)
		flags.PrintDefaults()
	}
	return flags
}

// parseFolder parses flags on either side of at most one folder, and returns that or the fallback. Without one, it is required.
func parseFolder(flags *flag.FlagSet, args []string, fallback string) (string, error) {
	var folders []string
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return "", exitStatus(0)
		} else if err != nil {
			return "", statusUsage
		}
		if flags.NArg() == 0 {
			break
		}
		folders, args = append(folders, flags.Arg(0)), flags.Args()[1:]
	}
	if len(folders) == 0 && fallback != "" {
		return fallback, nil
	} else if len(folders) != 1 {
		return "", misuse(flags, "give one folder")
	}
	return folders[0], nil
}

func misuse(flags *flag.FlagSet, problem string) error {
	fmt.Fprintln(flags.Output(), "sandbox:", problem)
	flags.Usage()
	return statusUsage
}
