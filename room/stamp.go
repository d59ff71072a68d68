package room

import "fmt"

// Stamp says when a checkpoint was taken.
type Stamp struct {
	// Tick is the last that the room had run.
	Tick int64
	// HandedOver says that the room stopped there, so it took no later checkpoint.
	HandedOver bool
}

// StampOf reads a checkpoint's stamp, without restoring the room or running a hook.
func StampOf(c Config, checkpoint []byte) (Stamp, error) {
	r, err := newEmpty(c)
	if err != nil {
		return Stamp{}, err
	}
	a := &archive{room: r}
	if a.Data, err = unseal(checkpoint); err == nil {
		a.Reading = true
		a.header()
		a.Values(&r.tick)
		err = a.Err()
	}
	if err != nil {
		return Stamp{}, fmt.Errorf("room: the checkpoint is refused: %w", err)
	}
	return Stamp{Tick: r.tick, HandedOver: a.purpose == forHandOver}, nil
}
