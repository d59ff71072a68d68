import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

declare global {
  const gltf: GLTF;
}
