package route

import (
	"math"
	"time"

	"github.com/paulmach/orb"

	"harrier/algo/flight"
)

// Conditions gives, for a rehearsal, the goal in a state and whether a
// picture taken in it is usable. It is called once for each picture.
type Conditions func(flight.State) (goal flight.Setting, usable bool)

// Rehearsal is the outcome of a survey flown by an ideal aircraft.
type Rehearsal struct {
	// Time is how long it took, without the flight home.
	Time     time.Duration
	Finished bool
	// Track has a point for each picture, and Lines the parts of it on a line.
	Track orb.LineString
	Lines orb.MultiLineString
}

// Rehearse flies the survey, for no longer than a limit, with an aircraft
// that follows each command after the lag that the survey expects.
func (s *Survey) Rehearse(start flight.Vec, conditions Conditions, limit time.Duration) Rehearsal {
	const period = 100 * time.Millisecond
	var r Rehearsal
	state := flight.State{Position: start, HeightM: start.Z, HeightValid: true}
	follow := 1 - math.Exp(-period.Seconds()/s.config.Tuning.ResponseS)
	var goal flight.Setting
	for pictureS := 0.0; r.Time < limit && !r.Finished; r.Time += period {
		state.Time = time.Unix(1, 0).Add(r.Time)
		here := orb.Point{state.Position.X, state.Position.Y}
		for ; pictureS <= r.Time.Seconds(); pictureS += s.config.Camera.PeriodS {
			p := Picture{Time: state.Time, Position: here, AltitudeM: state.HeightM, HeightM: state.HeightM, Yaw: state.Yaw}
			goal, p.Usable = conditions(state)
			s.Count(p)
			r.Track = append(r.Track, here)
			if s.phase == Line {
				r.Lines[len(r.Lines)-1] = append(r.Lines[len(r.Lines)-1], here)
			}
		}
		before := s.phase
		c := s.Step(state, goal, period)
		if s.phase == Line && before != Line {
			r.Lines = append(r.Lines, orb.LineString{here})
		} else if s.phase != Line && before == Line {
			r.Lines[len(r.Lines)-1] = append(r.Lines[len(r.Lines)-1], here)
		}
		r.Finished = s.phase >= Returning
		lag := func(position, velocity *float64, wanted float64) {
			*velocity += follow * (wanted - *velocity)
			*position += *velocity * period.Seconds()
		}
		lag(&state.Position.X, &state.Velocity.X, c.Velocity.X)
		lag(&state.Position.Y, &state.Velocity.Y, c.Velocity.Y)
		lag(&state.Position.Z, &state.Velocity.Z, c.Velocity.Z)
		state.HeightM = state.Position.Z
		state.Yaw += c.YawRateRadps * period.Seconds()
	}
	return r
}
