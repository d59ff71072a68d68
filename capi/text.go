//go:build cgo

package capi

import (
	"encoding/hex"
	"fmt"

	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/level"
)

func (s *session) text(what, index i32) (string, error) {
	switch {
	case what == textEnding && s.ended != nil:
		return s.ended.Error(), nil
	case what == textRoom && s.conn != nil:
		return s.conn.Room(), nil
	case what == textTransport && s.conn != nil:
		return string(s.conn.Transport()), nil
	case what == textSeat && s.conn != nil:
		seat := s.conn.Seat()
		return hex.EncodeToString(seat[:]), nil
	case what == textLevelHash && s.level != nil:
		return s.level.Hash().String(), nil
	case what >= textEnding && what <= textLevelHash:
		return "", nil
	case what == textPlatformName:
		return textOf(s.platforms(), index, "platform", func(p *level.BakedPlatform) string { return p.Name })
	case what == textPieceName:
		return textOf(s.pieces(), index, "piece", func(p *level.BakedPiece) string { return p.Name })
	case what == textSolidKind:
		return textOf(s.built.changes, index, "changed solid", func(c *binding.SolidChange) string { return c.Kind })
	case what == textSolidPrefab:
		return textOf(s.built.changes, index, "changed solid", func(c *binding.SolidChange) string { return c.Prefab })
	case what == textMarkerName:
		return textOf(s.markers(), index, "marker", func(m *level.Marker) string { return m.Name })
	case what == textMarkerExtras:
		return textOf(s.markers(), index, "marker", func(m *level.Marker) string { return m.Extras })
	case what == textCorrection:
		return textOf(s.notices, index, "notice", func(n *notice) string { return n.text })
	case what == textModelName:
		m, err := s.model(index)
		if err != nil {
			return "", err
		}
		return m.Name, nil
	}
	return "", fmt.Errorf("%d is not a GAIT_TEXT constant", what)
}

func textOf[T any](items []T, index i32, what string, text func(*T) string) (string, error) {
	item, err := at(items, index, what)
	if err != nil {
		return "", err
	}
	return text(item), nil
}
