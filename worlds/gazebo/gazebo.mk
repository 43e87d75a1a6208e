# Gazebo Harmonic is the gz on PATH, or else is installed under .tools/.
gazebo_prefix := $(CURDIR)/.tools/gazebo
GZ ?= $(or $(shell command -v gz),$(gazebo_prefix)/bin/gz)

.PHONY: plugin
plugin: $(GZ) ## Build Gazebo's helicopter plugin, installing Gazebo if there is none
	$(MAKE) --no-print-directory -C worlds/gazebo/plugin GZ=$(GZ)

$(gazebo_prefix)/bin/gz: worlds/gazebo/environment.yml
	@command -v micromamba >/dev/null || { \
	  echo 'There is no gz on PATH, and no micromamba to install it with. Either install Gazebo Harmonic with its'; \
	  echo 'development files, or put micromamba on PATH: it is one file, and "Micromamba Installation" in the'; \
	  echo 'Mamba manual says where to get it. `go build ./cmd/harrier` needs neither.'; exit 1; } >&2
	micromamba create --yes --quiet --prefix $(gazebo_prefix) --file $<
	touch $@
