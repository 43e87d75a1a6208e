// Package helicopter is the aircraft of both simulators: an airframe that
// turns controls and wind into forces, its autopilot, and a rigid-body
// integrator for use where Gazebo's physics is not.
//
// The world frame is east-north-up. The body frame is forward-left-up, with
// its origin at the centre of mass.
package helicopter

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/number"
)

// MIT's X-Cell 60 SE. docs/gazebo.md says where the constants come from.
const (
	MassKg           = 8.2
	RollInertiaKgM2  = 0.18
	PitchInertiaKgM2 = 0.34
	YawInertiaKgM2   = 0.28

	RotorRadiusM    = 0.775
	RotorHeightM    = 0.235 // of the hub, above the centre of mass
	RotorSpeedRadps = 167.0
	TailRadiusM     = 0.13
	TailArmM        = 0.91 // of the tail rotor, behind the centre of mass
	TailHeightM     = 0.08
	TailGearRatio   = 4.66

	frontAreaM2, sideAreaM2, topAreaM2 = 0.1, 0.22, 0.15 // the fuselage's drag areas

	hubStiffnessNm    = 54.0 // to a radian of flapping
	bladeChordM       = 0.058
	bladeDrag         = 0.024
	thrustCoefficient = 0.0055 // at the stall
)

// Standard gravity and sea-level air.
const (
	GravityMps2    = 9.80665
	airDensityKgM3 = 1.225
)

const (
	discAreaM2  = math.Pi * RotorRadiusM * RotorRadiusM
	tipSpeedMps = RotorSpeedRadps * RotorRadiusM
	solidity    = 2 * bladeChordM / (math.Pi * RotorRadiusM)
	maxThrustN  = thrustCoefficient * airDensityKgM3 * discAreaM2 * tipSpeedMps * tipSpeedMps

	// The travel of the controls is Harrier's choice.
	maxFlapRad     = 0.3
	maxTailThrustN = 20.0
)

// Controls are what the servos set. The rotor turns at a governed speed, and
// its thrust and flapping are taken to settle at once.
type Controls struct {
	ThrustN float64
	// FlapForwardRad and FlapLeftRad lean the thrust away from the mast.
	FlapForwardRad, FlapLeftRad float64
	// TailThrustN pushes the tail to the right, and so turns the nose to the left.
	TailThrustN float64
}

// Loads returns the force, without gravity, and the torque about the centre
// of mass, both in the world frame.
func Loads(s *State, c Controls, wind r3.Vec) (forceN, torqueNm r3.Vec) {
	body := s.axes()
	force, torque := bodyLoads(body.fromWorld(r3.Sub(s.Velocity, wind)), c)
	return body.toWorld(force), body.toWorld(torque)
}

// bodyLoads is Loads in the body frame, given the velocity through the air.
func bodyLoads(air r3.Vec, c Controls) (force, torque r3.Vec) {
	thrust := number.Clamp(c.ThrustN, 0, maxThrustN)
	forward := number.Clamp(c.FlapForwardRad, -maxFlapRad, maxFlapRad)
	left := number.Clamp(c.FlapLeftRad, -maxFlapRad, maxFlapRad)
	tail := number.Clamp(c.TailThrustN, -maxTailThrustN, maxTailThrustN)

	force = r3.Add(fuselageDrag(air), r3.Vec{X: thrust * forward, Y: thrust*left - tail, Z: thrust})
	stiffness := hubStiffnessNm + thrust*RotorHeightM
	torque = r3.Vec{
		X: tail*TailHeightM - stiffness*left,
		Y: stiffness * forward,
		// Seen from above the rotor turns clockwise, and the fuselage against it.
		Z: tail*TailArmM + rotorTorque(thrust, air),
	}
	return force, torque
}

func fuselageDrag(air r3.Vec) r3.Vec {
	pressure := -0.5 * airDensityKgM3 * math.Sqrt(r3.Norm2(air))
	return r3.Vec{X: pressure * frontAreaM2 * air.X, Y: pressure * sideAreaM2 * air.Y, Z: pressure * topAreaM2 * air.Z}
}

// rotorTorque is the main rotor's power over its speed: the work of driving
// air through the disc, by momentum theory, and the blades' profile drag.
func rotorTorque(thrustN float64, air r3.Vec) float64 {
	edgewise2 := air.X*air.X + air.Y*air.Y
	hover2 := thrustN / (2 * airDensityKgM3 * discAreaM2)
	// Glauert's inflow for a disc that meets the air edge on.
	induced := math.Sqrt(math.Sqrt(edgewise2*edgewise2/4+hover2*hover2) - edgewise2/2)
	advance2 := edgewise2 / (tipSpeedMps * tipSpeedMps)
	const profileW = solidity * bladeDrag / 8 * airDensityKgM3 * discAreaM2 * tipSpeedMps * tipSpeedMps * tipSpeedMps
	return (thrustN*(induced+air.Z) + profileW*(1+7.0/3*advance2)) / RotorSpeedRadps
}
