package param

import (
	"reflect"

	"harrier/msgs"
)

// Encode gives a Go value as the parameter services carry it. What no
// parameter can hold, such as nil, is "not set".
func Encode(value any) (w msgs.ParameterValue) {
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.Bool:
		w.Type, w.BoolValue = msgs.ParameterBool, v.Bool()
	case v.CanInt():
		w.Type, w.IntegerValue = msgs.ParameterInteger, v.Int()
	case v.CanUint():
		w.Type, w.IntegerValue = msgs.ParameterInteger, int64(v.Uint())
	case v.CanFloat():
		w.Type, w.DoubleValue = msgs.ParameterDouble, v.Float()
	case v.Kind() == reflect.String:
		w.Type, w.StringValue = msgs.ParameterString, v.String()
	case v.Kind() == reflect.Slice:
		return encodeList(v)
	}
	return w
}

func encodeList(v reflect.Value) (w msgs.ParameterValue) {
	switch Encode(reflect.Zero(v.Type().Elem()).Interface()).Type {
	case msgs.ParameterBool:
		w.Type = msgs.ParameterBoolArray
	case msgs.ParameterInteger:
		w.Type = msgs.ParameterIntegerArray
	case msgs.ParameterDouble:
		w.Type = msgs.ParameterDoubleArray
	case msgs.ParameterString:
		w.Type = msgs.ParameterStringArray
	}
	for i := range v.Len() {
		switch e := Encode(v.Index(i).Interface()); w.Type {
		case msgs.ParameterBoolArray:
			w.BoolArrayValue = append(w.BoolArrayValue, e.BoolValue)
		case msgs.ParameterIntegerArray:
			w.IntegerArrayValue = append(w.IntegerArrayValue, e.IntegerValue)
		case msgs.ParameterDoubleArray:
			w.DoubleArrayValue = append(w.DoubleArrayValue, e.DoubleValue)
		case msgs.ParameterStringArray:
			w.StringArrayValue = append(w.StringArrayValue, e.StringValue)
		}
	}
	return w
}

// Decode is the reverse of Encode.
func Decode(w msgs.ParameterValue) any {
	return map[uint8]any{
		msgs.ParameterBool:         w.BoolValue,
		msgs.ParameterInteger:      w.IntegerValue,
		msgs.ParameterDouble:       w.DoubleValue,
		msgs.ParameterString:       w.StringValue,
		msgs.ParameterByteArray:    w.ByteArrayValue,
		msgs.ParameterBoolArray:    w.BoolArrayValue,
		msgs.ParameterIntegerArray: w.IntegerArrayValue,
		msgs.ParameterDoubleArray:  w.DoubleArrayValue,
		msgs.ParameterStringArray:  w.StringArrayValue,
	}[w.Type]
}

// Descriptor is what ros2 param describe shows.
func (s Spec) Descriptor() msgs.ParameterDescriptor {
	d := msgs.ParameterDescriptor{Name: s.Name, Type: Encode(s.Default).Type, Description: s.Doc, ReadOnly: s.ReadOnly}
	if s.Unit != "" {
		d.Description += " (" + s.Unit + ")"
	}
	switch {
	case s.Range != nil && d.Type == msgs.ParameterDouble:
		d.FloatingPointRange = []msgs.FloatingPointRange{{FromValue: s.Range[0], ToValue: s.Range[1]}}
	case s.Range != nil && d.Type == msgs.ParameterInteger:
		d.IntegerRange = []msgs.IntegerRange{{FromValue: int64(s.Range[0]), ToValue: int64(s.Range[1]), Step: 1}}
	case s.Range != nil || len(s.Choices) > 0:
		d.AdditionalConstraints = s.Allowed()
	}
	return d
}
