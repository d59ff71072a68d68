//go:build cgo

package capi

import (
	"math"
	"sync"
	"testing"
	"unsafe"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/tools/binding"
)

type score struct {
	Points int32 `gait:"0..9"`
}

func scores(g *gait.Game) {
	gait.NewTrait(g, "score", score{3}, gait.OnCharacters())
	gait.NewControls[score](g, "dial")
}

// everyCall calls each function of a client with null pointers and sizes that promise memory.
func everyCall(h i32) map[string]func() i32 {
	trait, controls := idOf(binding.Trait, "score"), idOf(binding.Controls, "dial")
	return map[string]func() i32{
		"gait_update":             func() i32 { return gaitgo_update(h, nil, 512) },
		"gait_set_input":          func() i32 { return gaitgo_set_input(h, nil, 512) },
		"gait_own":                func() i32 { return gaitgo_own(h, nil, 512) },
		"gait_others":             func() i32 { return gaitgo_others(h, nil, 99, 512) },
		"gait_hidden":             func() i32 { return gaitgo_hidden(h, nil, 99) },
		"gait_set_pose":           func() i32 { return gaitgo_set_pose(h, nil, 512) },
		"gait_flights":            func() i32 { return gaitgo_flights(h, nil, 99, 512) },
		"gait_path":               func() i32 { return gaitgo_path(h, nil, 99) },
		"gait_ray_part":           func() i32 { return gaitgo_ray_part(h, nil, nil, 1, nil, nil) },
		"gait_ray":                func() i32 { return gaitgo_ray(h, nil, nil, 1, nil) },
		"gait_entities":           func() i32 { return gaitgo_entities(h, 0, nil, 99) },
		"gait_get":                func() i32 { return gaitgo_get(h, trait, 1, nil, 4) },
		"gait_set":                func() i32 { return gaitgo_set(h, controls, nil, 4) },
		"gait_send":               func() i32 { return gaitgo_send(h, idOf(binding.Command, "move_to"), 0, nil, 416) },
		"gait_notices":            func() i32 { return gaitgo_notices(h, nil, 99, 512) },
		"gait_triangles":          func() i32 { return gaitgo_triangles(h, noPlatform, nil, 99) },
		"gait_chunks":             func() i32 { return gaitgo_chunks(h, nil, 99) },
		"gait_terrain":            func() i32 { return gaitgo_terrain(h, noChunk, nil, 99, 512) },
		"gait_platforms":          func() i32 { return gaitgo_platforms(h, nil, 99) },
		"gait_platform_rotations": func() i32 { return gaitgo_platform_rotations(h, nil, 99) },
		"gait_solid_changes":      func() i32 { return gaitgo_solid_changes(h, nil, 99, 512) },
		"gait_removed_parts":      func() i32 { return gaitgo_removed_parts(h, nil, 99) },
		"gait_pieces":             func() i32 { return gaitgo_pieces(h, nil, 99, 512) },
		"gait_markers":            func() i32 { return gaitgo_markers(h, nil, 99, 512) },
		"gait_text":               func() i32 { return gaitgo_text(h, textRoom, 0, nil, 99) },
	}
}

func TestNullPointersAndBadHandlesAreErrors(t *testing.T) {
	c := play(t, scores)
	for name, call := range everyCall(c.handle) {
		wantError(t, call(), errArgument, "a pointer is null")
		wantError(t, call(), errArgument, name+": ")
	}
	c.must(gaitgo_leave(c.handle))
	for _, handle := range []i32{c.handle, 0, -1, math.MaxInt32} {
		for _, call := range everyCall(handle) {
			wantError(t, call(), errHandle, "there is no client")
		}
		wantError(t, gaitgo_leave(handle), errHandle, "there is no client")
		wantError(t, gaitgo_solid_triangles(handle, 0, nil, 0), errHandle, "there is no client")
		wantError(t, gaitgo_follow(handle), errHandle, "there is no client")
		wantError(t, gaitgo_notice_value(handle, 0, nil, 0), errHandle, "there is no client")
	}
}

