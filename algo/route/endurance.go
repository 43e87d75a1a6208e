package route

import "harrier/algo/number"

// Endurance is how long the aircraft may stay in the air.
type Endurance struct {
	FlightTimeS    float64 `param:"flight_time_s" default:"14400" range:"10,1000000" unit:"s" doc:"Longest flight, from take-off until back at the start."`
	ReserveS       float64 `param:"reserve_s" default:"30" range:"0,3600" unit:"s" doc:"Flying time to have in hand when back at the start."`
	BatteryReserve float64 `param:"battery_reserve" default:"0.2" range:"0,0.9" doc:"Share of the battery to have left when back at the start."`
}

// Spent says which limit calls for turning home now, or is "".
func (e Endurance) Spent(flownS, homewardS float64, b *Battery) string {
	needS := homewardS + e.ReserveS
	switch {
	case flownS+needS >= e.FlightTimeS:
		return "the flight-time limit leaves only enough to return"
	case b.known() && b.share-b.drainPerS*needS <= e.BatteryReserve:
		return "the battery has only enough left to return"
	}
	return ""
}

// Battery follows the charge and how fast it falls. Its zero value knows
// nothing, and never ends a survey.
type Battery struct {
	recent [5]float64
	count  int
	// share is the median of the recent readings, which one bad one does not move.
	share     float64
	drainPerS float64
	// The drain is measured from the older of two marks, a minute or two back.
	older, newer charge
}

type charge struct{ atS, share float64 }

func (b *Battery) known() bool { return b.count >= len(b.recent) }

// Read takes the share of a full charge that is left after flying for a time.
func (b *Battery) Read(flownS, share float64) {
	const markS, leastS = 60, 10
	b.recent[b.count%len(b.recent)] = share
	if b.count++; !b.known() {
		return
	}
	sorted := b.recent
	b.share = number.Median(sorted[:])
	now := charge{flownS, b.share}
	switch {
	case b.count == len(b.recent) || flownS == 0:
		b.older, b.newer = now, now
	case flownS-b.newer.atS >= markS:
		b.older, b.newer = b.newer, now
	}
	if spanS := flownS - b.older.atS; spanS >= leastS {
		b.drainPerS = max(0, b.older.share-b.share) / spanS
	}
}

// Drain carries the charge on at its last rate, for the time between readings,
// so that a battery that falls silent still ends the survey.
func (b *Battery) Drain(forS float64) { b.share -= b.drainPerS * forS }
