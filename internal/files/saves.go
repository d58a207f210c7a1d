package files

import (
	"os"
	"path/filepath"
	"runtime/debug"
)

// SaveFolder returns the folder of a game's save files: the one that it has chosen, if any.
func SaveFolder(chosen string) string {
	if chosen != "" {
		return chosen
	} else if info, ok := debug.ReadBuildInfo(); ok && info.Path != "" {
		return "molt/" + info.Path
	}
	return "molt/game"
}

// InConfig puts a folder that is not absolute within the user's configuration.
func InConfig(folder string) (string, error) {
	if filepath.IsAbs(folder) {
		return folder, nil
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, folder), err
}
