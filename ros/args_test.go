package ros

import (
	"log/slog"
	"reflect"
	"strings"
	"testing"
)

func TestLaunchsCommandLineIsUnderstood(t *testing.T) {
	got, err := ParseArgs("planner", strings.Fields(`own --ros-args --log-level warn --log-level rcl:=debug -r pilot:odom:=/a -r other:goal:=/b -- more
		--ros-args -r __node:=pilot -r __ns:=/heli --remap __ns:=/late --params-file a.yaml --params-file b.yaml -r rostopic://range:=~/r
		-p speed:=1 -p Speed:=2 --param pilot:units:=[1,2] -p other:seed:=3 -p file:=C:\a#b -p text:='5' -e /heli`))
	want := Args{Name: "pilot", LogLevel: slog.LevelWarn, Rest: []string{"own", "more"}, Options: Options{
		Namespace: "/heli", Enclave: "/heli", Remaps: []Remap{{"odom", "/a"}, {"range", "~/r"}}, ParamFiles: []string{"a.yaml", "b.yaml"},
		Params: map[string]any{"speed": "2", "units": []string{"1", "2"}, "file": `C:\a#b`, "text": "5"},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v, %v\nwant %+v", got, err, want)
	}
}

func TestABadArgumentIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"-p speed=3":           `"speed=3" is not of the form NAME:=VALUE`,
		"-r odom":              `"odom" is not of the form`,
		"--params-file":        "--params-file needs a value",
		"--param-file a.yaml":  `unknown ROS argument "--param-file"`,
		"--log-level shouting": "use debug, info",
	} {
		if _, err := ParseArgs("planner", strings.Fields("--ros-args "+line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
