version := $(shell sed -n 's|.*<version>\(.*\)</version>|\1|p' packaging/package.xml)
release = harrier-$(version)-$(shell go env GOOS)-$(shell go env GOARCH)
staging = dist/$(release)

.PHONY: dist check-dist
dist: build ## Pack bin/harrier, its launch files and parameters as an ament prefix, in dist/
	rm -rf dist
	install -D -m 644 /dev/null dist/COLCON_IGNORE
	install -D -m 644 /dev/null $(staging)/share/ament_index/resource_index/packages/harrier
	install -D -t $(staging)/lib/harrier bin/harrier bin/harrier-node bin/libharrier_helicopter.so
	install -D -m 644 -t $(staging) packaging/setup.bash
	install -D -m 644 -t $(staging)/share/harrier LICENSE README.md packaging/package.xml
	install -D -m 644 -t $(staging)/share/harrier/launch launch/*.launch.* launch/*.rviz launch/*.yaml
	install -D -m 644 -t $(staging)/share/harrier/params params/*.yaml
	install -m 644 worlds/gazebo/environment.yml $(staging)/share/harrier/gazebo-environment.yml
	cp -R docs msgs/harrier_msgs $(staging)/share/harrier
	mkdir $(staging)/bin
	ln -s ../lib/harrier/harrier $(staging)/bin/harrier
	tar -C dist --owner=0 --group=0 --sort=name --remove-files -czf $(staging).tar.gz $(release)

check-dist: dist ## Unpack the tarball outside the checkout and fly a short Gazebo survey from it
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	tar -C "$$away" -xzf $(staging).tar.gz; cp cmd/harrier-node/testdata/strip.yaml "$$away"; cd "$$away"; \
	PATH=$(dir $(GZ)):$$PATH bash -ec '. $(release)/setup.bash; harrier survey --sim gazebo --scenario strip.yaml --no-compare'; \
	test -s out/report.html
