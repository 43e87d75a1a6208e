package gazebo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	pluginFile = "libharrier_helicopter.so"
	pluginPath = "GZ_SIM_SYSTEM_PLUGIN_PATH"
)

// An installation is Gazebo's command, and the environment that it needs.
type installation struct {
	gz  string
	env []string
}

// locate finds the gz on PATH or else the one that make installs, and the
// plugin in a checkout, in an installed prefix or on Gazebo's own path.
func locate() (installation, error) {
	self, err := os.Executable()
	if err != nil {
		return installation{}, err
	}
	bin := filepath.Dir(self)
	gz, err := exec.LookPath("gz")
	if err != nil {
		gz, err = exec.LookPath(filepath.Join(bin, "..", ".tools", "gazebo", "bin", "gz"))
	}
	if err != nil {
		return installation{}, errors.New("there is no gz on PATH: install Gazebo Harmonic, or run `make build` in Harrier's source to have it installed")
	}
	dirs := append([]string{bin, filepath.Join(bin, "..", "lib"), filepath.Join(bin, "..", "lib", "harrier")}, filepath.SplitList(os.Getenv(pluginPath))...)
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, pluginFile)); err == nil {
			return installation{gz, append(environment(gz), pluginPath+"="+dir)}, nil
		}
	}
	return installation{}, fmt.Errorf("%s is in none of %s: run `make build`, and then bin/harrier", pluginFile, strings.Join(dirs, ", "))
}

// environment does for a conda environment's gz what activating it would.
func environment(gz string) []string {
	bin := filepath.Dir(gz)
	env := append(os.Environ(), "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	ogre := filepath.Join(bin, "..", "lib", "OGRE-Next")
	if _, err := os.Stat(ogre); err == nil {
		env = append(env, "OGRE2_RESOURCE_PATH="+ogre)
	}
	return env
}
