package guide

import (
	"fmt"
	"time"

	"harrier/algo/flight"
	"harrier/algo/guard"
	"harrier/algo/route"
	"harrier/msgs"
	"harrier/ros"
)

const (
	airborneM = 2
	// blindPeriods is how many pictures may be missed before the aircraft
	// stops rather than leave a longer gap.
	blindPeriods = 10
)

func (g *guide) stale(seen time.Time) bool {
	return guard.Stale(g.node.Now(), seen, g.params.Camera.PeriodS)
}

func (g *guide) ended() bool { return g.survey.Phase() >= route.Returning }

// step publishes one setpoint. With no odometry to trust, it is to stand still.
func (g *guide) step() {
	now := g.node.Now()
	state, trusted := g.craft.State()
	if g.survey.Phase() != route.Done && (g.flown > 0 || trusted && state.HeightM > airborneM) {
		g.tick(now)
	}
	g.stepAt = now

	var c route.Command
	if trusted {
		state.Time = time.Unix(0, 0).Add(g.flown)
		c = g.command(state)
		g.display.track(now, state.Position)
	}
	if g.ended() && g.reason == "" {
		g.conclude()
	}
	g.setpoint.Header = msgs.NewHeader(now, g.craft.Frame())
	g.setpoint.Twist = msgs.Twist{Linear: msgs.Vector3(c.Velocity), Angular: msgs.Vector3{Z: c.YawRateRadps}}
	g.setpoints.Publish(&g.setpoint)
	if g.phase() != g.status.Phase {
		g.publishStatus()
	}
}

// tick counts the time in the air since the last step.
func (g *guide) tick(now time.Time) {
	const longestStep = 2 * time.Second
	elapsed := now.Sub(g.stepAt)
	if elapsed <= 0 || elapsed > longestStep {
		elapsed = stepPeriod
	}
	g.flown += elapsed
	g.battery.Drain(elapsed.Seconds())
	if g.blind += elapsed; !g.stale(g.pictureAt) || g.paused || g.goalAt.IsZero() {
		g.blind = 0
	}
}

func (g *guide) hovering() bool {
	unready := g.goalAt.IsZero() || g.blind.Seconds() > (blindPeriods-guard.MissedPeriods)*g.params.Camera.PeriodS
	return g.paused || g.overruled || unready && !g.ended()
}

func (g *guide) command(state flight.State) route.Command {
	if g.hovering() {
		return g.survey.Hover(state, stepPeriod)
	}
	goal := g.goal
	if g.ended() {
		goal.SpeedMps = g.params.Limits.NominalSpeedMps
	}
	held := g.stale(g.goalAt) || g.stale(g.pictureAt)
	if held {
		goal = flight.Setting{SpeedMps: min(goal.SpeedMps, g.params.Limits.NominalSpeedMps), AltitudeM: state.HeightM}
	}
	c := g.survey.Step(state, goal, stepPeriod)
	if held || g.ended() {
		c.Velocity.Z = 0
	}
	return c
}

// review ends a survey that must not go on, and reports on it.
func (g *guide) review() {
	if !g.ended() && g.flown > 0 {
		limits := &g.params.Limits
		// The return is at the nominal speed, with time to turn round and to stop.
		homewardS := g.survey.HomewardM()/limits.NominalSpeedMps + 3*limits.MaxSpeedMps/limits.AccelerationMps2
		if reason := g.params.Endurance.Spent(g.flown.Seconds(), homewardS, &g.battery); reason != "" {
			g.end(reason)
		} else if g.blind.Seconds() > g.params.PatienceS {
			g.end("no pictures have come on topic camera_quality")
		}
	}
	g.publishStatus()
	g.display.show(g.node.Now(), g.craft.Frame(), g.survey.Map())
	if g.journal != nil {
		g.journal.keepUp()
	}
}

// end cuts the survey short, even a paused one.
func (g *guide) end(reason string) {
	if !g.ended() {
		g.survey.Return()
		g.reason, g.paused = reason, false
		g.conclude()
	}
}

// conclude keeps the best picture there is of ground that has no usable one,
// and reports what is left.
func (g *guide) conclude() {
	m := g.survey.Map()
	if g.reason == "" {
		g.reason = "the field is covered"
		if m.Covered() < 1-g.params.Route.GapTolerance {
			g.reason = "the gaps gave no usable picture, or lie outside the fence"
		}
	}
	for _, p := range g.survey.LastResort() {
		g.publishPhoto(p, true)
	}
	g.node.Log().Info("survey ended", "reason", g.reason, "left_m2", int(m.LeftM2()), "gaps", len(m.Pieces()))
	g.display.refresh(g.node.Now(), g.craft.Frame(), m)
	g.publishStatus()
	if g.journal != nil {
		g.journal.save()
	}
}

func (g *guide) phase() uint8 {
	switch {
	case g.paused:
		return msgs.SurveyStatusPaused
	case g.hovering():
		return msgs.SurveyStatusWaiting
	}
	return [...]uint8{
		route.Waiting: msgs.SurveyStatusWaiting, route.Transit: msgs.SurveyStatusTransit,
		route.Line: msgs.SurveyStatusLine, route.Turn: msgs.SurveyStatusTurn,
		route.Returning: msgs.SurveyStatusReturning, route.Done: msgs.SurveyStatusDone,
	}[g.survey.Phase()]
}

func (g *guide) publishStatus() {
	g.status = msgs.SurveyStatus{
		Header: msgs.NewHeader(g.node.Now(), g.craft.Frame()), Phase: g.phase(),
		AreaM2: g.areaM2, Covered: float32(g.survey.Map().Covered()), Reason: g.reason,
	}
	g.statuses.Publish(&g.status)
}

func (g *guide) diagnose() (ros.Level, string) {
	switch {
	case g.journal != nil && g.journal.err != nil:
		return ros.Warn, g.journal.err.Error()
	case g.ended():
		return ros.OK, fmt.Sprintf("ended with %.1f%% covered: %s", 100*g.status.Covered, g.reason)
	case g.paused:
		return ros.OK, "paused"
	case g.stale(g.goalAt):
		return ros.Warn, "waiting for a goal on topic goal: holding altitude"
	case g.stale(g.pictureAt):
		return ros.Warn, "waiting for pictures on topic camera_quality: holding altitude"
	}
	return ros.OK, "surveying"
}
