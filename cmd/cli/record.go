package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"harrier/ros/lockstep"
	"harrier/survey"
	"harrier/survey/logbook"
	"harrier/survey/replay"
	"harrier/worlds/rig"
)

// besideReport is what --record means with no path.
const besideReport = "OUT/bag_TIME"

// takeRecordPath lets --record have its path after a space, which a flag whose
// value is optional does not otherwise take.
func (f *surveyFlags) takeRecordPath(cmd *cobra.Command, args []string) error {
	if f.record == besideReport && len(args) == 1 {
		f.record = args[0]
		return nil
	}
	if len(args) > 0 {
		return fmt.Errorf("%s takes flags alone: for a scenario, write --scenario %s", cmd.CommandPath(), args[0])
	}
	return nil
}

// fly flies the chosen policy, and records the flight if that was asked for.
func (f *surveyFlags) fly(ctx context.Context, s *survey.Survey, watch survey.Watch, log io.Writer) (*logbook.Flight, error) {
	switch {
	case f.record == "":
		return s.Fly(ctx, f.policy, watch)
	case strings.EqualFold(f.policy, survey.Fixed) || strings.EqualFold(f.policy, survey.FixedRefly):
		return nil, fmt.Errorf("policy %s is the best of several flights, so it cannot be recorded: use -p method:=fixed", f.policy)
	case f.record == besideReport:
		f.record = filepath.Join(f.out, time.Now().Format("bag_2006_01_02-15_04_05"))
	}
	var recorder *replay.Recorder
	watch.Begin = func(graph *lockstep.Graph, _ *rig.Rig) (err error) {
		if recorder, err = replay.NewRecorder(f.record); err == nil {
			fmt.Fprintln(log, "Recording to", f.record)
			graph.Tap(recorder.See)
		}
		return err
	}
	flight, err := s.Fly(ctx, f.policy, watch)
	if recorder != nil {
		err = errors.Join(err, recorder.Close())
	}
	return flight, err
}
