package survey

import (
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"harrier/survey"
)

// WriteTable writes a row of Markdown for each scenario and arm, over its seeds.
func WriteTable(w io.Writer, runs []Run) error {
	type flight struct {
		scenario string
		seed     uint64
	}
	oracleS := map[flight]float64{}
	var rows [][]Run
	for _, run := range runs {
		if run.Arm == survey.Oracle {
			oracleS[flight{run.Scenario, run.Seed}] = run.FlightTimeS
		}
		i := slices.IndexFunc(rows, func(row []Run) bool { return row[0].Scenario == run.Scenario && row[0].Arm == run.Arm })
		if i < 0 {
			i, rows = len(rows), append(rows, nil)
		}
		rows[i] = append(rows[i], run)
	}
	text := "| scenario | policy | mean time, s | × oracle, mean | worst | least identified | violations | passed |\n" +
		"| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |\n"
	for _, row := range rows {
		var times, ratios []float64
		least, violations, passed := math.Inf(1), 0, 0
		for _, run := range row {
			times, least, violations = append(times, run.FlightTimeS), min(least, run.Identified), violations+run.LimitViolations
			if s, ok := oracleS[flight{run.Scenario, run.Seed}]; ok {
				ratios = append(ratios, run.FlightTimeS/s)
			}
			if run.Passed {
				passed++
			}
		}
		against := "| "
		if len(ratios) > 0 {
			against = fmt.Sprintf("%.3f | %.3f", stat.Mean(ratios, nil), slices.Max(ratios))
		}
		text += fmt.Sprintf("| %s | %s | %.0f | %s | %.1f%% | %d | %d of %d |\n",
			row[0].Scenario, row[0].Arm, stat.Mean(times, nil), against, 100*least, violations, passed, len(row))
	}
	_, err := io.WriteString(w, text)
	return err
}
