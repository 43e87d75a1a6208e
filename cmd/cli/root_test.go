package cli

import (
	"context"
	"io"
	"strings"
)

// logged runs a command line, and returns its standard output.
func logged(ctx context.Context, log io.Writer, args ...string) (string, error) {
	var out strings.Builder
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(log)
	err := root.ExecuteContext(ctx)
	return out.String(), err
}

func printed(args ...string) (string, error) {
	return logged(context.Background(), io.Discard, args...)
}
