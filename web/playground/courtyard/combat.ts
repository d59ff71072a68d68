import { aimAt, type Character, type Connection, type Entity, type Frame, type Vec3 } from "@gaitnet/sdk";
import { Sprite, SpriteMaterial, Vector3 } from "three";
import { playerColour } from "../crowd.js";
import { Instances } from "../instances.js";
import { report, toast } from "../toast.js";
import type { View } from "../view.js";
import { Flashes } from "./flashes.js";
import type { Hud } from "./hud.js";
import type { Blow, Courtyard, Shot } from "./types.js";

const gaugeMaterial = new SpriteMaterial({ color: "#ff5d73" });

/** The rifle, the blade and the dash. Each shows at once, as an effect of prediction, while damage waits for the room. */
export class Combat {
  readonly #game: Connection<Courtyard>;
  readonly #view: View;
  readonly #hud: Hud;
  readonly #flashes = new Flashes();
  /** A bar over the head of each other character that is hurt. */
  readonly #gauges = new Instances<Character>(
    ({ entity }) => entity,
    () => new Sprite(gaugeMaterial),
  );
  #frame: Frame;

  constructor(game: Connection<Courtyard>, view: View, hud: Hud, frame: Frame) {
    this.#game = game;
    this.#view = view;
    this.#hud = hud;
    this.#frame = frame;
    view.props.add(this.#flashes, this.#gauges);

    game.listen("rifle", (shot, shooter) => this.#showShot(shot, shooter));
    game.listen("swish", (_, swinger) => {
      view.characters.gesture(swinger, "slash");
      this.#flashes.sweep(() => this.#character(swinger));
    });
    game.listen("whoosh", (_, dasher) => {
      const character = this.#character(dasher);
      if (character) this.#flashes.wake(character.position, character.yaw, "#e6f6ff");
    });
    game.listen("hurt", (blow) => this.#showBlow(blow, 0.55));
    game.listen("knockout", (blow) => {
      this.#showBlow(blow, 1.3);
      if (blow.by === game.self) toast("Knockout!", "good");
      if (blow.on === game.self) toast("You were knocked out", "bad");
    });
  }

  async fire(eye: Vec3, at: Vec3): Promise<void> {
    report(await this.#game.send("rifle", aimAt(eye, at)));
  }

  async swing(): Promise<void> {
    const result = await this.#game.send("swing");
    report(result);
    if (result.status === "accepted" && result.reply.hits > 0) this.#hud.markHit(false);
  }

  async dash(): Promise<void> {
    report(await this.#game.send("dash"));
  }

  update(seconds: number, frame: Frame): void {
    this.#frame = frame;
    this.#flashes.update(seconds);
    const health = ({ entity }: Character) => this.#game.get("health", entity)?.points ?? 100;
    const hurt = frame.others.filter((other) => health(other) !== 100);
    this.#gauges.update(hurt, (gauge, other) => {
      gauge.position.copy(other.position).y += other.height + 0.3;
      gauge.scale.set(0.009 * health(other), 0.07, 1);
    });
  }

  #character(entity: Entity): Character | undefined {
    return entity === this.#game.self ? this.#frame.own : this.#frame.others.find((other) => other.entity === entity);
  }

  #showShot({ from, hit }: Shot, shooter: Entity): void {
    this.#view.characters.gesture(shooter, "point");
    // From the chest, since a line from the eye would hide behind the head.
    this.#flashes.tracer(new Vector3(0, -0.35, 0).add(from), hit.point, playerColour(shooter));
    this.#flashes.burst(hit.point, hit.entity ? 0.25 : 0.15, "#ffe9a8");
    if (shooter === this.#game.self && hit.entity) this.#hud.markHit(hit.head);
  }

  #showBlow({ on }: Blow, radius: number): void {
    const victim = this.#character(on);
    if (victim) this.#flashes.burst(new Vector3(0, 1.1, 0).add(victim.position), radius, "#ff5d73");
    if (on === this.#game.self) this.#hud.flinch();
  }
}
