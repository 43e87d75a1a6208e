package mission

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

func parseJSON(text []byte) (*drawing, error) {
	if err := checkJSON(text); err != nil {
		return nil, err
	}
	var kind struct{ FileType, Type string }
	if err := decode(text, &kind); err != nil {
		return nil, err
	}
	switch {
	case kind.FileType != "":
		return parsePlan(text)
	case kind.Type != "":
		return parseGeoJSON(text)
	}
	return nil, errors.New(`it is JSON, but has neither the "fileType" of a QGroundControl plan nor the "type" of GeoJSON`)
}

// checkJSON holds a file to the limits before anything is built from it.
func checkJSON(text []byte) error {
	tokens, depth := json.NewDecoder(bytes.NewReader(text)), 0
	for range MaxValues {
		token, err := tokens.Token()
		if err != nil {
			return nil // the end, or a fault that decode will name
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			if depth++; depth > MaxDepth {
				return errTooDeep
			}
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
	}
	return fmt.Errorf("it holds more than the limit of %d values", MaxValues)
}

// decode is json.Unmarshal with errors in the file's own terms.
func decode(text []byte, into any) error {
	err := json.Unmarshal(text, into)
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", line(bad.Offset), err)
	}
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %q cannot be a JSON %s", line(bad.Offset), cmp.Or(bad.Field, "the file"), bad.Value)
	}
	return err
}
