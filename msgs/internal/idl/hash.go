package idl

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const nestedID, boundedStringID = 1, 21

// hash is the RIHS01 hash of REP 2016: SHA-256 of the type's description as
// JSON, spaced as Python writes it.
func (all definitions) hash(m *message) string {
	var referenced []string
	for _, name := range all.uses(m) {
		referenced = append(referenced, describe(all[name]))
	}
	text := fmt.Sprintf(`{"type_description": %s, "referenced_type_descriptions": [%s]}`, describe(m), strings.Join(referenced, ", "))
	return fmt.Sprintf("RIHS01_%x", sha256.Sum256([]byte(text)))
}

func describe(m *message) string {
	fields := m.fields
	if len(fields) == 0 {
		fields = []field{{name: "structure_needs_at_least_one_member", element: "uint8"}}
	}
	var described []string
	for _, f := range fields {
		id, nested := primitives[f.element].id, ""
		if f.nested() {
			id, nested = nestedID, f.element
		} else if f.stringBound > 0 {
			id = boundedStringID
		}
		described = append(described, fmt.Sprintf(
			`{"name": %q, "type": {"type_id": %d, "capacity": %d, "string_capacity": %d, "nested_type_name": %q}}`,
			f.name, id+int(f.shape), f.capacity, f.stringBound, nested))
	}
	return fmt.Sprintf(`{"type_name": %q, "fields": [%s]}`, m.name, strings.Join(described, ", "))
}
