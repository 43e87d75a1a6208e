package route

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// settleS is the time in which a small error of position is taken out.
	settleS = 1.5
	// planShare of the acceleration is planned for; the rest corrects errors.
	planShare = 0.95
	// swerveShare of it is counted on for following the frontier.
	swerveShare = 0.8
)

// motion is a point that changes its velocity at a bounded rate. The laws in
// this file steer it, in the map's frame.
type motion struct {
	position, velocity r2.Vec
	speedMps           float64 // the most allowed
	accelerationMps2   float64
}

// turnM is the radius of the tightest turn at full speed.
func (m motion) turnM() float64 { return m.speedMps * m.speedMps / m.accelerationMps2 }

// brakingMps is the speed from which a distance is enough to slow to endMps.
func (m motion) brakingMps(distanceM, endMps float64) float64 {
	return math.Sqrt(endMps*endMps + 2*planShare*m.accelerationMps2*max(0, distanceM))
}

// towards is the velocity for flying straight to a point, to pass it at endMps.
func (m motion) towards(target r2.Vec, endMps float64) r2.Vec {
	way := r2.Sub(target, m.position)
	far := length(way)
	if far == 0 {
		return r2.Vec{}
	}
	return r2.Scale(min(m.speedMps, m.brakingMps(far, endMps), endMps+far/settleS)/far, way)
}

// restingAcceleration is the least acceleration that covers a distance in a
// time and ends at rest: full one way and then full the other. Its sign is
// that of the first part.
func restingAcceleration(distanceM, speedMps, timeS float64) float64 {
	lack := 2*distanceM - speedMps*timeS
	return (lack + math.Copysign(math.Hypot(lack, speedMps*timeS), lack)) / (timeS * timeS)
}

// join is the acceleration with which to reach a line's entry soonest, moving
// along x in the direction ahead (1 or -1), and the time that will take. The
// sideways motion may end slackS after the entry is passed.
func (m motion) join(entry r2.Vec, ahead, slackS float64) (acceleration r2.Vec, timeS float64) {
	way := r2.Sub(entry, m.position)
	limit := planShare * m.accelerationMps2
	// The times that can be met are not one interval, so try them in order.
	for timeS = 0.3; timeS < 600; timeS *= 1.03 {
		acceleration.X = 2 * (way.X - m.velocity.X*timeS) / (timeS * timeS)
		if (m.velocity.X+acceleration.X*timeS)*ahead < 0 {
			acceleration.X = restingAcceleration(way.X, m.velocity.X, timeS)
		}
		if math.Abs(acceleration.X) > limit {
			continue
		}
		acceleration.Y = restingAcceleration(way.Y, m.velocity.Y, timeS+slackS)
		if r2.Norm2(acceleration) <= limit*limit {
			break
		}
	}
	return acceleration, timeS
}

// sidewaysMps is the greatest sideways speed from which the aircraft can
// still be roomM further over, or less, after timeS.
func (m motion) sidewaysMps(roomM, timeS float64) float64 {
	timeS = max(timeS, settleS)
	turning := timeS - settleS
	return (roomM + swerveShare*m.accelerationMps2*turning*turning/2) / timeS
}

// joinM is the distance from a line's entry at which joining it begins.
func (m motion) joinM() float64 { return 1.3*m.turnM() + m.speedMps*settleS }

// joinS estimates the time to a line's entry, from any distance.
func (m motion) joinS(entry r2.Vec, ahead float64) float64 {
	way := r2.Sub(entry, m.position)
	cruiseS := 0.0
	if far := length(way); far > m.joinM() {
		cruise := r2.Scale(m.speedMps/far, way)
		cruiseS = (far-m.joinM())/m.speedMps + r2.Norm2(r2.Sub(cruise, m.velocity))/(2*m.accelerationMps2*m.speedMps)
		m.position, m.velocity = r2.Sub(entry, r2.Scale(m.joinM()/far, way)), cruise
	}
	_, timeS := m.join(entry, ahead, 0)
	return cruiseS + timeS
}
