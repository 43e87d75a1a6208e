//go:build gazebo

// Command plugin is the Go half of the Gazebo system that flies the
// helicopter. The Makefile here joins it to system.cc, which calls the
// functions exported below.
package main

// #include "types.h"
import "C"

import (
	"log"
	"os"
	"runtime/cgo"
	"time"
	"unsafe"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"harrier/worlds/gazebo/link"
	"harrier/worlds/helicopter"
)

func main() {}

//export HarrierNew
func HarrierNew(wind C.Vec) (handle C.uintptr_t, lockstep C.bool) {
	a := &aircraft{frames: make(chan []byte, 1), request: link.Request{Wind: goVec(wind)}}
	if version := os.Getenv(link.Env); version != "" {
		if version != link.Version {
			log.Fatalf("the helicopter plugin is of version %s and Harrier needs %s: run `make build`", link.Version, version)
		}
		end := link.Plugin(os.NewFile(link.RequestFD, "requests"), os.NewFile(link.ReplyFD, "replies"))
		a.harrier = &end
	}
	return C.uintptr_t(cgo.NewHandle(a)), a.harrier != nil
}

//export HarrierStep
func HarrierStep(handle C.uintptr_t, dtNs C.int64_t, body C.Body) C.Loads {
	a, s := aircraftOf(handle), goState(body)
	a.deliver()
	force, torque := a.step(time.Duration(dtNs), &s)
	return C.Loads{force: cVec(force), torque: cVec(torque)}
}

//export HarrierReport
func HarrierReport(handle C.uintptr_t, body C.Body) (shoot C.bool) {
	s := goState(body)
	return C.bool(aircraftOf(handle).report(&s))
}

//export HarrierParts
func HarrierParts(handle C.uintptr_t, body C.Body) C.Parts {
	s := goState(body)
	rotor, tail, camera := aircraftOf(handle).parts(&s)
	return C.Parts{rotor: cQuat(rotor), tail: cQuat(tail), camera: cQuat(camera)}
}

//export HarrierCommand
func HarrierCommand(handle C.uintptr_t, velocity C.Vec, yawRateRadps C.double) {
	aircraftOf(handle).command(helicopter.Command{Velocity: goVec(velocity), YawRateRadps: float64(yawRateRadps)})
}

//export HarrierFrame
func HarrierFrame(handle C.uintptr_t, rgb unsafe.Pointer, size C.int) {
	aircraftOf(handle).frames <- C.GoBytes(rgb, size)
}

func aircraftOf(handle C.uintptr_t) *aircraft { return cgo.Handle(handle).Value().(*aircraft) }

func goState(b C.Body) helicopter.State {
	q := b.attitude
	return helicopter.State{
		Position: goVec(b.position), Velocity: goVec(b.velocity), Rates: goVec(b.rates),
		Attitude: quat.Number{Real: float64(q.w), Imag: float64(q.x), Jmag: float64(q.y), Kmag: float64(q.z)},
	}
}

func goVec(v C.Vec) r3.Vec { return r3.Vec{X: float64(v.x), Y: float64(v.y), Z: float64(v.z)} }

func cVec(v r3.Vec) C.Vec { return C.Vec{x: C.double(v.X), y: C.double(v.Y), z: C.double(v.Z)} }

func cQuat(q quat.Number) C.Quat {
	return C.Quat{w: C.double(q.Real), x: C.double(q.Imag), y: C.double(q.Jmag), z: C.double(q.Kmag)}
}
