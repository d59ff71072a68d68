/** What a game's page gets as "gait/stage": the playground's picture, for three.js. */

export { FollowCamera, type Look } from "./camera.js";
export { Crowd, playerColour } from "./crowd.js";
export { byId } from "./dom.js";
export { type Finish, Materials, paint } from "./material.js";
export { fetchSceneries, type Sceneries, type Scenery } from "./scenery.js";
export { rendersInSoftware } from "./screen.js";
export { Trail } from "./trail.js";
export { type Picture, View } from "./view.js";
