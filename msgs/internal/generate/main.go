// Generate rewrites package msgs from the definitions below the working
// directory.
package main

import (
	"log"
	"os"
	"path/filepath"

	"harrier/msgs/internal/idl"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	files, err := idl.Generate(os.DirFS("."))
	if err != nil {
		return err
	}
	old, err := filepath.Glob("*" + idl.Suffix)
	if err != nil {
		return err
	}
	for _, name := range old {
		if err := os.Remove(name); err != nil {
			return err
		}
	}
	for name, source := range files {
		if err := os.WriteFile(name, source, 0o644); err != nil {
			return err
		}
	}
	return nil
}
