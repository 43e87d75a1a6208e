package fuzzy

import (
	"fmt"
	"strings"
)

// String writes b as a rule file, without the comments that it was read with.
// Parse gives back exactly the same numbers.
func (b *Base) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "VERSION %d\n", Version)
	for _, v := range b.Inputs {
		fmt.Fprintf(&text, "\nINPUT %s RANGE %g %g", v.Name, v.Min, v.Max)
		writeTerms(&text, v)
	}
	for _, v := range b.Outputs {
		fmt.Fprintf(&text, "\nOUTPUT %s RANGE %g %g DEFAULT %g", v.Name, v.Min, v.Max, v.Default)
		if v.Method != Average {
			text.WriteString(" METHOD " + methodNames[v.Method])
		}
		writeTerms(&text, v)
	}
	text.WriteString("\n")
	for _, r := range b.Rules {
		text.WriteString(b.ruleText(r) + "\n")
	}
	return text.String()
}

func writeTerms(text *strings.Builder, v Variable) {
	text.WriteString(fixedMark(v.Fixed) + "\n")
	for _, t := range v.Terms {
		fmt.Fprintf(text, "  TERM %s %s", t.Name, shapeNames[t.Shape])
		for _, p := range t.Points[:t.Shape.Points()] {
			fmt.Fprintf(text, " %g", p)
		}
		text.WriteString("\n")
	}
}

func (b *Base) ruleText(r Rule) string {
	text := "IF " + clausesText(r.If, b.Inputs) + " THEN " + clausesText(r.Then, b.Outputs)
	if r.Weight != 1 {
		text += fmt.Sprintf(" WITH %g", r.Weight)
	}
	return text + fixedMark(r.Fixed)
}

func clausesText(clauses []Clause, variables []Variable) string {
	parts := make([]string, len(clauses))
	for i, c := range clauses {
		v, verb := variables[c.Variable], " IS "
		if c.Not {
			verb = " IS NOT "
		}
		parts[i] = v.Name + verb + v.Terms[c.Term].Name
	}
	return strings.Join(parts, " AND ")
}

func fixedMark(fixed bool) string {
	if fixed {
		return " FIXED"
	}
	return ""
}
