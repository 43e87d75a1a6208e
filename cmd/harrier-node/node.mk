# With these flags, harrier node hands the nodes that fly to bin/harrier-node.
node_ldflags = -X harrier/cmd/cli.nodeProgram=harrier-node

.PHONY: bin/harrier-node
build: bin/harrier-node
bin/harrier-node: compiled
	go build -tags dds -o $@ ./cmd/harrier-node
