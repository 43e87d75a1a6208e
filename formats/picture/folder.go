package picture

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FilesIn lists the paths of the JPEG and PNG files in a folder and its
// subfolders, in order. It is an error if there are none.
func FilesIn(dir string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") &&
			slices.Contains([]string{".jpg", ".jpeg", ".png"}, strings.ToLower(filepath.Ext(file))) {
			files = append(files, filepath.Join(dir, file))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("folder %s: %w", dir, err)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("folder %s holds no JPEG or PNG file", dir)
	}
	return files, nil
}
