package gazebo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"harrier/worlds/gazebo/link"
	"harrier/worlds/gazebo/scene"
)

// patience is how long Gazebo may take over loading or a step, on a busy computer.
const patience = 3 * time.Minute

// harmonic is the version of gz-sim that the plugin is built for. A computer may have several.
const harmonic = "8"

// A server is a running Gazebo, with its window if it has one.
type server struct {
	link     link.End[link.Request, link.Reply]
	requests *os.File
	replies  *os.File
	dir      string
	stop     context.CancelFunc
	stopped  func() error
	commands []*exec.Cmd
}

// start runs a scene, and returns when Gazebo has loaded it.
func start(ctx context.Context, world *scene.Scene, watched bool) (_ *server, err error) {
	found, err := locate()
	if err != nil {
		return nil, err
	}
	s := new(server)
	if s.dir, err = os.MkdirTemp("", "harrier-gazebo-"); err != nil {
		return nil, err
	}
	ctx, s.stop = context.WithCancel(ctx)
	s.stopped = ctx.Err
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close())
		}
	}()
	if err := s.launch(ctx, found, world, watched); err != nil {
		return nil, err
	}
	_, err = s.await(s.link.Receive)
	return s, err
}

func (s *server) launch(ctx context.Context, found installation, world *scene.Scene, watched bool) error {
	drive := scene.Lockstep
	if watched {
		drive = scene.Watched
	}
	file, err := world.Write(s.dir, drive)
	if err != nil {
		return err
	}
	log, err := os.Create(s.logPath())
	if err != nil {
		return err
	}
	defer log.Close()
	requests, toRequests, err := os.Pipe()
	if err != nil {
		return err
	}
	defer requests.Close()
	s.requests = toRequests
	fromReplies, replies, err := os.Pipe()
	if err != nil {
		return err
	}
	defer replies.Close()
	s.replies, s.link = fromReplies, link.Harrier(toRequests, fromReplies)

	// Gazebo's own messages stay on this computer, and apart from any other Gazebo's.
	env := append(found.env, "GZ_IP=127.0.0.1", "GZ_PARTITION="+filepath.Base(s.dir), link.Env+"="+link.Version)
	run := func(pipes []*os.File, args ...string) error {
		cmd := exec.CommandContext(ctx, found.gz, append([]string{"sim", "--force-version", harmonic}, args...)...)
		cmd.Env, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = env, log, log, pipes
		cmd.SysProcAttr = &child
		if err := cmd.Start(); err != nil {
			return err
		}
		s.commands = append(s.commands, cmd)
		return nil
	}
	if err := run([]*os.File{requests, replies}, "-s", "-r", "--headless-rendering", file); err != nil || !watched {
		return err
	}
	return run(nil, "-g")
}

func (s *server) logPath() string { return filepath.Join(s.dir, "gazebo.log") }

func (s *server) ask(request link.Request) (link.Reply, error) {
	return s.await(func() (link.Reply, error) { return s.link.Exchange(request) })
}

// await adds what Gazebo printed to a failure of the link.
func (s *server) await(receive func() (link.Reply, error)) (link.Reply, error) {
	if err := s.replies.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return link.Reply{}, err
	}
	reply, err := receive()
	if err != nil && s.stopped() != nil {
		return reply, s.stopped()
	}
	if err != nil {
		const tailBytes = 2000
		printed, _ := os.ReadFile(s.logPath()) // The failure stands without it.
		return reply, fmt.Errorf("no answer from Gazebo (%w); it printed:\n%s", err, bytes.TrimSpace(printed[max(0, len(printed)-tailBytes):]))
	}
	return reply, nil
}

func (s *server) close() error {
	s.stop()
	for _, cmd := range s.commands {
		_ = cmd.Wait() // It was killed.
	}
	s.requests.Close()
	s.replies.Close()
	return os.RemoveAll(s.dir)
}
