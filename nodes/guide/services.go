package guide

import (
	"errors"

	"harrier/algo/route"
	"harrier/msgs"
)

func (g *guide) serve() {
	trigger := func(name, done string, act func() error) {
		g.node.Serve(name, func(_ *msgs.TriggerRequest, resp *msgs.TriggerResponse) {
			resp.Success, resp.Message = true, done
			if err := act(); err != nil {
				resp.Success, resp.Message = false, err.Error()
			}
			g.publishStatus()
			if g.journal != nil {
				g.journal.save()
			}
		})
	}
	trigger("~/pause", "hovering until resume is called", g.pause)
	trigger("~/resume", "flying on", g.resume)
	trigger("~/reset", "starting again with nothing covered", g.reset)
}

func (g *guide) pause() error {
	if g.survey.Phase() == route.Done {
		return errors.New("the survey has ended: " + g.reason)
	}
	g.paused = true
	return nil
}

func (g *guide) resume() error {
	if g.ended() && !g.paused {
		return errors.New("the survey has ended, and only reset starts another: " + g.reason)
	}
	g.paused = false
	return nil
}

// reset forgets the coverage. In the air, the flight time and the place to
// return to stand.
func (g *guide) reset() error {
	old := g.survey
	g.survey, g.reason, g.blind = route.New(g.field, g.params.RouteConfig()), "", 0
	if state, ok := g.craft.State(); ok && state.HeightM < airborneM {
		g.flown, g.battery = 0, route.Battery{}
	} else {
		g.survey.ShareHome(old)
	}
	g.display.forget()
	if g.journal != nil {
		g.journal.begin()
	}
	return nil
}
