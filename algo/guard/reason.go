package guard

// Reason says why the guard acted. Reasons are listed from the least serious
// to the most, and where several apply the most serious is given.
type Reason uint8

// The reasons. From HeldGoal on, the aircraft holds its altitude at no more
// than the nominal speed.
const (
	None Reason = iota
	DeadBand
	Rate
	DescentStep
	ForwardOverlap
	SideOverlap
	Resolution
	Envelope
	Floor
	Fence
	DescentUnproven
	DescentUndone
	NoFloor
	NoHeight
	HeldGoal
	StaleGoal
	StaleSetpoint
	StaleValue
	StalePictures
	StaleOdometry
	NotANumber
	LowVisibility
)

var reasonText = [...]string{
	None:            "",
	DeadBand:        "change is within the dead band",
	Rate:            "rate of change limited",
	DescentStep:     "descending a step at a time",
	ForwardOverlap:  "keeping the forward overlap",
	SideOverlap:     "keeping the side overlap",
	Resolution:      "keeping the ground resolution",
	Envelope:        "at the edge of the envelope",
	Floor:           "at the floor above obstacles",
	Fence:           "braking for the fence",
	DescentUnproven: "no lower until the picture improves",
	DescentUndone:   "descent did not improve the picture: climbing back",
	NoFloor:         "no descent: guard.floor_m is not set",
	NoHeight:        "no descent: height above ground is not valid",
	HeldGoal:        "holding, as the planner is",
	StaleGoal:       "holding: goals are stale",
	StaleSetpoint:   "holding: setpoints are stale",
	StaleValue:      "holding: value estimates are stale",
	StalePictures:   "holding: pictures are stale",
	StaleOdometry:   "holding: odometry is stale or implausible",
	NotANumber:      "holding: the request is not a finite number",
	LowVisibility:   "survey stopped: visibility is below the minimum",
}

// String is empty for None.
func (r Reason) String() string { return reasonText[r] }

// Holding reports whether the guard has set the request aside and fallen back.
func (r Reason) Holding() bool { return r >= HeldGoal }
