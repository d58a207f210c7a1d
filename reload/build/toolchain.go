package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// toolchain is what "go env" says in the game's folder.
type toolchain struct {
	GOROOT, GOTOOLDIR, GOVERSION, GOFLAGS, GOEXPERIMENT string
	GOMOD, GOWORK, GOEXE, CGO_ENABLED                   string

	context build.Context
	env     []string // what its tools read from their environment, and "go env -w" may have set
}

var toolVariables = []string{"GOROOT", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOARM", "GO386", "GOFIPS140"}

// forThisMachine overrides a setting for cross-compiling.
var forThisMachine = []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}

func findToolchain(ctx context.Context, dir string) (t toolchain, err error) {
	cmd := exec.CommandContext(ctx, "go", append([]string{"env", "-json", "GOTOOLDIR", "GOVERSION", "GOFLAGS", "GOMOD", "GOWORK", "GOEXE", "CGO_ENABLED"}, toolVariables...)...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaint
	cmd.Env = append(cmd.Environ(), forThisMachine...)
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return t, errors.New(`there is no "go" command on the PATH, and the sandbox builds games with it; install Go from https://go.dev/dl`)
	} else if err != nil {
		return t, fmt.Errorf("the go command does not work: %v: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	var values map[string]string
	if err := errors.Join(json.Unmarshal(out, &t), json.Unmarshal(out, &values)); err != nil {
		return t, fmt.Errorf("the go command does not work: %w", err)
	}
	for _, name := range toolVariables {
		t.env = append(t.env, name+"="+values[name])
	}
	t.context = build.Default
	t.context.GOOS, t.context.GOARCH, t.context.CgoEnabled = runtime.GOOS, runtime.GOARCH, t.CGO_ENABLED == "1"
	t.context.BuildTags, t.context.ReleaseTags = append(TagsIn(t.GOFLAGS), Tag), nil
	for minor := 1; version.Compare(fmt.Sprint("go1.", minor), t.language()) <= 0; minor++ {
		t.context.ReleaseTags = append(t.context.ReleaseTags, fmt.Sprint("go1.", minor))
	}
	return t, nil
}

// TagsIn returns the build tags in GOFLAGS, which a flag on the command line would replace.
func TagsIn(goflags string) (tags []string) {
	for flag := range strings.FieldsSeq(goflags) {
		if list, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = strings.Split(list, ",")
		}
	}
	return tags
}

// language returns a version such as "go1.26".
func (t *toolchain) language() string {
	return version.Lang(strings.Fields(strings.TrimPrefix(t.GOVERSION, "devel "))[0])
}

func (t *toolchain) workspace() bool { return t.GOWORK != "" && t.GOWORK != "off" }

// specialFlag returns one of GOFLAGS that changes how the compiler or the linker is called, or "".
func (t *toolchain) specialFlag() string {
	for _, flag := range strings.Fields(t.GOFLAGS) {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if slices.Contains([]string{"race", "msan", "asan", "cover", "gcflags", "ldflags", "buildmode", "toolexec", "pgo", "linkshared"}, name) {
			return flag
		}
	}
	return ""
}

// command returns a call of a program in the game's folder, building for this machine whatever the environment says.
func (b *Builder) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = b.Dir
	cmd.Env = append(cmd.Environ(), forThisMachine...)
	return cmd
}

func (b *Builder) goCommand(ctx context.Context, verb string, args ...string) *exec.Cmd {
	return b.command(ctx, "go", append([]string{verb, "-tags=" + strings.Join(b.tools.context.BuildTags, ",")}, args...)...)
}

// tool runs the compiler or the linker. Its error is a fault.List.
func (b *Builder) tool(ctx context.Context, name string, args ...string) error {
	cmd := b.command(ctx, filepath.Join(b.tools.GOTOOLDIR, name+b.tools.GOEXE), args...)
	cmd.Dir, cmd.Env = b.Work, append(cmd.Env, b.tools.env...)
	if name == "link" {
		cmd.Env = append(cmd.Env, "GOGC=off") // nearly all that it allocates stays
	}
	return b.run(cmd)
}

func (b *Builder) run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return b.shorten(parseFaults(string(out), err))
	}
	return nil
}

// positionIndependent is whether the go command builds this system's programs so, and compiles for that.
const positionIndependent = runtime.GOOS == "darwin"

// writeWork writes a file in the builder's folder, and returns its path.
func (b *Builder) writeWork(name string, data []byte) (string, error) {
	path := filepath.Join(b.Work, name)
	return path, os.WriteFile(path, data, 0o600)
}
