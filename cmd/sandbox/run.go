package main

import (
	"context"
	"os"

	"github.com/molt-engine/molt/cmd/sandbox/internal/report"
	"github.com/molt-engine/molt/cmd/sandbox/internal/window"
	"github.com/molt-engine/molt/components/canvas"
	"github.com/molt-engine/molt/reload/host"
	"github.com/molt-engine/molt/reload/wire"
)

func run(ctx context.Context, args []string) (err error) {
	flags := newFlags("run [flags] [DIR]", "Builds the main package in DIR, plays it there, and reloads it on every save. F1 lists the keys.\n")
	o := host.Options{Stdout: os.Stdout}
	headless := flags.Bool("headless", false, "no window: tick in real time, and draw nothing")
	level := flags.Int("log", 1, "0: only failures; 1: a line for each reload, and warnings; 2: also times and sizes")
	asJSON := flags.Bool("json", false, "report as one JSON object a line")
	flags.BoolVar(&o.Patch, "fast", true, "patch edited functions into the running process; if false, every save swaps it")
	flags.BoolVar(&o.Debug, "debug", false, "build for a debugger; every save swaps the process")
	flags.Uint64Var(&o.Seed, "seed", 0, "seed of the scene's random numbers (default: random)")
	flags.StringVar(&o.Scene, "scene", "", "open this scene `file` in place of the game's first")
	if o.Dir, err = parseFolder(flags, args, "."); err != nil {
		return err
	} else if *level < 0 || *level > 2 {
		return misuse(flags, "-log is 0, 1 or 2")
	}
	printer := &report.Printer{Out: os.Stderr, Level: *level, JSON: *asJSON, Keys: !*headless}
	o.Report, o.Progress, o.SetLog, o.Control = printer.Print, printer.Progress, printer.SetLevel, canvas.Control
	o.Stderr = printer
	var w *window.Window
	if !*headless {
		w = window.New(o.Dir)
		o.Report = func(e wire.Event) { w.Panels.Show(e); printer.Print(e) }
		o.Progress = func(done, total int) { w.Panels.Progress(done, total); printer.Progress(done, total) }
	}
	return withHost(ctx, o, func(h *host.Host) error {
		if *headless {
			return h.Run(ctx, nil)
		}
		return w.Run(ctx, h)
	})
}
