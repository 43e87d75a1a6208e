package sight

import "math"

// A picture older than this says little about the next.
const forgetS = 20

// followHaze reports whether the picture shows the ground.
func (e *Eye) followHaze(p Picture) bool {
	// Contrast that falls this far in one step has gone behind something.
	const vanished, garbage = 1, 0.5
	blank := p.Reading.Blank
	if p.Preview == nil || blank && (!e.seeing || p.Reading.Noise == 0 || p.Reading.Noise > garbage) {
		return !blank
	}
	kappa, heightM := e.Scene.Airlight/e.Scene.GroundReflectance, p.State.HeightM
	before, now := e.last, &e.sheets[0]
	if before == now {
		now = &e.sheets[1]
	}
	now.lay(p.Preview, p.State, e.Camera)
	if before == nil || !p.State.Time.After(before.state.Time) || p.State.Time.Sub(before.state.Time).Seconds() > forgetS*max(1, e.Camera.PeriodS) {
		if !blank {
			// A first picture with less contrast than this is as likely to be of plain ground.
			const mostFade = 2.5
			e.last = now
			e.haze.start(heightM, min(now.darkestShare, -math.Expm1(-mostFade-typicalGap)), kappa)
		}
		return !blank
	}
	shared, overlaps := compare(before, now, p.Reading.Noise)
	if blank && shared.rough > vanished {
		return false
	}
	e.last = now
	// Bold pictures that never match come from a camera that is not mounted as
	// assumed. Then, as after a wall of fog or a loss that the filter has missed, only
	// the picture itself can tell.
	const boldShare, mostUnmatched = 0.5, 3
	if bold := max(before.darkestShare, now.darkestShare) < boldShare; bold && shared.alike {
		e.unmatched = max(e.unmatched-1, 0)
	} else if bold {
		e.unmatched = min(e.unmatched+1, 2*mostUnmatched)
	}
	wall := shared.alike && math.Abs(shared.loss.Value) > vanished+3*shared.loss.Err
	if shared.alike && (wall || e.walled > 0) {
		const gone = 0.3
		if e.walled = min(e.walled+shared.loss.Value, darkness(now.darkestShare)); e.walled < gone {
			e.walled = 0
		}
	}
	if !blank && (wall || e.unmatched >= mostUnmatched || e.haze.unexplained > vanished/2.0) {
		share := now.darkestShare
		if wall && shared.loss.Value > 0 {
			// The haze is at least what was lost.
			share = max(share, -math.Expm1(-shared.loss.Value-typicalGap))
		}
		e.haze.start(heightM, share, kappa)
		return true
	}
	from, to := before.state.Position, p.State.Position
	e.haze.advance(p.State.Time.Sub(before.state.Time).Seconds(), math.Hypot(to.X-from.X, to.Y-from.Y), kappa, math.Abs(heightM/before.state.HeightM-1) > 0.015)
	if overlaps {
		e.haze.compared(shared, before.state.HeightM, heightM)
	}
	if !shared.alike {
		e.haze.coast()
	}
	e.haze.darkest(now.darkestShare, heightM)
	return true
}
