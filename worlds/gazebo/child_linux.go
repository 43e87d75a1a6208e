package gazebo

import "syscall"

// A child is spared the terminal's interrupt, which is Harrier's to act on, and never outlives Harrier.
var child = syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
