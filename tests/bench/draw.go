package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/tests/bench/measure"
	"github.com/molt-engine/molt/tests/internal/drive"
)

func square(side int, c color.Color) string {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // which cannot fail in memory
	return file.String()
}

func programIn(b *bench, d *drive.Display, folder string) *editor {
	e := &editor{b, drive.NewModule(b).Copy("tests/bench/testdata/" + folder), places{}, d, color.RGBA{B: 99, A: 255}}
	e.Write("sheet.png", square(16, e.shown))
	e.goCommand(nil, "build", "-o", "shipped")
	return e
}

// run starts a program that has been built.
func (e *editor) run(program string, env ...string) (*exec.Cmd, *drive.Lines) {
	cmd := exec.Command(e.Path(program))
	cmd.Dir, cmd.Env, cmd.Stderr = e.Dir, append(append(os.Environ(), env...), e.display.Env...), os.Stderr
	out, err := cmd.StdoutPipe()
	e.must(err)
	e.must(cmd.Start())
	return cmd, drive.Collect(out)
}

func (e *editor) kill(cmd *exec.Cmd) {
	e.must(cmd.Process.Kill())
	_ = cmd.Wait() // which says that it was killed
}

func drawing(b *bench) {
	sandbox, display := b.sandbox(), drive.NewDisplay(b)
	submitting(programIn(b, display, "submit"))
	e := programIn(b, display, "sprites")
	frames(e, sandbox)
	images(e, sandbox)
}

func submitting(e *editor) {
	cmd, lines := e.run("shipped")
	lines.Await(0, func(string) bool { return false })
	e.must(cmd.Wait())
	var t, allocations [5]nanoseconds
	for i, line := range lines.All() {
		_, err := fmt.Sscan(line, &t[i], &allocations[i])
		e.must(err)
	}
	faster("Submit 50,000 sprites", t[0], "DrawImage", t[1], 2)
	row("Allocations in that", count(allocations[0]), fmt.Sprint("DrawImage ", count(allocations[1])), "", "0", allocations[0] == 0)
	faster("The same sprites, off the screen", t[2], "on it", t[0], none)
	within("A map of 16M tiles", t[3], "the screen's part alone", t[4], 1.5)
}

// frameCost returns the processor time that some processes take for each frame of a game, and the time between two.
func (e *editor) frameCost(lines *drive.Lines, pids ...int) (cost, interval nanoseconds) {
	const warm, measured = 2, 6 // times 60 frames
	after := func(line int) nanoseconds {
		if _, _, ok := lines.Await(line, func(string) bool { return true }); !ok {
			e.Fatalf("the game draws no frames")
		}
		return e.usageOf(pids...).processor
	}
	start := after(warm)
	interval = measure.Timed(func() { cost = after(warm+measured) - start })
	return cost / (60 * measured), interval / (60 * measured)
}

func frames(e *editor, sandbox string) {
	cmd, lines := e.run("shipped", "SHOW=sprites")
	shipped, _ := e.frameCost(lines, cmd.Process.Pid)
	e.kill(cmd)
	s := e.Start(sandbox, append(e.display.Env, "SHOW=sprites"), "-json")
	defer s.Stop()
	cost, _ := e.frameCost(s.Stdout, s.Cmd.Process.Pid, s.Expect(wire.EventReady).Pid)
	within("Processor time of a frame in the sandbox, 10,000 sprites", cost, "shipped", shipped, 2)
}

func images(e *editor, sandbox string) {
	for i := range 100 {
		e.Write(fmt.Sprint(i, ".png"), square(512, color.RGBA{G: uint8(i), A: 255}))
	}
	swap := func(show string) nanoseconds {
		s := e.Start(sandbox, append(e.display.Env, "SHOW="+show), "-json")
		defer s.Stop()
		s.Expect(wire.EventReady)
		if show == "" {
			within("Edit of an image", e.medianOf(21, func() {
				e.shown.R++
				e.Write("sheet.png", square(16, e.shown))
			}, func() { s.Expect(wire.EventAsset) }), "a frame", frame, 3)
		}
		return e.medianOf(11, func() {
			e.Edit("main.go", "\tX, Y float64\n", fmt.Sprintf("\tF%d int32\n\tX, Y float64\n", len(e.Read("main.go"))))
			s.Expect(wire.EventReloaded)
		}, func() {})
	}
	within("Layout edit with 100 MB of images, 4 MB on the screen", swap("images"), "without", swap(""), 1.25)
}
