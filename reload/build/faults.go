package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/build/source"
)

var faultLine = regexp.MustCompile(`^(.+?\.\w+):(\d+)(?::(\d+))?: (.*)$`)

// parseFaults reads the output of a tool that failed.
func parseFaults(output string, err error) (faults fault.List) {
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		switch m := faultLine.FindStringSubmatch(line); {
		case line == "" || strings.HasPrefix(line, "# "):
		case m != nil && line[0] != '\t':
			f := fault.Fault{File: m[1], Message: m[4]}
			f.Line, _ = strconv.Atoi(m[2])
			f.Column, _ = strconv.Atoi(m[3])
			faults = append(faults, f)
		case len(faults) > 0 && line[0] == '\t':
			faults[len(faults)-1].Message += "\n" + line
		default:
			faults = append(faults, fault.Fault{Message: line})
		}
	}
	if len(faults) == 0 {
		return fault.List{{Message: err.Error()}}
	}
	// A fault in a generated file only repeats one in the game.
	if own := slices.DeleteFunc(slices.Clone(faults), func(f fault.Fault) bool { return strings.HasSuffix(f.File, source.ManifestName) }); len(own) > 0 {
		return own
	}
	return faults
}

// shorten makes the paths within the game's folder relative to it.
func (b *Builder) shorten(faults fault.List) fault.List {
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
