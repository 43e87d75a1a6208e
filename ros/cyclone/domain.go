//go:build dds

package cyclone

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"strconv"
	"strings"
	"sync"

	"harrier/ros"
)

// domains are those that this process's nodes are in. Cyclone configures a
// domain once, for all of its participants.
var domains = struct {
	sync.Mutex
	byID map[uint32]domain
}{byID: map[uint32]domain{}}

type domain struct {
	entity
	users int
}

// maxDomain is the last whose UDP ports exist.
const maxDomain = 232

func joinDomain() (uint32, error) {
	text := cmp.Or(strings.TrimSpace(os.Getenv("ROS_DOMAIN_ID")), "0")
	number, err := strconv.ParseUint(text, 10, 32)
	if err != nil || number > maxDomain {
		return 0, fmt.Errorf("ROS_DOMAIN_ID is %q: it takes a whole number from 0 to %d", text, maxDomain)
	}
	config, err := configuration()
	if err != nil {
		return 0, err
	}
	domains.Lock()
	defer domains.Unlock()
	id := uint32(number)
	d := domains.byID[id]
	if d.users == 0 {
		if d.entity, err = newDomain(id, config); err != nil {
			return 0, fmt.Errorf("cannot join domain %d; check the network and CYCLONEDDS_URI: %w", id, err)
		}
	}
	d.users++
	domains.byID[id] = d
	return id, nil
}

func leaveDomain(id uint32) error {
	domains.Lock()
	defer domains.Unlock()
	d := domains.byID[id]
	d.users--
	if domains.byID[id] = d; d.users > 0 {
		return nil
	}
	return d.delete()
}

// configuration is Cyclone's XML for ROS's discovery settings, with the same
// effect as they have on rmw_cyclonedds_cpp. CYCLONEDDS_URI overrides it.
func configuration() (string, error) {
	const (
		noMulticast = "<AllowMulticast>false</AllowMulticast>"
		knownPorts  = "<ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>32</MaxAutoParticipantIndex>"
	)
	general, discovery := "", knownPorts
	peers := strings.FieldsFunc(os.Getenv("ROS_STATIC_PEERS"), func(r rune) bool { return r == ';' || r == ' ' })
	switch reach := os.Getenv("ROS_AUTOMATIC_DISCOVERY_RANGE"); {
	case os.Getenv("ROS_LOCALHOST_ONLY") == "1":
		general, peers = `<Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>`, []string{"127.0.0.1"}
	case reach == "" || strings.EqualFold(reach, "SUBNET"):
	case strings.EqualFold(reach, "LOCALHOST"):
		general, peers = noMulticast, append(peers, "localhost")
	case strings.EqualFold(reach, "OFF"):
		general, peers = noMulticast, nil
		discovery = fmt.Sprintf("<ParticipantIndex>none</ParticipantIndex><Tag>ros_discovery_off_%d</Tag>", os.Getpid())
	case strings.EqualFold(reach, "SYSTEM_DEFAULT"):
		discovery, peers = "", nil
	default:
		return "", fmt.Errorf("ROS_AUTOMATIC_DISCOVERY_RANGE is %q: it takes SUBNET, LOCALHOST, OFF or SYSTEM_DEFAULT", reach)
	}
	if len(peers) > 0 {
		discovery += "<Peers>"
		for _, address := range peers {
			discovery += `<Peer address="` + html.EscapeString(address) + `"/>`
		}
		discovery += "</Peers>"
	}
	// A picture sent as best effort is lost unless the socket can hold its burst.
	internal := fmt.Sprintf(`<MaxSampleSize>%dB</MaxSampleSize><SocketReceiveBufferSize max="16MiB"/>`, ros.MaxMessageBytes)
	return fmt.Sprintf("<CycloneDDS><Domain><General>%s</General><Discovery>%s</Discovery><Internal>%s</Internal></Domain></CycloneDDS>,%s",
		general, discovery, internal, os.Getenv("CYCLONEDDS_URI")), nil
}
