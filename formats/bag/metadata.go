package bag

import (
	"fmt"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

// profile is the offer in the form that rosbag2 keeps, with rmw's numbers.
func (o Offer) profile() string {
	const reliable, bestEffort, transientLocal, volatile = 1, 2, 1, 2
	reliability, durability := bestEffort, volatile
	if o.Reliable {
		reliability = reliable
	}
	if o.Latched {
		durability = transientLocal
	}
	const never = "{sec: 9223372036, nsec: 854775807}"
	return fmt.Sprintf("- {history: 1, depth: 10, reliability: %d, durability: %d, deadline: %[3]s, lifespan: %[3]s, "+
		"liveliness: 1, liveliness_lease_duration: %[3]s, avoid_ros_namespace_conventions: false}", reliability, durability, never)
}

// writeMetadataFile writes metadata.yaml in version 5, which is Humble's, and
// which later releases read.
func (w *Writer) writeMetadataFile() error {
	type object = map[string]any
	topics := []object{}
	for _, c := range w.channels {
		topics = append(topics, object{"message_count": c.count, "topic_metadata": object{
			"name": c.topic, "type": c.messageType.Name, "serialization_format": "cdr", "offered_qos_profiles": c.qos,
		}})
	}
	name := filepath.Base(w.file.Name())
	start, duration := object{"nanoseconds_since_epoch": w.whole.start}, object{"nanoseconds": w.whole.end - w.whole.start}
	text, err := yaml.Marshal(object{"rosbag2_bagfile_information": object{
		"version": 5, "storage_identifier": "mcap", "compression_format": "", "compression_mode": "",
		"starting_time": start, "duration": duration, "message_count": w.whole.messages,
		"topics_with_message_count": topics, "relative_file_paths": []string{name},
		"files": []object{{"path": name, "starting_time": start, "duration": duration, "message_count": w.whole.messages}},
	}})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.folder, metadataFile), text, 0o666)
}
