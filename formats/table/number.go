package table

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	errNotNumber = errors.New("is not a number")
	errAmbiguous = errors.New("could have a decimal comma or a thousands comma: save the file with decimal points")

	// grouped matches, for each decimal mark, a number with its thousands set apart.
	grouped = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?$`),
		',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?$`),
	}
	// ledger matches a negative number as accounts write it: (1.5) or 1.5-.
	ledger  = regexp.MustCompile(`^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$`)
	missing = []string{"", "na", "n/a", "#n/a", "nan", "-nan", "null", "none"}
)

// parseNumber reads a number in a file with that decimal mark, or 0 for unknown.
func parseNumber(text string, decimal byte) (float64, error) {
	if decimal != ',' {
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			return x, nil
		}
	}
	if isMissing(text) {
		return math.NaN(), nil
	}
	if decimal == 0 {
		return parseEither(text)
	}
	// Compatibility forms are full-width digits and no-break spaces.
	text = strings.ReplaceAll(norm.NFKC.String(text), "−", "-")
	if strings.HasSuffix(text, ")") || strings.HasSuffix(text, "-") {
		text = ledger.ReplaceAllString(text, "-$1$2")
	}
	other := map[byte]string{'.': ",", ',': "."}[decimal]
	if grouped[decimal].MatchString(text) {
		text = strings.NewReplacer(other, "", " ", "", "'", "").Replace(text)
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || strings.Contains(text, other) {
		return 0, errNotNumber
	}
	return x, nil
}

// parseEither reads a number whose decimal mark is unknown, if it matters not.
func parseEither(text string) (float64, error) {
	asPoint, pointErr := parseNumber(text, '.')
	asComma, commaErr := parseNumber(text, ',')
	switch {
	case pointErr != nil:
		return asComma, commaErr
	case commaErr == nil && asPoint != asComma:
		return 0, errAmbiguous
	}
	return asPoint, nil
}

func isMissing(text string) bool {
	return slices.Contains(missing, strings.ToLower(strings.TrimSpace(text)))
}

func isNumber(text string) bool {
	_, err := parseNumber(strings.TrimSpace(text), 0)
	return !errors.Is(err, errNotNumber) && !isMissing(text)
}

func isText(text string) bool { return !isMissing(text) && !isNumber(text) }

// spoilt matches a spreadsheet's error, and a fraction after a word.
var spoilt = regexp.MustCompile(`^#[A-Z/0]+[!?]$|^\pL+ [-+]?\d+[.,]\d+$`)

// isMeantAsNumber is true of "12", and of "12 m/s", "about 0.8" and "#DIV/0!",
// which are faults and no labels.
func isMeantAsNumber(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return spoilt.MatchString(text) || isNumber(first) && !strings.EqualFold(first, "inf") // also short for inflation
}
