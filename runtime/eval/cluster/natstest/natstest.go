// Package natstest runs a real nats-server on loopback for tests.
package natstest

import (
	"bufio"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// Server is a running nats-server with JetStream. It stops when its test ends.
type Server struct {
	t       testing.TB
	args    []string
	port    string
	store   string
	process *exec.Cmd
}

// Start runs a server on a free port, or skips the test if nats-server is not on PATH.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	if _, err := exec.LookPath("nats-server"); err != nil {
		t.Skip("nats-server is not on PATH")
	}
	s := &Server{t: t, args: args, port: "-1", store: t.TempDir()}
	s.start()
	t.Cleanup(s.kill)
	return s
}

// URL is where the server listens.
func (s *Server) URL() string { return "nats://127.0.0.1:" + s.port }

// Restart kills the server and starts it again on its port: with its store, or with an empty one.
func (s *Server) Restart(keepStore bool) {
	s.kill()
	if !keepStore {
		s.store = s.t.TempDir()
	}
	s.start()
}

func (s *Server) start() {
	s.process = exec.Command("nats-server", append([]string{"-js", "-a", "127.0.0.1", "-p", s.port, "-sd", s.store}, s.args...)...)
	log, err := s.process.StderrPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); last = lines.Text() {
		if _, port, ok := strings.Cut(lines.Text(), "client connections on 127.0.0.1:"); ok {
			s.port = port
		}
		if strings.HasSuffix(lines.Text(), "Server is ready") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return
		}
	}
	s.t.Fatalf("nats-server did not start: %s", last)
}

func (s *Server) kill() {
	_ = s.process.Process.Kill() // it may have ended already
	_ = s.process.Wait()
}
