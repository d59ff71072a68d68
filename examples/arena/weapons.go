package arena

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

const (
	rifleCooldown, rocketCooldown = 150 * time.Millisecond, 900 * time.Millisecond
	magazine, reloadTime          = 16, 1200 * time.Millisecond
	bulletDamage, headshotDamage  = 17, 50
	// aimWithin is how far a shot may be from the look, in radians.
	aimWithin = 0.01

	rocketSpeed, mostRockets = 28, 6
	// A blast weakens from its middle to its edge. Its speed is in metres a second.
	blastRadius, blastDamage, blastSpeed = 4.5, 90, 15
)

// Ammo is predicted, so the count drops in the frame of the shot.
type Ammo struct {
	Bullets int `gait:"0..16"`
	Rockets int `gait:"0..6"`
	// LoadedAt is when an empty magazine will be full.
	LoadedAt gait.Tick
}

func (a *Arena) addWeapons(g *gait.Game) {
	kit := Ammo{Bullets: magazine, Rockets: 2}
	a.Ammo = gait.NewPredictedTrait(g, "ammo", kit, gait.OwnerOnly())
	g.OnSpawn(func(r *gait.Room, player gait.Entity) {
		a.Ammo.Grant(r, player, func(ammo *Ammo) { *ammo = kit })
	})
	g.EachStep(gait.AfterMove, "reload", func(s *gait.Step) {
		if ammo := a.Ammo.Edit(s); ammo.Bullets == 0 && s.Now() >= ammo.LoadedAt {
			ammo.Bullets = magazine
		}
	})

	g.HitShape(0.42, 0.22)
	rifle := gait.Weapon{Cooldown: rifleCooldown, Spend: a.spendBullet, OnHit: a.wound}
	rocket := gait.Ballistics{Speed: rocketSpeed, Cooldown: rocketCooldown, Spend: a.spendRocket, OnHit: a.explode}
	if !a.first {
		rifle.AimWithin, rocket.AimWithin = aimWithin, aimWithin
		// A first shot goes where it is aimed. Steady fire climbs by about a degree, and strays by a third of one.
		rifle.Handling = gait.NewHandling(g, "recoil", gait.HandlingRules{Kick: 0.012, Sway: 0.004, Bloom: 0.004})
		// Those behind a wall hear a shot or a blast, and can place it to within a room.
		earshot := gait.Earshot{Range: 40, Cell: 8}
		rifle.Earshot, rocket.Earshot = earshot, earshot
	}
	a.Rifle, a.Rocket = gait.NewHitscan(g, "rifle", rifle), gait.NewProjectile(g, "rocket", rocket)
}

func (a *Arena) spendBullet(s *gait.Step) bool {
	ammo := a.Ammo.Edit(s)
	if ammo.Bullets == 0 {
		return false
	}
	ammo.Bullets--
	if ammo.Bullets == 0 {
		ammo.LoadedAt = s.Now() + s.Ticks(reloadTime)
	}
	return true
}

func (a *Arena) spendRocket(s *gait.Step) bool {
	ammo := a.Ammo.Edit(s)
	if ammo.Rockets == 0 {
		return false
	}
	ammo.Rockets--
	return true
}

func (a *Arena) wound(r *gait.Room, shooter gait.Entity, hit gait.Hit) {
	if hit.Head {
		a.hurt(r, Blow{By: shooter, On: hit.Entity, Cause: Headshot}, headshotDamage)
	} else {
		a.hurt(r, Blow{By: shooter, On: hit.Entity, Cause: Bullet}, bulletDamage)
	}
}

// explode hurts and throws everyone who is not behind cover. The shooter is hurt less, so rocket jumps are worthwhile.
func (a *Arena) explode(r *gait.Room, shooter gait.Entity, hit gait.Hit) {
	for _, victim := range r.Sight(0).Overlap(hit.Point, blastRadius) {
		force := 1 - victim.Distance/blastRadius
		damage := int(blastDamage * force)
		if victim.Entity == shooter {
			damage /= 3
		}
		if a.hurt(r, Blow{By: shooter, On: victim.Entity, Cause: Blast}, damage) {
			pose, _ := r.Pose(victim.Entity)
			away := pose.Pos.Sub(hit.Point).Ground().Limit(1).AtHeight(1).Unit()
			r.Launch(victim.Entity, away.Scale(geom.Lerp(blastSpeed/3, blastSpeed, force)))
		}
	}
}
