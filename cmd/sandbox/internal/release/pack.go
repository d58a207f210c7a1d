package release

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/scenefile"
)

var assetEndings = []string{".png", ".jpg", ".jpeg", ".ttf", ".otf", ".wav", ".ogg", ".mp3", ".kage", ".json"}

// packFiles zips the folder "assets", and scenes and files of known formats from elsewhere, but for those that the game embeds itself.
func packFiles(dir string, embedded []string) ([]byte, error) {
	var pack bytes.Buffer
	w, folder := zip.NewWriter(&pack), os.DirFS(dir)
	for _, name := range files.All(folder) {
		known := slices.Contains(assetEndings, strings.ToLower(path.Ext(name))) && name != "molt.schema.json" || scenefile.IsSceneOrPrefab(name)
		if !known && !strings.HasPrefix(name, "assets/") || strings.HasPrefix(name, "dist/") || slices.Contains(embedded, name) {
			continue
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		entry, _ := w.Create(name) // which cannot fail in memory
		_, _ = entry.Write(data)
	}
	err := w.Close()
	return pack.Bytes(), err
}
