package param

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Limits on one value.
const (
	maxTextBytes = 1 << 20
	maxElements  = 1 << 16
)

// Allowed says in words which values the parameter takes.
func (s Spec) Allowed() string {
	t, text := s.typ, ""
	if t.Kind() == reflect.Slice {
		t, text = t.Elem(), "a list, each "
	}
	switch zero := reflect.Zero(t); {
	case len(s.Choices) > 0:
		return text + "one of " + strings.Join(s.Choices, ", ")
	case t.Kind() == reflect.Bool:
		return text + "true or false"
	case t.Kind() == reflect.String:
		return text + "text"
	case zero.CanFloat():
		text += "a number"
	default:
		text += "a whole number"
	}
	if s.Range != nil {
		text += " from " + formatNumber(s.Range[0]) + " to " + formatNumber(s.Range[1])
	}
	return strings.TrimSpace(text + " " + s.Unit)
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// convert checks a value and gives it the parameter's type. It goes by what the
// value reads as, so 5, 5.0 and "5" are the same.
func (s Spec) convert(value any) (reflect.Value, error) {
	from, to := reflect.ValueOf(value), reflect.New(s.typ).Elem()
	ok := false
	switch {
	case !from.IsValid():
		return to, fmt.Errorf("parameter %s has no value: it takes %s", s.Name, s.Allowed())
	case from.Kind() == reflect.String && from.Len() > maxTextBytes:
		return to, fmt.Errorf("parameter %s is longer than the limit of %d bytes", s.Name, maxTextBytes)
	case from.Kind() == reflect.Slice && from.Len() > maxElements:
		return to, fmt.Errorf("parameter %s has more than the limit of %d elements", s.Name, maxElements)
	case to.Kind() != reflect.Slice:
		ok = s.setScalar(to, value)
	case from.Kind() == reflect.Slice:
		to, ok = reflect.MakeSlice(s.typ, from.Len(), from.Len()), true
		for i := 0; ok && i < from.Len(); i++ {
			ok = s.setScalar(to.Index(i), from.Index(i).Interface())
		}
	}
	if !ok {
		return to, fmt.Errorf("parameter %s cannot be %.80q: it takes %s", s.Name, fmt.Sprint(value), s.Allowed())
	}
	return to, nil
}

// truths are YAML 1.1's, which rcl reads.
var truths = map[string]bool{"true": true, "yes": true, "on": true, "y": true, "false": false, "no": false, "off": false, "n": false}

func (s Spec) setScalar(to reflect.Value, value any) bool {
	if kind := reflect.ValueOf(value).Kind(); kind == reflect.Invalid || kind == reflect.Slice || kind == reflect.Map {
		return false
	}
	text := fmt.Sprint(value)
	word := strings.TrimSpace(text)
	switch to.Kind() {
	case reflect.Bool:
		truth, ok := truths[strings.ToLower(word)]
		to.SetBool(truth)
		return ok
	case reflect.String:
		i := slices.IndexFunc(s.Choices, func(c string) bool { return strings.EqualFold(c, word) })
		if i >= 0 {
			text = s.Choices[i]
		}
		to.SetString(text)
		return i >= 0 || len(s.Choices) == 0
	}
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) || s.Range != nil && (x < s.Range[0] || x > s.Range[1]) {
		return false
	}
	return setNumber(to, x, word)
}

func setNumber(to reflect.Value, x float64, word string) bool {
	if to.CanFloat() {
		to.SetFloat(x)
		return !to.OverflowFloat(x)
	}
	// A float64 cannot hold every seed, so digits are read as they stand.
	whole, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		whole, err = strconv.ParseInt(formatNumber(x), 10, 64)
	}
	switch {
	case err == nil && to.CanInt() && !to.OverflowInt(whole):
		to.SetInt(whole)
	case err == nil && to.CanUint() && whole >= 0 && !to.OverflowUint(uint64(whole)):
		to.SetUint(uint64(whole))
	default:
		return false
	}
	return true
}
