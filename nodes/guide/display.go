package guide

import (
	"math"
	"slices"
	"time"

	"harrier/algo/coverage"
	"harrier/algo/flight"
	"harrier/msgs"
	"harrier/ros"
)

const (
	gridCells = 256
	// The cells of the grid, which RViz draws grey-green, white and black.
	outside, covered, lacking = -1, 0, 100

	maxPoses = 1000
	// reviewsPerShow spaces the large messages out.
	reviewsPerShow = 5
)

// display publishes the coverage and the track as types that RViz shows.
type display struct {
	grids *ros.Publisher[msgs.OccupancyGrid]
	paths *ros.Publisher[msgs.Path]

	layout  coverage.Grid
	blank   []int8 // the field with everything covered
	grid    msgs.OccupancyGrid
	path    msgs.Path
	strideM float64
	reviews int
}

// newDisplay takes a map with nothing covered.
func newDisplay(n *ros.Node, m *coverage.Map) *display {
	d := &display{
		grids:  n.NewPublisher[msgs.OccupancyGrid]("coverage", ros.Latched),
		paths:  n.NewPublisher[msgs.Path]("path", ros.Latched),
		layout: m.Grid(gridCells),
		path:   msgs.Path{Poses: make([]msgs.PoseStamped, 0, maxPoses)},
	}
	d.blank = slices.Repeat([]int8{outside}, d.layout.Width*d.layout.Height)
	m.Paint(d.layout, d.blank, covered)
	sin, cos := math.Sincos(m.Angle / 2)
	d.grid.Info = msgs.MapMetaData{
		Resolution: float32(d.layout.CellM), Width: uint32(d.layout.Width), Height: uint32(d.layout.Height),
		Origin: msgs.Pose{Position: msgs.Point{X: d.layout.Corner[0], Y: d.layout.Corner[1]}, Orientation: msgs.Quaternion{Z: sin, W: cos}},
	}
	d.forget()
	return d
}

func (d *display) forget() { d.path.Poses, d.strideM = d.path.Poses[:0], d.layout.CellM }

// track adds a position to the path, which grows coarser rather than longer.
func (d *display) track(now time.Time, at flight.Vec) {
	poses := d.path.Poses
	if len(poses) > 0 {
		if last := poses[len(poses)-1].Pose.Position; math.Hypot(at.X-last.X, at.Y-last.Y) < d.strideM {
			return
		}
	}
	if len(poses) == maxPoses {
		for i := range maxPoses / 2 {
			poses[i] = poses[2*i]
		}
		poses, d.strideM = poses[:maxPoses/2], 2*d.strideM
	}
	d.path.Poses = append(poses, msgs.PoseStamped{
		Header: msgs.NewHeader(now, d.path.Header.FrameID),
		Pose:   msgs.Pose{Position: msgs.Point(at), Orientation: msgs.Quaternion{W: 1}},
	})
}

func (d *display) show(now time.Time, frame string, m *coverage.Map) {
	if d.reviews%reviewsPerShow == 0 {
		d.refresh(now, frame, m)
	}
	d.reviews++
}

func (d *display) refresh(now time.Time, frame string, m *coverage.Map) {
	d.grid.Header, d.path.Header = msgs.NewHeader(now, frame), msgs.NewHeader(now, frame)
	d.grid.Data = append(d.grid.Data[:0], d.blank...)
	m.Paint(d.layout, d.grid.Data, lacking)
	d.grids.Publish(&d.grid)
	d.paths.Publish(&d.path)
}
