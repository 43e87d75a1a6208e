package ros

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// UntilInterrupt returns a context that ends at SIGINT or SIGTERM. A later
// signal kills a process that is slow to wind up. One that follows at once does
// not, because ros2 launch repeats what the whole process group was sent.
func UntilInterrupt() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() { time.AfterFunc(2*time.Second, stop) })
	return ctx
}
