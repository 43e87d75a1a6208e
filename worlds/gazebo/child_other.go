//go:build !linux

package gazebo

import "syscall"

var child syscall.SysProcAttr
