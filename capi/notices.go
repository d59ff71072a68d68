//go:build cgo

package capi

import (
	"fmt"
	"unsafe"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/tools/bindgen"
	"github.com/gaitnet/gait/internal/tools/binding"
)

// notice is something that happened in an update. Its value stays a row unless the caller asks for it.
type notice struct {
	public cNotice
	about  *bindgen.Declaration
	value  *bindgen.Value
	row    schema.Row
	text   string
}

func (s *session) subscribe(view *gait.View) { s.catalog.Game.Subscribe(binding.Guest(view), s.notify) }

func (s *session) notify(n binding.Notice) {
	added := notice{public: cNotice{kind: i32(n.Kind), entity: i64(n.Entity)}, row: n.Value}
	added.public.position, added.public.cell, added.public.placed = toVec3(n.Sound.Pos), double(n.Sound.Cell), toBool(n.Sound.Placed)
	if n.About != nil {
		added.about = s.catalog.All[n.About.Number]
		added.public.id = i32(added.about.ID)
	}
	if n.HasValue() {
		added.value = added.about.Value
	}
	s.pending = append(s.pending, added)
}

func (s *session) corrected(c client.Correction) {
	s.pending = append(s.pending, notice{public: cNotice{kind: noticeCorrected, error: double(c.Error)}, text: c.String()})
}

func (s *session) noticeValue(index i32, p unsafe.Pointer, size i32) error {
	n, err := at(s.notices, index, "notice")
	if err != nil {
		return err
	} else if n.value == nil {
		return fmt.Errorf("notice %d is of a kind that has no value", index)
	}
	memory, err := valueMemory(n.about, n.value, p, size)
	if err == nil {
		n.value.Store(memory, n.row, n.row, 0)
	}
	return err
}
