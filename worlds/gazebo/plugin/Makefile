# Builds $(OUT)/libharrier_helicopter.so for the Gazebo Harmonic whose command is $(GZ).
GZ ?= gz
OUT ?= ../../../bin
OBJ ?= ../../../.tools/plugin

empty :=
space := $(empty) $(empty)
gz_prefix := $(abspath $(dir $(shell command -v $(GZ)))..)
# ROS 2 keeps each of Gazebo's libraries under a prefix of its own.
prefixes := $(gz_prefix) $(subst :, ,$(CMAKE_PREFIX_PATH))
pc_path := $(subst $(space),:,$(addsuffix /lib/pkgconfig,$(prefixes)) $(PKG_CONFIG_PATH))
# A conda environment's own pkg-config takes a moment over these packages, and Debian's a minute.
pkg_config := PKG_CONFIG_PATH=$(pc_path) $(firstword $(wildcard $(gz_prefix)/bin/pkg-config) pkg-config)
flags = $(or $(shell $(pkg_config) $(1) gz-sim8),$(error Gazebo Harmonic's development files (gz-sim8) were not found))

# Go's runtime cannot be unloaded, hence nodelete.
$(OUT)/libharrier_helicopter.so: $(OBJ)/system.o $(OBJ)/logic.a
	@mkdir -p $(OUT)
	@echo link $@
	@$(CXX) -shared -s -o $@ $^ -Wl,-z,nodelete,--as-needed $(call flags,--libs)

$(OBJ)/system.o: system.cc types.h main.go | $(OBJ)/logic.a
	@echo compile $<
	@$(CXX) -std=c++17 -O1 -fPIC -Wno-deprecated-declarations -I. -I$(OBJ) $(call flags,--cflags) -c -o $@ $<

# Go knows when this is out of date, and leaves it alone otherwise.
$(OBJ)/logic.a: FORCE
	go build -tags gazebo -trimpath -buildmode=c-archive -o $@ .

FORCE:
