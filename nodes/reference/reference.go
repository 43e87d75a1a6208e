// Package reference writes the nodes' parameter declarations out for people.
package reference

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"harrier/nodes"
	"harrier/ros"
	"harrier/ros/param"
)

const generated = "Generated from the declarations by go generate ./cmd/cli."

// section is the parameters of one node, or with no name those that several share.
type section struct {
	node  nodes.Node
	specs []param.Spec
	// users names the nodes that have each parameter.
	users map[string][]string
}

// sections puts a parameter in the shared one if it means the same to several nodes.
func sections(all []nodes.Node) []section {
	users, meanings := map[string][]string{}, map[string][]string{}
	for _, n := range all {
		for _, s := range param.Describe(n.Params...) {
			users[s.Name] = append(users[s.Name], n.Name)
			meanings[s.Name] = slices.Compact(append(meanings[s.Name], fmt.Sprint(s.Default, s.Doc, s.Allowed())))
		}
	}
	list := []section{{users: users}}
	for _, n := range all {
		own := section{node: n}
		for _, s := range param.Describe(n.Params...) {
			if len(users[s.Name]) == 1 || len(meanings[s.Name]) > 1 {
				own.specs = append(own.specs, s)
			} else if users[s.Name][0] == n.Name {
				list[0].specs = append(list[0].specs, s)
			}
		}
		list = append(list, own)
	}
	return list
}

// literal writes a value as YAML that keeps its ROS type.
func literal(value any) string {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Slice {
		elements := make([]string, v.Len())
		for i := range elements {
			elements[i] = literal(v.Index(i).Interface())
		}
		return "[" + strings.Join(elements, ", ") + "]"
	}
	text, _ := json.Marshal(value) // A default is a finite number, a bool or text.
	if v.CanFloat() && !strings.ContainsAny(string(text), ".e") {
		return string(text) + ".0"
	}
	return string(text)
}

// YAML is a parameter file that gives each parameter its default.
func YAML(all []nodes.Node) string {
	var b strings.Builder
	b.WriteString("# Every parameter at its default. Copy the lines that you change into a file of your own.\n# " + generated + "\n")
	for _, section := range sections(all) {
		if len(section.specs) == 0 {
			continue
		}
		fmt.Fprintf(&b, "\n%s:\n  ros__parameters:\n", strings.TrimSuffix("/**/"+section.node.Name, "/"))
		for _, s := range section.specs {
			line := s.Name + ": " + literal(s.Default)
			if strings.HasSuffix(line, ": []") {
				line = "# " + line // rcl refuses an empty list, which has no type.
			}
			fmt.Fprintf(&b, "    # %s Takes %s.\n    %s\n", s.Doc, s.Allowed(), line)
		}
	}
	return b.String()
}

// Markdown is the reference page.
func Markdown(all []nodes.Node) string {
	var b strings.Builder
	b.WriteString("# Parameters\n\n<!-- " + generated + " -->\n\n" +
		"[ROS](ros.md#parameters) says how to set them, and [params/harrier.yaml](../params/harrier.yaml) has them as a file.\n" +
		"Those marked † are read when the node starts; the others can be changed in flight.\n")
	for _, section := range sections(all) {
		if section.node.Name == "" {
			b.WriteString("\n## Shared\n\nNodes that have the same parameter must be given the same value: put it under `/**`.\n")
			section.specs = append(param.Describe(ros.Common{}), section.specs...)
		} else {
			fmt.Fprintf(&b, "\n## %s\n\n%s\n", section.node.Name, section.node.Doc)
		}
		if len(section.specs) > 0 {
			b.WriteString("\n| name | default | takes | meaning |\n| --- | --- | --- | --- |\n")
		}
		for _, s := range section.specs {
			name, doc := "`"+s.Name+"`", strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(s.Doc)
			if s.ReadOnly {
				name += " †"
			}
			if users := section.users[s.Name]; len(users) > 0 && len(users) < len(all)-1 {
				doc += " For " + strings.Join(users, ", ") + "."
			}
			fmt.Fprintf(&b, "| %s | `%s` | %s | %s |\n", name, literal(s.Default), s.Allowed(), doc)
		}
	}
	return b.String()
}
