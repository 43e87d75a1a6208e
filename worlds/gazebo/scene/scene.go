// Package scene lays out a Gazebo world round a field: parcels of textured
// ground, markers, trees, barns and the helicopter on its pad. Everything is
// generated, so a world needs no download.
package scene

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"harrier/algo/field"
	"harrier/algo/flight"
	"harrier/worlds/ground"
	"harrier/worlds/judge"
)

const (
	// The parcels, and the slope, run this far anticlockwise from east, so that no survey line follows them.
	bearingRad = 0.35
	// The slope begins this far beyond the pad.
	footM = 100
	// The ground reaches this far past the fence, which is past the edge of any picture.
	borderM = 200
	roadM   = 6
	padM    = 6
	// Things that lie on one another are this far apart, for the depth buffer to tell.
	layerM = 0.01
	// Small things are batched by squares of this side, so that few are drawn for each picture.
	tileM = 250

	treeHeightM, treeRadiusM = 9, 3.5
	barnHeightM, barnSideM   = 6, 10
)

// Scene is a world, ready to write.
type Scene struct {
	Landscape
	// Home is the middle of the landing pad, which is level with the origin.
	Home r3.Vec
	// Photographs, if set, gives the parcels their texture.
	Photographs ground.Ground

	camera  flight.Camera
	markers []judge.Marker
	bound   orb.Bound
	batches []*batch
	byKey   map[batchKey]*batch
	barns   []r3.Vec
}

// A batch is one visual of the world.
type batch struct {
	batchKey
	mesh
}

type batchKey struct {
	material
	tile [2]int
}

// New lays out a landscape. The ground's texels are texelM across.
func New(l Landscape, f *field.Field, camera flight.Camera, markers []judge.Marker, texelM float64, seed uint64) *Scene {
	start := f.Start()
	s := &Scene{
		Landscape: l, Home: r3.Vec{X: start.X(), Y: start.Y()},
		camera: camera, markers: markers, bound: f.Area.Bound().Pad(field.MarginM + borderM), byKey: map[batchKey]*batch{},
	}
	rng := rand.New(rand.NewPCG(seed, 5))
	repeatsPerM := 1 / (texelM * ground.SwatchSide)
	s.layParcels(repeatsPerM, rng)
	s.everywhere(concrete).face(square(above(s.Home, layerM/2), padM)...)
	for _, m := range markers {
		s.layMarker(m)
	}
	for _, at := range s.clearings(l.barnsPerHectare, barnSideM/math.Sqrt2, barnHeightM, rng) {
		s.buildBarn(at)
	}
	for _, at := range s.clearings(l.treesPerHectare, treeRadiusM, treeHeightM, rng) {
		s.plantTree(at, 0.6+0.4*rng.Float64(), repeatsPerM)
	}
	return s
}

// ElevationM is the height of the ground above the pad.
func (s *Scene) ElevationM(xM, yM float64) float64 {
	return s.Slope * max(0, s.fromFoot(orb.Point{xM, yM}).X())
}

// MarkerElevationM is the height of a marker, which is a level board just clear of the ground.
func (s *Scene) MarkerElevationM(m judge.Marker) float64 {
	half := judge.Cells * m.CellM / 2
	return s.ElevationM(m.X+half, m.Y+half) + 2*layerM
}

// fromFoot gives a point as the distance up the slope and the distance along its foot.
func (s *Scene) fromFoot(p orb.Point) orb.Point {
	turned := field.Rotate(orb.Point{p.X() - s.Home.X, p.Y() - s.Home.Y}, -bearingRad)
	return orb.Point{turned.X() - footM, turned.Y()}
}

// onGround is the inverse of fromFoot.
func (s *Scene) onGround(upM, alongM float64) r3.Vec {
	p := field.Rotate(orb.Point{upM + footM, alongM}, bearingRad)
	return r3.Add(s.Home, r3.Vec{X: p.X(), Y: p.Y(), Z: s.Slope * max(0, upM)})
}

// extent bounds the ground in the terms of fromFoot.
func (s *Scene) extent() orb.Bound {
	corners := s.bound.ToRing()
	for i, p := range corners {
		corners[i] = s.fromFoot(p)
	}
	return corners.Bound()
}

