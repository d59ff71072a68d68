package wasm

import (
	"errors"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// bridgeVersion is raised in each release that changes an operation or a message.
const bridgeVersion = 2

// operations is all that the SDK can ask for. A request is a series of them, each as its place here and then its
// arguments. After a change here or to a message, "go test ./wasm -record" writes the SDK's half.
var operations = [...]operation{
	query("start", (*bridge).start),
	command("stop", (*bridge).stop),
	command("receive", (*bridge).receive),
	command("setInput", (*bridge).setInput),
	command("setPose", (*bridge).setPose),
	command("setDisplay", (*bridge).setDisplay),
	command("setLevel", (*bridge).setLevel),
	query("setChunk", (*bridge).setChunk),
	command("setViewpoint", (*bridge).setViewpoint),
	command("set", (*bridge).set),
	command("send", (*bridge).send),
	command("logMovement", (*bridge).logMovement),
	command("reconnect", (*bridge).reconnect),
	command("leave", (*bridge).leave),
	query("update", (*bridge).update),
	query("params", (*bridge).params),
	query("cast", (*bridge).cast),
	query("ray", (*bridge).ray),
}

type operation struct {
	name string
	// method is a function of the bridge, whose types are those of the arguments and the answer.
	method any
	run    func(*bridge, *reader) error
}

type none = struct{}

// command is an operation that has no answer.
func command[Args any](name string, method func(*bridge, Args) error) operation {
	return operation{name, method, func(b *bridge, r *reader) error {
		var args Args
		r.get(&args)
		if r.err != nil {
			return r.err
		}
		return method(b, args)
	}}
}

// query is an operation that has an answer.
func query[Args, Answer any](name string, method func(*bridge, Args) (Answer, error)) operation {
	op := command(name, func(b *bridge, args Args) error {
		answer, err := method(b, args)
		b.reply.put(answer)
		return err
	})
	op.method = method
	return op
}

// offlineGame is a *local.Pair, which a build may leave out.
type offlineGame interface {
	Client() *client.Client
	Time(at time.Duration) time.Duration
	Update(now time.Duration)
}

// bridge carries out the SDK's requests. Sockets and timers stay in TypeScript, which keeps the download small:
// the SDK gathers a frame's packets, input and commands into one request, and gets back the packets to send,
// what has changed and the characters to draw. There is no JavaScript here, so it is tested natively.
type bridge struct {
	rules *gait.Game
	// playOffline holds the room's settings. As a field, they would bring the room into builds that leave it out.
	playOffline func(c client.Config, navmesh []byte) (offlineGame, error)
	game        *binding.Game
	client      *client.Client
	guest       world.Guest
	// level is the one that the SDK has been told of.
	level *level.Level
	// offline is set when the room runs here too.
	offline offlineGame
	stopped bool

	reply  writer
	news   news
	framer framer
	chunks chunkTeller
	solids binding.Solids
}

func newBridge(config room.Config) *bridge {
	return &bridge{rules: config.Game, playOffline: offlinePlay(config)}
}

// call returns a failure flag, and then either the error's text or the
// operations' answers in order. The reply is valid until the next call.
func (b *bridge) call(request []byte) []byte {
	b.reply = b.reply[:0]
	b.reply.put(false)
	for r := (reader{rest: request}); len(r.rest) > 0; {
		if err := b.do(&r); err != nil {
			b.reply = b.reply[:0]
			b.reply.put(true)
			b.reply.put(err.Error())
			break
		}
	}
	return b.reply
}

func (b *bridge) do(r *reader) error {
	op := &operations[int(r.upTo(float64(len(operations)-1)))]
	if b.client == nil && op.name != "start" && op.name != "stop" {
		return errors.New("the client has not been started")
	}
	return op.run(b, r)
}
