// Answers each scene on standard input with a result, as gait.go does. Rapier keeps its default settings.
import { createInterface } from "node:readline";
import rapier from "@dimforge/rapier3d-deterministic-compat";

const vector = (v) => ({ x: v.X, y: v.Y, z: v.Z });

function run(scene) {
  const world = new rapier.World({ x: 0, y: -scene.Gravity, z: 0 });
  world.timestep = 1 / scene.Hz;
  world.createCollider(rapier.ColliderDesc.cuboid(200, 1, 200).setTranslation(0, -1, 0).setFriction(scene.Friction));
  const bodies = scene.Bodies.map((b) => {
    const body = world.createRigidBody(
      rapier.RigidBodyDesc.dynamic()
        .setTranslation(b.Pos.X, b.Pos.Y, b.Pos.Z)
        .setRotation({ ...vector(b.Rot), w: b.Rot.W })
        .setLinvel(b.Vel.X, b.Vel.Y, b.Vel.Z)
        .setAngvel(vector(b.Spin))
        .setCanSleep(false),
    );
    const half = b.Width / 2;
    const shape = b.Ball ? rapier.ColliderDesc.ball(half) : rapier.ColliderDesc.cuboid(half, half, half);
    world.createCollider(shape.setMass(1).setFriction(scene.Friction), body);
    return body;
  });
  const Micros = [];
  for (let i = 0; i < scene.Steps; i++) {
    const start = performance.now();
    world.step();
    Micros.push(1000 * (performance.now() - start));
  }
  const Height = bodies.reduce((sum, body) => sum + body.translation().y, 0) / bodies.length;
  world.free();
  return { Micros, Height };
}

await rapier.init();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(run(JSON.parse(line))));
}
