package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/reload/build/source"
	"github.com/molt-engine/molt/reload/wire"
)

// Faults is why a build failed.
type Faults []wire.Fault

func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, fault := range f {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "\n")
}

var faultLine = regexp.MustCompile(`^(.+?\.\w+):(\d+)(?::(\d+))?: (.*)$`)

// parseFaults reads the output of a tool that failed.
func parseFaults(output string, err error) (faults Faults) {
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		switch m := faultLine.FindStringSubmatch(line); {
		case line == "" || strings.HasPrefix(line, "# "):
		case m != nil && line[0] != '\t':
			f := wire.Fault{File: m[1], Message: m[4]}
			f.Line, _ = strconv.Atoi(m[2])
			f.Column, _ = strconv.Atoi(m[3])
			faults = append(faults, f)
		case len(faults) > 0 && line[0] == '\t':
			faults[len(faults)-1].Message += "\n" + line
		default:
			faults = append(faults, wire.Fault{Message: line})
		}
	}
	if len(faults) == 0 {
		return Faults{{Message: err.Error()}}
	}
	// A fault in a generated file only repeats one in the game.
	if own := slices.DeleteFunc(slices.Clone(faults), func(f wire.Fault) bool { return strings.HasSuffix(f.File, source.ManifestName) }); len(own) > 0 {
		return own
	}
	return faults
}

// shorten makes the paths within the game's folder relative to it.
func (b *Builder) shorten(faults Faults) Faults {
	faults = slices.Clone(faults)
	for i, f := range faults {
		if relative, err := filepath.Rel(b.Dir, f.File); err == nil && filepath.IsLocal(relative) {
			faults[i].File = relative
		} else if f.File != "" {
			faults[i].File = filepath.Clean(f.File)
		}
	}
	return slices.Compact(faults)
}
