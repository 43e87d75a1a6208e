# Gazebo Harmonic is the gz on PATH, or else is installed under .tools/.
gazebo_prefix := $(CURDIR)/.tools/gazebo
GZ ?= $(or $(shell command -v gz),$(gazebo_prefix)/bin/gz)

.PHONY: plugin
plugin: $(GZ) build-packages ## Build Gazebo's helicopter plugin, installing Gazebo if there is none
	$(MAKE) -C worlds/gazebo/plugin GZ=$(GZ)

$(gazebo_prefix)/bin/gz: worlds/gazebo/environment.yml
	$(call conda,$(gazebo_prefix),--file $<)
