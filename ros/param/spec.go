// Package param declares ROS parameters by struct tags, and fills them from
// parameter files, the command line and the parameter services.
//
//	type Params struct {
//		SpeedMps float64 `param:"speed_mps" default:"8" range:"0.1,50" unit:"m/s" doc:"Speed along a line."`
//		Frame    string  `param:"frame" default:"enu" choices:"enu,ned" readonly:"true" doc:"Axes of the pose."`
//		Limits   Limits  `param:"limits"`
//	}
//
// A field is a bool, an integer, a float, a string, or a slice of one of them
// whose default is written with commas. A tagged struct gives its fields dotted
// names, an embedded one is inlined, and other untagged fields are left alone.
// Each struct may have a method Validate() error for what tags cannot say.
package param

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Spec is one parameter's declaration.
type Spec struct {
	Name, Unit, Doc string
	Default         any
	// Range is nil, or the least and greatest value.
	Range    []float64
	Choices  []string
	ReadOnly bool

	typ   reflect.Type
	index []int
}

// Describe lists the parameters of structs or pointers to them, each name
// once. It panics on a malformed tag, which is a fault in the program.
func Describe(params ...any) []Spec {
	var specs []Spec
	for _, p := range params {
		found, err := specsOf(reflect.Indirect(reflect.ValueOf(p)).Type(), "", nil)
		if err != nil {
			panic(err)
		}
		specs = union(specs, found)
	}
	return specs
}

// Defaults returns P with each parameter at its default.
func Defaults[P any]() P {
	var p P
	for _, s := range Describe(p) {
		s.field(reflect.ValueOf(&p).Elem()).Set(reflect.ValueOf(s.Default))
	}
	return p
}

// Names lists the parameters' names.
func Names(specs []Spec) []string {
	names := make([]string, len(specs))
	for i, s := range specs {
		names[i] = s.Name
	}
	return names
}

// Find looks a parameter up by name, in any letter case.
func Find(specs []Spec, name string) (Spec, bool) {
	for _, s := range specs {
		if strings.EqualFold(s.Name, name) {
			return s, true
		}
	}
	return Spec{}, false
}

func union(specs, more []Spec) []Spec {
	for _, s := range more {
		if _, ok := Find(specs, s.Name); !ok {
			specs = append(specs, s)
		}
	}
	return specs
}

func (s Spec) field(root reflect.Value) reflect.Value { return root.FieldByIndex(s.index) }

// holdsParameters reports whether a field is a struct to look into.
func holdsParameters(f reflect.StructField) bool {
	return f.Type.Kind() == reflect.Struct && (f.Anonymous || f.Tag.Get("param") != "")
}

func specsOf(t reflect.Type, prefix string, index []int) ([]Spec, error) {
	var specs []Spec
	for f := range t.Fields() {
		name, at := f.Tag.Get("param"), slices.Concat(index, f.Index)
		switch {
		case holdsParameters(f):
			if name != "" {
				name += "."
			}
			inner, err := specsOf(f.Type, prefix+name, at)
			if err != nil {
				return nil, err
			}
			specs = append(specs, inner...)
		case name != "":
			s := Spec{Name: prefix + name, typ: f.Type, index: at}
			if err := s.readTags(f.Tag); err != nil {
				return nil, fmt.Errorf("declaration of %s.%s: %w", t, f.Name, err)
			}
			specs = append(specs, s)
		}
	}
	return specs, nil
}

func (s *Spec) readTags(tag reflect.StructTag) error {
	s.Unit, s.Doc, s.ReadOnly = tag.Get("unit"), tag.Get("doc"), tag.Get("readonly") == "true"
	s.Choices = splitList(tag.Get("choices"))
	for _, text := range splitList(tag.Get("range")) {
		end, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return err
		}
		s.Range = append(s.Range, end)
	}
	if s.Range != nil && len(s.Range) != 2 {
		return fmt.Errorf("range %q needs two ends", tag.Get("range"))
	}
	var initial any = tag.Get("default")
	if s.typ.Kind() == reflect.Slice {
		initial = splitList(tag.Get("default"))
	} else if initial == "" {
		initial = reflect.Zero(s.typ).Interface()
	}
	value, err := s.convert(initial)
	if err == nil {
		s.Default = value.Interface()
	}
	return err
}

func splitList(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ",")
}

// validate calls the Validate methods of a struct and of those in it.
func validate(v reflect.Value) error {
	for f, inner := range v.Fields() {
		if holdsParameters(f) {
			if err := validate(inner); err != nil {
				return err
			}
		}
	}
	if !v.CanInterface() {
		return nil // embedded and unexported: the outer struct has its method
	}
	if checked, ok := v.Addr().Interface().(interface{ Validate() error }); ok {
		return checked.Validate()
	}
	return nil
}
