# `make help` lists the targets. A part's own recipes are in a .mk file beside its code.

# The steps overlap, so that downloads and tests that wait leave no core idle.
MAKEFLAGS += --jobs=6 --output-sync=target --no-print-directory
SHELL := bash
.SHELLFLAGS := -e -o pipefail -c
.DEFAULT_GOAL := build

# Debian's packages. The tests drive a browser, make network namespaces, and compare with other libraries.
build_packages = cyclonedds-dev g++
test_packages = chromium fuzzylite iproute2 libfastrtps-dev python3-deap python3-opencv python3-sklearn python3-statsmodels
# conda-forge's.
python_linters = ruff=0.16.9 mypy=2.3.0 python=3.11
LINTERS ?= .tools/lint/bin
# Built from source, since it cannot check a newer Go than the one that built it.
golangci_version = v2.16.0
golangci = .tools/golangci-$(golangci_version)/golangci-lint

# The packages whose tests run goroutines side by side.
concurrent = ./ros/... ./algo/cases ./algo/genetic ./formats/store ./nodes/anytime ./nodes/guide ./nodes/value ./nodes/vehicle \
  ./survey ./survey/album ./survey/replay ./worlds/judge
python = $(shell find * -name '*.py' -not -path 'dist/*')

# Compilers and linters trade memory for speed, and give way to the tests that fly in real time.
batch = GOGC=400 GOMEMLIMIT=3GiB nice
export RAPID_SEED ?= 1

# conda makes the environment $(1) from the arguments $(2).
define conda
@command -v micromamba >/dev/null || { \
  echo 'There is no micromamba on PATH to install $(1) with. It is one file, and "Micromamba Installation" in the'; \
  echo 'Mamba manual says where to get it. `go build ./cmd/harrier` and `go test ./...` need Go alone.'; exit 1; } >&2
micromamba create --yes --quiet --prefix $(1) --override-channels --channel conda-forge $(2)
touch $@
endef

include $(wildcard */*.mk */*/*.mk)

.PHONY: build bin/harrier test unit race lint lint-go lint-python arm64 compiled race-compiled build-packages test-packages clean help

build: bin/harrier plugin ## Write bin/harrier, with DDS and Gazebo's plugin

bin/harrier: compiled
	go build -tags dds -ldflags '$(node_ldflags)' -o $@ ./cmd/harrier

test: lint arm64 unit race check-dist ## Install what is missing, then run every check below
	@awk -v quiet=1 -f .ci/results.awk .tools/unit.log

unit: compiled plugin test-packages ## Run the tests
	go test -tags dds -vet=off -count=1 -v -p 3 ./... | tee .tools/unit.log | awk -f .ci/results.awk

race: race-compiled test-packages ## Run the tests of concurrent code under the race detector
	go test -race -tags dds -vet=off -count=1 -v -short $(concurrent) | awk -f .ci/results.awk

lint: lint-go lint-python ## Run gofmt, golangci-lint, ruff and mypy

lint-go: $(golangci) compiled
	gofmt -d */
	$(batch) $(golangci) run

lint-python: $(LINTERS)/ruff
	$(LINTERS)/ruff check $(python)
	$(LINTERS)/ruff format --check $(python)
	$(batch) $(LINTERS)/mypy $(python)

# Unoptimised, since the program is not kept.
arm64: ## Check that the build that needs Go alone cross-compiles
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 $(batch) go build -gcflags='all=-N -l -dwarf=false' -ldflags=-w -o /dev/null ./cmd/harrier

# Steps that run side by side would each compile what is not yet in Go's cache.
compiled: build-packages
	$(batch) go list -tags dds -export -deps $(if $(filter-out build dist,$(MAKECMDGOALS)),-test ./...,./cmd/...) >/dev/null

race-compiled: build-packages
	$(batch) go list -race -tags dds -export -deps -test $(concurrent) >/dev/null

apt = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
install = @dpkg -s $(1) >/dev/null 2>&1 || { echo 'apt-get install $(1)'; $(apt) update; $(apt) install --no-install-recommends $(1) >/dev/null; }

build-packages:
	$(call install,$(build_packages))

test-packages: build-packages
	$(call install,$(test_packages))

.tools/lint/bin/ruff: Makefile
	$(call conda,$(CURDIR)/.tools/lint,$(python_linters))

# Most of it is linters that are turned off, which need not be optimised.
$(golangci): | compiled
	GOBIN=$(CURDIR)/$(@D) $(batch) go install -gcflags='github.com/...=-N -l -dwarf=false' -ldflags=-w \
	  github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(golangci_version)

clean: ## Remove what was built, but not what was installed
	rm -rf bin dist .tools/plugin

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 12
