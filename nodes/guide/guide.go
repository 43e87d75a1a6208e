// Package guide is the node that flies the survey's lines at the planner's
// speed and altitude, and keeps the map of ground that has a usable picture.
package guide

import (
	"errors"
	"fmt"
	"time"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/algo/route"
	"harrier/formats/mission"
	"harrier/msgs"
	"harrier/nodes/aircraft"
	"harrier/ros"
)

// Params are the node's parameters.
type Params struct {
	aircraft.Params
	Field     mission.Source  `param:"field"`
	Route     route.Tuning    `param:"route"`
	Endurance route.Endurance `param:"endurance"`
	Keep      string          `param:"keep" default:"usable" choices:"usable,all" doc:"Which pictures count. With all, each line is flown once whatever their quality."`
	PatienceS float64         `param:"patience_s" default:"120" range:"1,3600" unit:"s" doc:"How long to wait in the air for pictures before returning."`
	Folder    string          `param:"folder" default:"" readonly:"true" doc:"Folder for this aircraft's list of pictures, its gaps, and the progress from which a restarted node carries on. With none, nothing is written."`
	ResumeS   float64         `param:"resume_s" default:"300" range:"0,1000000" unit:"s" readonly:"true" doc:"Age past which saved progress is taken to be that of an earlier flight."`
}

// RouteConfig is the part of the parameters that the route needs.
func (p *Params) RouteConfig() route.Config {
	return route.Config{Limits: p.Limits, Camera: p.Camera, Tuning: p.Route}
}

const (
	stepPeriod   = 100 * time.Millisecond
	reviewPeriod = time.Second
)

type guide struct {
	node   *ros.Node
	params Params
	craft  *aircraft.Aircraft
	field  *field.Field
	areaM2 float64

	goal              flight.Setting
	goalAt, pictureAt time.Time
	pictureStamp      msgs.Time
	battery           route.Battery
	// flown is the time since take-off. It is a sum of steps, so that a clock
	// that jumps neither ends a survey nor prolongs it.
	flown  time.Duration
	stepAt time.Time
	paused bool
	// overruled is set while the vehicle node has no control, so that lines
	// which a pilot keeps the aircraft from are not given up.
	overruled bool

	survey *route.Survey
	// blind is how long the aircraft has been without pictures.
	blind  time.Duration
	reason string // why the survey ended

	display *display
	journal *journal // nil with no folder

	setpoints *ros.Publisher[msgs.TwistStamped]
	photos    *ros.Publisher[msgs.Photo]
	statuses  *ros.Publisher[msgs.SurveyStatus]
	setpoint  msgs.TwistStamped
	photo     msgs.Photo
	status    msgs.SurveyStatus
}

// New builds the node.
func New(n *ros.Node) error {
	g := &guide{node: n}
	if err := n.Declare(&g.params, g.configure); err != nil {
		return err
	}
	if !g.params.Field.Given() {
		return errors.New("the guide needs a field: set field.file, or field.width_m and field.length_m")
	}
	var err error
	if g.field, err = g.params.Field.Load(); err != nil {
		return fmt.Errorf("field: %w", err)
	}
	g.areaM2, g.survey = g.field.AreaM2(), route.New(g.field, g.params.RouteConfig())
	g.display = newDisplay(n, g.survey.Map())
	g.setpoints = n.NewPublisher[msgs.TwistStamped]("setpoint", ros.Reliable)
	g.photos = n.NewPublisher[msgs.Photo]("photo", ros.Reliable)
	g.statuses = n.NewPublisher[msgs.SurveyStatus]("survey_status", ros.Latched)
	g.craft = aircraft.Follow(n, &g.params.Params)
	if g.params.Folder != "" {
		if g.journal, err = newJournal(g); err != nil {
			return err
		}
	}

	n.Subscribe("goal", ros.Reliable, g.onGoal)
	n.Subscribe("camera_quality", ros.Sensor, g.onQuality)
	n.Subscribe("on_survey", ros.Sensor, func(m *msgs.Bool) { g.overruled = !m.Data })
	n.Subscribe("battery", ros.Sensor, g.onBattery)
	g.serve()
	n.Every(stepPeriod, g.step)
	n.Every(reviewPeriod, g.review)
	n.Diagnose(g.diagnose)
	return nil
}

func (g *guide) configure() error {
	if g.survey != nil {
		g.survey.Configure(g.params.RouteConfig())
	}
	return nil
}
