package browsertest

import (
	"testing"
)

func TestAPageJoinsWithATokenAndIsToldWhyOthersAreRefused(t *testing.T) {
	d := newDeployment(t)
	n := d.startNode("1")
	p := d.visit(n, "")
	p.expect(`[game.room, game.get("coins")]`, `["cave",{"n":40}]`)

	for options, want := range map[string]string{
		`{ token: undefined }`:                 "requires a token",
		`{ token: (await token()) + "x" }`:     "not signed",
		`{ room: "hall" }`:                     "not for this room",
		`{ token: "` + *d.spent.Load() + `" }`: "has been used",
	} {
		p.expect(`join(`+options+`).catch((why) => [why.reason, why.message])`, `"unauthorized"`, want)
	}
	p.expect(`performance.getEntries().some(({ name }) => name.includes("eyJ"))`, "false")

	if err := n.rooms.Kick(t.Context(), "cave", "ada", "for <b>this</b>"); err != nil {
		t.Fatal(err)
	}
	p.expect("game.closed.then((why) => [why.reason, why.message])", `"kicked"`, "for <b>this</b>")
}
