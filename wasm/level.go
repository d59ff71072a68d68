package wasm

import "github.com/gaitnet/gait/level"

// setLevel answers with why the level was not taken, or nothing. A bad download is no failure of the request.
func (b *bridge) setLevel(r *reader) {
	l, err := level.Decode(r.bytes())
	if err == nil {
		err = b.client.SetLevel(l)
	}
	if b.reply.flag(err != nil); err != nil {
		b.reply.text(err.Error())
	}
}

// writeLevel tells of a level that is wanted, and of a new one with the first frame that is on it.
func (b *bridge) writeLevel() {
	w := &b.reply
	hash, wanted := b.client.WantedLevel()
	if w.flag(wanted); wanted {
		w.text(hash.String())
	}
	entered := b.client.Joined() && b.client.Level() != b.level
	if w.flag(entered); entered {
		b.level = b.client.Level()
		w.level(b.level)
	}
	w.flag(wanted || b.client.Level() != b.level)
}
