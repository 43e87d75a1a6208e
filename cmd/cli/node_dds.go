//go:build dds

package cli

import "harrier/ros/cyclone"

func init() { Transport = cyclone.Open }
