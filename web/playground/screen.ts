import { type Camera, type Scene, WebGLRenderer } from "three";

/**
 * Gets pictures onto the canvas. Showing a software-drawn picture blocks the page until it is
 * finished, which would hold up packets and keys. So there it is drawn aside, and shown once done.
 */
export class Screen {
  readonly #renderer: WebGLRenderer;
  readonly #gl: WebGL2RenderingContext;
  readonly #aside: { canvas: OffscreenCanvas; shownOn: ImageBitmapRenderingContext } | undefined;
  #drawing: WebGLSync | null = null;

  constructor(canvas: HTMLCanvasElement, software: boolean, antialias: boolean) {
    const shownOn = software ? canvas.getContext("bitmaprenderer", { alpha: false }) : null;
    this.#aside = shownOn ? { canvas: new OffscreenCanvas(1, 1), shownOn } : undefined;
    this.#renderer = new WebGLRenderer({ canvas: this.#aside?.canvas ?? canvas, antialias });
    this.#renderer.shadowMap.enabled = true;
    this.#gl = this.#renderer.getContext() as WebGL2RenderingContext;
  }

  /** Shows the last picture if it is finished, and reports whether the next may be drawn. */
  ready(): boolean {
    if (!this.#drawing) return true;
    if (this.#gl.getSyncParameter(this.#drawing, this.#gl.SYNC_STATUS) === this.#gl.UNSIGNALED) return false;
    this.#gl.deleteSync(this.#drawing);
    this.#drawing = null;
    if (!this.#gl.isContextLost())
      this.#aside?.shownOn.transferFromImageBitmap(this.#aside.canvas.transferToImageBitmap());
    return true;
  }

  draw(scene: Scene, camera: Camera): void {
    this.#renderer.render(scene, camera);
    if (!this.#aside) return;
    this.#drawing = this.#gl.fenceSync(this.#gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.#gl.flush();
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.#renderer.setDrawingBufferSize(width, height, pixelRatio);
  }
}

/** Reports whether WebGL here runs on the processor. */
export function rendersInSoftware(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) throw new Error("this browser has no WebGL 2, which the playground draws with");
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  const name = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}
