package param

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/spf13/viper"

	"harrier/msgs"
)

// Set is one node's parameters.
type Set struct {
	given  *viper.Viper // a setting for each name
	files  *fileFormat
	groups []group
	specs  []Spec
}

// group is one declared struct.
type group struct {
	value    reflect.Value
	specs    []Spec
	onChange func() error
}

// NewSet reads what the files and then the overrides give the node of that
// full name.
func NewSet(node string, files []string, overrides map[string]any) (*Set, error) {
	format := &fileFormat{node: node}
	given, err := load(format, files, overrides)
	return &Set{given: given, files: format}, err
}

// Specs lists what has been declared.
func (s *Set) Specs() []Spec { return s.specs }

// Declare adds the parameters of the struct that params points to, and fills it.
func (s *Set) Declare(params any, onChange func() error) error {
	g := group{value: reflect.ValueOf(params).Elem(), onChange: onChange}
	var err error
	if g.specs, err = specsOf(g.value.Type(), "", nil); err != nil {
		return err
	}
	for _, spec := range g.specs {
		value := reflect.ValueOf(spec.Default)
		if given, ok := s.given.Get(spec.Name).(Setting); ok {
			var problem error
			value, problem = spec.convert(given.Value)
			err = errors.Join(err, given.blame(problem))
		}
		spec.field(g.value).Set(value)
	}
	if err != nil {
		return err
	}
	s.groups, s.specs = append(s.groups, g), union(s.specs, g.specs)
	return validate(g.value)
}

// Value is a parameter's present value, or nil if there is none of that name.
func (s *Set) Value(name string) any {
	for _, g := range s.groups {
		if spec, ok := Find(g.specs, name); ok {
			return spec.field(g.value).Interface()
		}
	}
	return nil
}

// Change makes all of the changes or none, and lists the parameters whose
// values are now different.
func (s *Set) Change(changes []msgs.Parameter) (changed []string, err error) {
	for _, c := range changes {
		if _, ok := Find(s.specs, c.Name); !ok {
			return nil, unknown(c.Name, Names(s.specs))
		}
	}
	// Every group is checked before any hears of the change.
	var touched []group
	var others []reflect.Value
	for _, g := range s.groups {
		draft, names, err := g.draft(changes)
		if err != nil {
			return nil, err
		}
		// A parameter that is set to the value it has still tells its node, which may read a file again.
		if slices.ContainsFunc(changes, func(c msgs.Parameter) bool { _, named := Find(g.specs, c.Name); return named }) {
			touched, others, changed = append(touched, g), append(others, draft), append(changed, names...)
		}
	}
	swapAll := func() {
		for i, g := range touched {
			old := clone(g.value)
			g.value.Set(others[i])
			others[i] = old
		}
	}
	swapAll()
	for i, g := range touched {
		if err := g.notify(); err != nil {
			swapAll()
			for _, accepted := range touched[:i] {
				err = errors.Join(err, accepted.notify())
			}
			return nil, err
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed), nil
}

func clone(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// draft returns a checked copy of the group with the changes made.
func (g group) draft(changes []msgs.Parameter) (draft reflect.Value, changed []string, err error) {
	draft = clone(g.value)
	for _, c := range changes {
		spec, ok := Find(g.specs, c.Name)
		if !ok {
			continue
		}
		value, err := spec.convert(Decode(c.Value))
		switch {
		case err != nil:
			return draft, nil, err
		case reflect.DeepEqual(value.Interface(), spec.field(draft).Interface()):
			continue
		case spec.ReadOnly:
			return draft, nil, fmt.Errorf("parameter %s is read-only: set it when the node starts", spec.Name)
		}
		spec.field(draft).Set(value)
		changed = append(changed, spec.Name)
	}
	return draft, changed, validate(draft)
}

func (g group) notify() error {
	if g.onChange == nil {
		return nil
	}
	return g.onChange()
}
