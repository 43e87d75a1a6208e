package vehicle

import (
	"harrier/algo/guard"
	"harrier/formats/mission"
	"harrier/nodes/aircraft"
)

// Params are the vehicle node's parameters.
type Params struct {
	aircraft.Params
	Guard guard.Params   `param:"guard"`
	Field mission.Source `param:"field"`

	Adapter            string  `param:"adapter" default:"advice" readonly:"true" doc:"The stack to command: advice (none), mavros_mission, mavros_offboard, mavros_guided, nav2, aerostack2, twist, twist_stamped, or a plugin."`
	UnattendedSpeedMps float64 `param:"unattended_speed_mps" default:"0" range:"0,50" unit:"m/s" doc:"Fastest speed given to a stack that flies its own path, and so keeps that speed if Harrier is killed. 0 means limits.nominal_speed_mps."`
	YawRateRadps       float64 `param:"yaw_rate_radps" default:"1.5" range:"0.01,10" unit:"rad/s" doc:"Fastest turn of the nose."`
	CmdVelFrame        string  `param:"cmd_vel.frame" default:"auto" choices:"auto,enu,ned,body" readonly:"true" doc:"Axes of cmd_vel. body is forward-left-up and level. auto is body for twist and enu for twist_stamped."`
	Nav2MaxSpeedMps    float64 `param:"nav2.max_speed_mps" default:"0" range:"0,50" unit:"m/s" readonly:"true" doc:"Top speed set in Nav2's controller. The nav2 adapter needs it."`
}

func (p *Params) unattendedMps() float64 {
	if p.UnattendedSpeedMps == 0 {
		return p.Limits.NominalSpeedMps
	}
	return max(p.UnattendedSpeedMps, p.Limits.MinSpeedMps)
}

// restingMps is the speed that a stack is left with.
func (p *Params) restingMps() float64 { return min(p.Limits.NominalSpeedMps, p.Limits.MaxSpeedMps) }
