// Plays a model in three.js, for e2e_rig_test.go. It takes the SDK's node_modules, the model, its scale and its turn, and prints
// for some moments of every clip each bone's matrix, and the bone that each of a grid of rays meets on the skinned mesh.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [modules, file, scale, turn] = process.argv.slice(2);
const THREE = await import(pathToFileURL(`${modules}/three/build/three.module.js`));
const { GLTFLoader } = await import(pathToFileURL(`${modules}/three/examples/jsm/loaders/GLTFLoader.js`));

const noTextures = () => ({ name: "no textures", loadTexture: async () => null });
const bytes = new Uint8Array(readFileSync(file));
const { scene, animations } = await new GLTFLoader().register(noTextures).parseAsync(bytes.buffer, "");
scene.scale.setScalar(Number(scale));
scene.rotation.y = Number(turn);

function boneAt({ object, face, barycoord }) {
  const weightsOfCorners = barycoord.toArray();
  const corner = [face.a, face.b, face.c][weightsOfCorners.indexOf(Math.max(...weightsOfCorners))];
  const { skinIndex, skinWeight } = object.geometry.attributes;
  const weights = [0, 1, 2, 3].map((i) => skinWeight.getComponent(corner, i));
  return object.skeleton.bones[skinIndex.getComponent(corner, weights.indexOf(Math.max(...weights)))].userData.name;
}

const mixer = new THREE.AnimationMixer(scene);
const moments = [];
for (const clip of animations) {
  for (const share of [0.13, 0.61, 0.97]) {
    mixer.stopAllAction();
    mixer.clipAction(clip).play().time = share * clip.duration;
    mixer.update(0);
    scene.updateMatrixWorld(true);
    const [bones, rays] = [{}, []];
    scene.traverse((node) => {
      if (node.isBone) bones[node.userData.name] = node.matrixWorld.toArray();
      if (node.isSkinnedMesh) node.computeBoundingSphere();
    });
    const way = new THREE.Vector3(Math.sin(moments.length), 0, Math.cos(moments.length));
    for (let i = 0; i < 256; i++) {
      const [aside, height] = [((i % 16) + share) / 8 - 1, (Math.floor(i / 16) + share) / 8];
      const from = new THREE.Vector3(way.z * aside, height, -way.x * aside).addScaledVector(way, -5);
      const [hit] = new THREE.Raycaster(from, way).intersectObject(scene);
      rays.push({ from, way, bone: hit ? boneAt(hit) : "" });
    }
    moments.push({ clip: clip.name, seconds: clip.duration, time: share * clip.duration, bones, rays });
  }
}
console.log(JSON.stringify(moments));
