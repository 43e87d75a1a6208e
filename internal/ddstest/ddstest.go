// Package ddstest keeps DDS traffic that a test or benchmark makes on this
// computer, and apart from every other's.
package ddstest

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
)

// Environment returns variables, as NAME=VALUE, that pin Cyclone DDS to the
// loopback interface with multicast off. Only processes that are given the
// same result discover each other.
func Environment() []string {
	tag := "harrier-" + rand.Text()
	return []string{
		// The ports of domains up to 101 lie below those that Linux hands out.
		fmt.Sprint("ROS_DOMAIN_ID=", 1+os.Getpid()%100),
		"ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT", "ROS_LOCALHOST_ONLY=", "ROS_STATIC_PEERS=", "ROS_SECURITY_ENABLE=",
		`CYCLONEDDS_URI=<CycloneDDS><Domain><General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>` +
			`<AllowMulticast>false</AllowMulticast></General><Discovery><Tag>` + tag + `</Tag><ParticipantIndex>auto</ParticipantIndex>` +
			`<MaxAutoParticipantIndex>60</MaxAutoParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers></Discovery></Domain></CycloneDDS>`,
	}
}

// Isolate sets Environment for the rest of a test and the processes that it
// starts. Such a test cannot be parallel, though its subtests can.
func Isolate(t interface{ Setenv(name, value string) }) {
	for _, variable := range Environment() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}
