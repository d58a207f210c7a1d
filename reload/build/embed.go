package build

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/molt-engine/molt/reload/build/source"
)

// embedConfig is the compiler's -embedcfg.
type embedConfig struct {
	Patterns map[string][]string
	Files    map[string]string
}

// embed adds the files that a pattern matches, by the rules of package embed.
func (b *Builder) embed(config *embedConfig, files *sum, dir string, e source.Embed) error {
	if config.Patterns == nil {
		*config = embedConfig{map[string][]string{}, map[string]string{}}
	}
	if len(config.Patterns[e.Pattern]) > 0 {
		return nil
	}
	if config.Patterns[e.Pattern] = []string{}; e.Assets {
		return nil
	}
	pattern, all := strings.CutPrefix(e.Pattern, "all:")
	folder := os.DirFS(dir)
	matches, err := fs.Glob(folder, pattern)
	if err != nil || pattern == "." || !fs.ValidPath(pattern) {
		return errors.New("invalid pattern syntax")
	}
	for _, match := range matches {
		err := fs.WalkDir(folder, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			hidden := name != match && !all && strings.ContainsAny(entry.Name()[:1], "._")
			if entry.IsDir() {
				if _, notModule := fs.Stat(folder, path.Join(name, "go.mod")); hidden || notModule == nil {
					return fs.SkipDir
				}
			} else if !hidden && entry.Type().IsRegular() {
				config.Patterns[e.Pattern] = append(config.Patterns[e.Pattern], name)
				config.Files[name] = filepath.Join(dir, name)
				files.addFile(b.read(config.Files[name]))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(config.Patterns[e.Pattern]) == 0 {
		return errors.New("no matching files found")
	}
	return nil
}