func TestWrongArgumentsAreNamedAndPlayGoesOn(t *testing.T) {
	c := play(t, scores, command("wave", nothing), command("poke", nothing, gait.Targeted()))
	h, nan := c.handle, double(math.NaN())
	trait, controls := idOf(binding.Trait, "score"), idOf(binding.Controls, "dial")
	wave, poke := idOf(binding.Command, "wave"), idOf(binding.Command, "poke")
	input := func(in cInput) i32 { return gaitgo_set_input(h, &in, sizeOf(&in)) }
	pose := func(p cPose) i32 { return gaitgo_set_pose(h, &p, sizeOf(&p)) }
	value, letters := score{10}, [4]char{'k', 'e', 'p', 't'}
	p := unsafe.Pointer(&value)

	wantError(t, input(cInput{yaw: nan}), errArgument, "NaN")
	wantError(t, input(cInput{buttons: 1 << 16}), errArgument, "only 16")
	wantError(t, pose(cPose{position: cVec3{y: double(math.Inf(1))}}), errArgument, "infinite")
	wantError(t, pose(cPose{locomotion: 5}), errArgument, "no locomotion 5")
	wantError(t, pose(cPose{flags: flagDead}), errArgument, "only GAIT_CROUCHED")
	wantError(t, pose(cPose{cut: 256}), errArgument, "cut is 256")
	wantError(t, gaitgo_ray(h, &cVec3{}, &cVec3{x: nan}, 1, &cHit{}), errArgument, "NaN")
	wantError(t, gaitgo_ray(h, &cVec3{}, &cVec3{x: 1}, -1, &cHit{}), errArgument, "reach")
	wantError(t, gaitgo_update(h, &c.status, 8), errArgument, "the size is 8")
	wantError(t, gaitgo_others(h, &cCharacter{}, -1, 0), errArgument, "the capacity is -1")
	wantError(t, gaitgo_set(h, controls, (*constVoid)(p), 4), errArgument, `controls "dial": field Points is outside its range, 0..9`)
	wantError(t, gaitgo_set(h, trait, (*constVoid)(p), 4), errID, `trait "score" is not the owner's to write`)
	wantError(t, gaitgo_get(h, trait, 1, p, 3), errArgument, "the size is 3, and its struct has 4 bytes")
	wantError(t, gaitgo_get(h, 12345, 1, p, 4), errID, `game "test" has no id 0x3039`)
	wantError(t, gaitgo_get(h, wave, 1, p, 4), errID, `command "wave", and not of a trait`)
	wantError(t, gaitgo_send(h, wave, 7, nil, 0), errArgument, "takes no target")
	wantError(t, gaitgo_send(h, poke, 0, nil, 0), errArgument, "needs a target")
	wantError(t, gaitgo_notice_value(h, 999, p, 4), errArgument, "there is no notice 999")
	wantError(t, gaitgo_triangles(h, 0, nil, 0), errArgument, "there is no platform 0")
	wantError(t, gaitgo_triangles(h, noPlatform, &cTriangle{}, 1), errCapacity, "the capacity is 1, and 2 is needed")
	wantError(t, gaitgo_text(h, 99, 0, nil, 0), errArgument, "99 is not a GAIT_TEXT")
	wantError(t, gaitgo_text(h, textMarkerName, -1, nil, 0), errArgument, "there is no marker -1")
	wantError(t, gaitgo_text(h, textRoom, 0, &letters[0], 4), errCapacity, "5 is needed")
	wantError(t, gaitgo_follow(h), errState, "TRANSFERRED")
	wantError(t, gaitgo_drain(nan), errArgument, "NaN")
	if letters[0] != 'k' || goString(gaitgo_name(12345)) != "" || goString(gaitgo_name(wave)) != "wave" {
		t.Error("a short buffer was written to, or a name is wrong")
	}
	if c.must(gaitgo_get(h, trait, math.MinInt64, p, 4)) != 0 || value.Points != 0 {
		t.Errorf("no entity has %v", value)
	}

	c.must(input(cInput{move_x: 1e300, yaw: 1e300}))
	c.must(gaitgo_send(h, wave, 0, nil, 0))
	c.until("the command is accepted", func() bool { return c.count(noticeAccepted) == 1 })
}

