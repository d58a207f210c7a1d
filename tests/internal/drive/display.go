package drive

import (
	"encoding/binary"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Display is an X server without a screen.
type Display struct {
	t      T
	Env    []string
	screen *os.File
}

// HasDisplay reports whether the programs that a Display needs are installed.
func HasDisplay() bool {
	_, noServer := exec.LookPath("Xvfb")
	_, noTool := exec.LookPath("xdotool")
	return noServer == nil && noTool == nil
}

// NewDisplay starts a server, until the end of the test.
func NewDisplay(t T) *Display {
	d, dir := &Display{t: t}, TempDir(t)
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir", dir, "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		must(t, server.Process.Signal(os.Interrupt))
		_ = server.Wait() // its status is that of the signal
	})
	number, _, ok := Collect(out).Await(0, func(string) bool { return true })
	if !ok {
		t.Fatalf("Xvfb did not start")
	}
	d.Env = []string{"DISPLAY=:" + number}
	d.screen, err = os.Open(filepath.Join(dir, "Xvfb_screen0"))
	must(t, err)
	t.Cleanup(func() { d.screen.Close() })
	return d
}

// Do runs xdotool, which sends real input, and returns what it prints.
func (d *Display) Do(args ...string) string {
	d.t.Helper()
	cmd := exec.Command("xdotool", args...)
	cmd.Env = append(os.Environ(), d.Env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("xdotool %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Pixel returns a colour on the screen, from the server's memory, which is a file in the format of xwd.
func (d *Display) Pixel(x, y int) color.RGBA {
	read := func(at int) (word [4]byte) {
		_, err := d.screen.ReadAt(word[:], int64(at))
		must(d.t, err)
		return word
	}
	field := func(i int) int { word := read(4 * i); return int(binary.BigEndian.Uint32(word[:])) }
	header, stride, colours := field(0), field(12), field(19)
	p := read(header + 12*colours + y*stride + 4*x)
	return color.RGBA{p[2], p[1], p[0], 255}
}

// Await reports whether a condition comes to hold. It looks every millisecond, for what tells nobody that it has changed, such as a screen.
func Await(condition func() bool) bool {
	for looks, deadline := time.Tick(time.Millisecond), time.Now().Add(patience); time.Now().Before(deadline); <-looks {
		if condition() {
			return true
		}
	}
	return false
}