// layParcels lays courses of parcels along the slope, with a road beside every third.
func (s *Scene) layParcels(repeatsPerM float64, rng *rand.Rand) {
	lay := func(m material, low, high, from, to float64) {
		b := s.everywhere(m)
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		b.grain = r2.Vec{X: repeatsPerM * cos, Y: repeatsPerM * sin}
		b.face(s.onGround(low, from), s.onGround(high, from), s.onGround(high, to), s.onGround(low, to))
	}
	extent := s.extent()
	for course := math.Floor(extent.Left() / s.parcelM); course*s.parcelM < extent.Right(); course++ {
		low, high := course*s.parcelM, (course+1)*s.parcelM
		if int(course)%3 == 0 {
			lay(covered(ground.Road, 1), low, low+roadM, extent.Bottom(), extent.Top())
			low += roadM
		}
		for from := extent.Bottom(); from < extent.Top(); {
			to := from + s.parcelM*(0.6+rng.Float64())
			lay(covered(s.covers[rng.IntN(len(s.covers))], 1-0.15*float64(rng.IntN(3))), low, high, from, to)
			from = to
		}
	}
}

func (s *Scene) layMarker(m judge.Marker) {
	centre := r3.Vec{X: m.X, Y: m.Y, Z: s.MarkerElevationM(m)}
	s.near(centre, darkCell).face(square(above(centre, -layerM), judge.Cells*m.CellM)...)
	for cell := range judge.Cells * judge.Cells {
		if column, row := cell%judge.Cells, cell/judge.Cells; m.Light(column, row) {
			offset := r3.Vec{X: float64(column) - (judge.Cells-1)/2.0, Y: float64(row) - (judge.Cells-1)/2.0}
			s.near(centre, lightCell).face(square(r3.Add(centre, r3.Scale(m.CellM, offset)), m.CellM)...)
		}
	}
}

// clearings returns places for things of a given size, where they hide no
// marker in any picture and are clear of the pad.
func (s *Scene) clearings(perHectare, radiusM, heightM float64, rng *rand.Rand) []r3.Vec {
	widthM, lengthM := s.bound.Right()-s.bound.Left(), s.bound.Top()-s.bound.Bottom()
	clearM := radiusM + math.Hypot(s.camera.FootprintM(heightM))/2 + judge.Cells*s.camera.DetailM/math.Sqrt2
	var places []r3.Vec
	for range int(perHectare * widthM * lengthM / 1e4) {
		x, y := s.bound.Left()+widthM*rng.Float64(), s.bound.Bottom()+lengthM*rng.Float64()
		near := func(m judge.Marker) bool { return (m.X-x)*(m.X-x)+(m.Y-y)*(m.Y-y) < clearM*clearM }
		if math.Hypot(x-s.Home.X, y-s.Home.Y) > clearM+padM && !slices.ContainsFunc(s.markers, near) {
			places = append(places, r3.Vec{X: x, Y: y, Z: s.ElevationM(x, y)})
		}
	}
	return places
}

func (s *Scene) buildBarn(at r3.Vec) {
	eaves := square(above(at, 0.6*barnHeightM), barnSideM)
	s.near(at, wall).band(square(above(at, -1), barnSideM), eaves)
	ridge := square(above(at, barnHeightM), barnSideM/8)
	s.near(at, roof).band(eaves, ridge)
	s.near(at, roof).face(ridge...)
	s.barns = append(s.barns, above(at, barnHeightM/2))
}

func (s *Scene) plantTree(at r3.Vec, size, repeatsPerM float64) {
	const corners = 7
	level := func(height, radius float64) []r3.Vec {
		return ring(above(at, size*treeHeightM*height), size*treeRadiusM*radius, corners)
	}
	s.near(at, bark).band(ring(above(at, -1), 0.3, 3), ring(above(at, size*treeHeightM/2), 0.3, 3))
	crown := s.near(at, leaves)
	crown.grain = r2.Vec{X: repeatsPerM}
	crown.band(level(0.3, 0.6), level(0.6, 1))
	crown.band(level(0.6, 1), level(1, 0.4))
	crown.face(level(1, 0.4)...)
}

func (s *Scene) everywhere(m material) *batch { return s.batch(batchKey{m, [2]int{-1, -1}}) }

func (s *Scene) near(at r3.Vec, m material) *batch {
	return s.batch(batchKey{m, [2]int{int((at.X - s.bound.Left()) / tileM), int((at.Y - s.bound.Bottom()) / tileM)}})
}

func (s *Scene) batch(key batchKey) *batch {
	if s.byKey[key] == nil {
		s.byKey[key] = &batch{batchKey: key}
		s.batches = append(s.batches, s.byKey[key])
	}
	return s.byKey[key]
}
