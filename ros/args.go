package ros

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"harrier/ros/param"
)

// Args is a command line with its --ros-args understood.
type Args struct {
	// Name is the node's name after __node:=.
	Name    string
	Options Options
	// LogLevel is the least level to print.
	LogLevel slog.Level
	// Rest holds the arguments outside --ros-args.
	Rest []string
}

// ParseArgs reads the command line of the node that is called name unless it
// is remapped. As in rcl, the first remap of a name wins, the last value of a
// parameter wins, and a rule that starts with "node:" is for that node alone.
func ParseArgs(name string, args []string) (Args, error) {
	a := Args{Name: name, Options: Options{Params: map[string]any{}}}
	var remaps, params, levels, enclaves []string
	lists := map[string]*[]string{
		"-r": &remaps, "--remap": &remaps, "-p": &params, "--param": &params, "-e": &enclaves, "--enclave": &enclaves,
		"--params-file": &a.Options.ParamFiles, "--log-level": &levels,
	}
	for inside := false; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case arg == "--ros-args" || arg == "--":
			inside = arg != "--"
		case !inside:
			a.Rest = append(a.Rest, arg)
		case lists[arg] != nil && len(args) == 1:
			return a, fmt.Errorf("%s needs a value", arg)
		case lists[arg] != nil:
			args = args[1:]
			*lists[arg] = append(*lists[arg], args[0])
		case arg == "--disable-external-lib-logs" || arg == "--enable-rosout-logs" || arg == "--enable-stdout-logs":
			// This is how a node logs anyway.
		default:
			return a, fmt.Errorf("unknown ROS argument %q: use -r FROM:=TO, -p NAME:=VALUE, --params-file FILE, --log-level LEVEL or --enclave NAME", arg)
		}
	}
	if len(enclaves) > 0 {
		a.Options.Enclave = enclaves[len(enclaves)-1]
	}
	if err := a.remap(remaps); err != nil {
		return a, err
	}
	if err := a.override(params); err != nil {
		return a, err
	}
	return a, a.chooseLevel(levels)
}

// rule splits [node:]key:=value. The key is "" if the rule is for another node.
func (a *Args) rule(text string) (key, value string, err error) {
	key, value, ok := strings.Cut(text, ":=")
	if !ok || key == "" {
		return "", "", fmt.Errorf("%q is not of the form NAME:=VALUE", text)
	}
	key = strings.NewReplacer("rostopic://", "", "rosservice://", "").Replace(key)
	if node, rest, ok := strings.Cut(key, ":"); ok {
		if key = rest; node != a.Name {
			key = ""
		}
	}
	return key, value, nil
}

func (a *Args) remap(rules []string) error {
	// The name comes first, because the other rules may be addressed to it.
	for _, text := range rules {
		if from, to, _ := a.rule(text); from == "__node" || from == "__name" {
			a.Name = to
			break
		}
	}
	for _, text := range rules {
		from, to, err := a.rule(text)
		switch {
		case err != nil:
			return err
		case from == "__ns" && a.Options.Namespace == "":
			a.Options.Namespace = to
		case !slices.Contains([]string{"", "__ns", "__node", "__name"}, from):
			a.Options.Remaps = append(a.Options.Remaps, Remap{from, to})
		}
	}
	return nil
}

func (a *Args) override(rules []string) error {
	for _, text := range rules {
		name, value, err := a.rule(text)
		if err != nil {
			return err
		}
		if name != "" {
			a.Options.Params[strings.ToLower(name)] = param.ParseValue(value)
		}
	}
	return nil
}

func (a *Args) chooseLevel(rules []string) error {
	for _, text := range rules {
		logger, level, named := strings.Cut(text, ":=")
		if !named {
			level = text
		} else if logger != a.Name && !strings.HasSuffix(logger, "."+a.Name) {
			continue
		}
		if strings.EqualFold(level, "fatal") {
			level = "error+4"
		}
		if a.LogLevel.UnmarshalText([]byte(level)) != nil {
			return fmt.Errorf("unknown log level %q: use debug, info, warn, error or fatal", level)
		}
	}
	return nil
}
