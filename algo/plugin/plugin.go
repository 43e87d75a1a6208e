// Package plugin keeps the implementations of an interface under the names
// by which parameters choose them.
package plugin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Registry holds the plugins of one kind. T is usually a constructor.
// Register from init functions; look up from anywhere afterwards.
type Registry[T any] struct {
	kind    string
	entries map[string]T
}

// NewRegistry returns an empty registry. Errors call its plugins by kind,
// such as "reward".
func NewRegistry[T any](kind string) *Registry[T] {
	return &Registry[T]{kind: kind, entries: map[string]T{}}
}

// Register adds a plugin. Two plugins of one name are a mistake in how the
// program was put together, so it panics, before anything flies.
func (r *Registry[T]) Register(name string, entry T) {
	key := strings.ToLower(name)
	if _, taken := r.entries[key]; taken {
		panic(fmt.Sprintf("%s %q is registered twice", r.kind, name))
	}
	r.entries[key] = entry
}

// Get returns the plugin of that name, in any letter case.
func (r *Registry[T]) Get(name string) (T, error) {
	entry, ok := r.entries[strings.ToLower(name)]
	if !ok {
		return entry, fmt.Errorf("unknown %s %q: choose one of %s", r.kind, name, strings.Join(r.Names(), ", "))
	}
	return entry, nil
}

// Names lists the registered names in order.
func (r *Registry[T]) Names() []string {
	return slices.Sorted(maps.Keys(r.entries))
}
