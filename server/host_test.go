package server

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// pipe is the server's end of a connection with no buffer: a send waits until the test reads it.
type pipe struct {
	up, down chan []byte
	closed   chan struct{}
	once     sync.Once
}

func (p *pipe) Send(packet []byte) error {
	select {
	case p.down <- append([]byte(nil), packet...):
		return nil
	case <-p.closed:
		return net.ErrClosed
	}
}

func (p *pipe) Receive() ([]byte, error) {
	select {
	case packet := <-p.up:
		return packet, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipe) Close(string) { p.once.Do(func() { close(p.closed) }) }

// player is a real client on a pipe, in virtual time.
type player struct {
	*client.Client
	pipe *pipe
	host *host
}

func hostInVirtualTime(t *testing.T) *host {
	t.Helper()
	r, err := room.New(room.Config{Game: game, Level: level.Flat()})
	if err != nil {
		t.Fatal(err)
	}
	h := startHost(r, time.Second)
	t.Cleanup(func() {
		h.stop()
		time.Sleep(2 * flushWait) // Any goroutine still blocked after this fails the test.
	})
	return h
}

func connect(t *testing.T, h *host) player {
	t.Helper()
	p := &pipe{up: make(chan []byte, 4), down: make(chan []byte), closed: make(chan struct{})}
	c, err := client.New(client.Config{Game: game, Level: level.Flat(), Send: func(packet []byte) {
		p.up <- append([]byte(nil), packet...)
	}})
	if err != nil {
		t.Fatal(err)
	}
	go h.serve(p)
	return player{c, p, h}
}

// frame reads all that the server has to send, and returns the number of packets.
func (p player) frame() (packets int) {
	for ; ; packets++ {
		synctest.Wait()
		select {
		case packet := <-p.pipe.down:
			p.Receive(p.host.now(), packet)
		default:
			p.Update(p.host.now())
			return packets
		}
	}
}

func play(d time.Duration, players ...player) {
	const frame = 10 * time.Millisecond
	for range d / frame {
		time.Sleep(frame)
		for _, p := range players {
			p.frame()
		}
	}
}

func TestAClientThatStopsReadingHurtsNobodyAndThenCatchesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hostInVirtualTime(t)
		honest, stalled := connect(t, h), connect(t, h)
		play(time.Second, honest, stalled)

		before := honest.Stats().Snapshots
		play(10*time.Second, honest)
		if got := honest.Stats().Snapshots - before; got != 200 {
			t.Errorf("the other client got %d snapshots in 10 s, want 200", got)
		}

		if backlog := stalled.frame(); backlog > outboxSize+1 {
			t.Errorf("%d packets were kept for it, want at most %d", backlog, outboxSize+1)
		}
		play(time.Second, honest, stalled)
		mine, theirs := stalled.Others(), honest.Others()
		if len(mine) != 1 || len(theirs) != 1 || theirs[0].Tick-mine[0].Tick > 15 {
			t.Errorf("a second after recovering it draws %+v, and the other client %+v", mine, theirs)
		}
	})
}

func TestAFloodIsReadAtABoundedRateAndHurtsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hostInVirtualTime(t)
		honest, flooder := connect(t, h), connect(t, h)
		play(time.Second, honest, flooder)

		const bound = (2*60 + 2) * inboxSize
		var taken atomic.Int64
		go func() {
			for ; taken.Load() <= 2*bound; taken.Add(1) {
				select {
				case flooder.pipe.up <- []byte("garbage"):
				case <-flooder.pipe.closed:
					return
				}
			}
		}()
		before := honest.Stats()
		play(2*time.Second, honest)
		if after := honest.Stats(); after.Snapshots-before.Snapshots != 40 || after.Corrections != before.Corrections {
			t.Errorf("the other client went from %+v to %+v", before, after)
		}
		if n := taken.Load(); n == 0 || n > bound {
			t.Errorf("%d packets were read in 2 s, want 1 to %d", n, bound)
		}
	})
}

func TestAJoinedClientMayStaySilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hidden := connect(t, hostInVirtualTime(t))
		play(time.Second, hidden)
		time.Sleep(10 * time.Minute)
		play(time.Second, hidden)
		select {
		case <-hidden.pipe.closed:
			t.Error("the server closed a silent client")
		default:
		}
	})
}

func TestAGoodbyeFreesTheSeatAndABareCloseKeepsItForTheGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hostInVirtualTime(t)
		watcher, leaver, dropped := connect(t, h), connect(t, h), connect(t, h)
		play(time.Second, watcher, leaver, dropped)

		// All of this reaches the host between two ticks.
		leaver.Close()
		synctest.Wait()
		leaver.pipe.Close("")
		dropped.pipe.Close("")
		play(29*time.Second, watcher)
		if others := watcher.Others(); len(others) != 1 || others[0].Entity != dropped.View().Self() {
			t.Errorf("within the grace the watcher sees %+v, want entity %d alone", others, dropped.View().Self())
		}
		play(2*time.Second, watcher)
		if others := watcher.Others(); len(others) != 0 {
			t.Errorf("after the grace the watcher sees %+v", others)
		}
	})
}

func TestAClientThatIsStillJoiningIsToldOfAShutdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := hostInVirtualTime(t)
		late := connect(t, h)
		synctest.Wait()
		h.stop()
		if late.frame(); late.Err() == nil {
			t.Error("it heard no goodbye")
		}
	})
}