func TestABadJoinFailsAtOnce(t *testing.T) {
	ownThread(t)
	join := func(o cOptions) i32 { return gaitgo_join(&o, sizeOf(&o)) }
	server := text("http://127.0.0.1:1")

	exported.Store(nil)
	wantError(t, join(cOptions{server: server}), errGame, "capi.Export from init")
	Export(nil)
	wantError(t, join(cOptions{server: server}), errGame, "no game")
	Export(gait.NewGame("test", "1", scores, scores))
	wantError(t, join(cOptions{server: server}), errGame, `trait "score"`)

	Export(gait.NewGame("test", "1"))
	wantError(t, gaitgo_join(nil, 56), errArgument, "null")
	wantError(t, join(cOptions{}), errArgument, "options.server")
	wantError(t, join(cOptions{server: server, transport: text("pigeon")}), errArgument, `no transport "pigeon"`)
	wantError(t, join(cOptions{server: server, room: text("\n")}), errArgument, "a room's name")
	wantError(t, join(cOptions{server: server, seat: text("mine")}), errArgument, "32 hex digits")
	wantError(t, join(cOptions{server: server, flags: 8}), errArgument, "unknown bits")
	wantError(t, join(cOptions{server: server, timeout: -1}), errArgument, "-1 s")
}

func TestStructsOfANewerHeaderWork(t *testing.T) {
	c := play(t, func(g *gait.Game) {
		g.OnStart(func(r *gait.Room) {
			for range 2 {
				_, _ = r.SpawnNPC(gait.Pose{}.Pos, 0)
			}
		})
	})
	others := [2]struct {
		cCharacter
		added int64
	}{{added: 1}, {added: 1}}
	c.until("both are in view", func() bool { return c.must(gaitgo_others(c.handle, &others[0].cCharacter, 2, sizeOf(&others[0]))) == 2 })
	if others[0].added != 0 || others[1].added != 0 || others[1].entity != others[0].entity+1 {
		t.Errorf("got %+v", others)
	}

	var input struct {
		cInput
		added int64
	}
	c.must(gaitgo_set_input(c.handle, &input.cInput, sizeOf(&input)))
	input.added = 1
	wantError(t, gaitgo_set_input(c.handle, &input.cInput, sizeOf(&input)), errArgument, "too old")
}

func TestClientsAndCommandsAreBounded(t *testing.T) {
	c := play(t, command("wave", nothing))
	wave := idOf(binding.Command, "wave")
	for range binding.MaxWaiting {
		c.must(gaitgo_send(c.handle, wave, 0, nil, 0))
	}
	wantError(t, gaitgo_send(c.handle, wave, 0, nil, 0), errLimit, "256 commands")
	c.until("each has its result", func() bool { return c.count(noticeAccepted)+c.count(noticeRefused) == binding.MaxWaiting })
	c.must(gaitgo_send(c.handle, wave, 0, nil, 0))

	options := cOptions{server: text("no address")}
	for range maxSessions - 1 {
		defer gaitgo_leave(c.must(gaitgo_join(&options, sizeOf(&options))))
	}
	wantError(t, gaitgo_join(&options, sizeOf(&options)), errLimit, "256 clients")
}

func TestThreadsMayShareAClientWhileOneLeaves(t *testing.T) {
	c := play(t)
	var threads sync.WaitGroup
	for range 4 {
		threads.Go(func() {
			var status cStatus
			result := i32(0)
			for result >= 0 {
				gaitgo_set_input(c.handle, &cInput{move_x: 1}, sizeOf(&cInput{}))
				result = gaitgo_update(c.handle, &status, sizeOf(&status))
			}
			if result != errHandle {
				t.Errorf("a thread got %d", result)
			}
		})
	}
	var own cCharacter
	c.until("the character has moved", func() bool { return gaitgo_own(c.handle, &own, sizeOf(&own)) == 1 && own.velocity.x > 0 })
	c.must(gaitgo_leave(c.handle))
	threads.Wait()
}
