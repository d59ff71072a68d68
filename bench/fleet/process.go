//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// readyPrefix starts the line with which a child gives its URL.
const readyPrefix = "Serving at "

// process is this program again, in a role.
type process struct {
	// path and a suffix name its files.
	path, url string
	cmd       *exec.Cmd
	exited    chan struct{}
}

func startProcess(path, role string, env []string, args ...string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	log, err := os.Create(path + ".log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &process{path: path, cmd: exec.Command(self, args...), exited: make(chan struct{})}
	// It gets none of our environment, where a GAIT_ variable would be a setting.
	p.cmd.Env = append([]string{roleVariable + "=" + role, ticksVariable + "=" + p.ticks()}, env...)
	p.cmd.Stderr, p.cmd.SysProcAttr = log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setsid: true}
	out, err := p.cmd.StdoutPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	late := time.AfterFunc(patience, func() { p.signal(syscall.SIGKILL) })
	line, _ := bufio.NewReader(out).ReadString('\n')
	late.Stop()
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	var ok bool
	if p.url, ok = strings.CutPrefix(strings.TrimSpace(line), readyPrefix); !ok {
		p.kill()
		said, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s did not start: %s", path, said)
	}
	return p, nil
}

func (p *process) ticks() string { return p.path + ".ticks" }

func (p *process) address() string {
	_, address, _ := strings.Cut(p.url, "://")
	return address
}

func (p *process) signal(s syscall.Signal) { _ = p.cmd.Process.Signal(s) }

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.exited
}

// drain ends it as a deploy does.
func (p *process) drain() error {
	p.signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(patience):
		return fmt.Errorf("%s did not exit", p.path)
	}
	if !p.cmd.ProcessState.Success() {
		return fmt.Errorf("%s ended with %v", p.path, p.cmd.ProcessState)
	}
	return nil
}
