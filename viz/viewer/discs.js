// Draws very many anti-aliased discs with WebGL 2: as instanced quads, or as points where they are a few pixels wide.

const VERTEX_SHADER = `
layout(location = 0) in vec3 disc;  // x, y and radius in device pixels
layout(location = 1) in vec4 bgr;
uniform vec2 viewport;
flat out vec3 shape;
flat out vec3 colour;
void main() {
  shape = vec3(disc.x, viewport.y - disc.y, disc.z);
  colour = bgr.bgr;
  float reach = disc.z + 1.0;
#ifdef POINTS
  gl_PointSize = 2.0 * reach;
  vec2 place = shape.xy;
#else
  vec2 place = shape.xy + reach * (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0);
#endif
  gl_Position = vec4(place / viewport * 2.0 - 1.0, 0.0, 1.0);
}`;

const FRAGMENT_SHADER = `
precision highp float;
flat in vec3 shape;
flat in vec3 colour;
uniform vec3 ink;
out vec4 pixel;
void main() {
  vec2 offset = gl_FragCoord.xy - shape.xy;
  // A disc under a pixel wide is drawn wider and fainter, so that it keeps its area and does not twinkle.
  float radius = max(shape.z, 0.7);
  float depth = radius - length(offset);
  float cover = clamp(depth + 0.5, 0.0, 1.0);
#ifdef POINTS
  // A soft edge one pixel wide adds pi / 12 to the area.
  pixel = vec4(colour, cover * shape.z * shape.z / (radius * radius + 1.0 / 12.0));
#else
  // The rim keeps a ball visible on a floor of its own colour, and sets touching balls apart.
  float detail = smoothstep(3.0, 9.0, radius);
  float rim = clamp(min(0.06 * radius + 0.6, 2.5) - depth + 0.5, 0.0, 1.0);
  float light = dot(offset / radius, vec2(-0.45, 0.89));
  vec3 shaded = mix(colour, vec3(step(0.0, light)), 0.13 * abs(light) * detail);
  pixel = vec4(mix(shaded, ink, 0.28 * rim * detail) * cover, cover);
#endif
}`;

/** Radius in device pixels below which a disc is a point: one vertex, and no detail. */
const POINT_RADIUS = 3;
const WORDS_PER_DISC = 4;

/** A growing list of discs in the layout that the vertex shader reads. */
class DiscList {
  count = 0;
  floats = new Float32Array(1024 * WORDS_PER_DISC);
  #words = new Uint32Array(this.floats.buffer);

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   * @param {number} colour
   */
  push(x, y, radius, colour) {
    const at = this.count++ * WORDS_PER_DISC;
    if (at === this.floats.length) {
      const words = new Uint32Array(2 * at);
      words.set(this.#words);
      this.#words = words;
      this.floats = new Float32Array(words.buffer);
    }
    this.floats[at] = x;
    this.floats[at + 1] = y;
    this.floats[at + 2] = radius;
    this.#words[at + 3] = colour;
  }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {boolean} asPoints
 */
function makePass(gl, asPoints) {
  const program = gl.createProgram();
  for (const [type, source] of new Map([
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, `#version 300 es\n${asPoints ? "#define POINTS" : ""}\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(`WebGL failed: ${gl.getProgramInfoLog(program)}`);

  const layout = gl.createVertexArray();
  const buffer = gl.createBuffer();
  gl.bindVertexArray(layout);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 4 * WORDS_PER_DISC, 0);
  gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, 4 * WORDS_PER_DISC, 12);
  for (const attribute of [0, 1]) {
    gl.enableVertexAttribArray(attribute);
    gl.vertexAttribDivisor(attribute, asPoints ? 0 : 1);
  }
  return { program, layout, buffer, asPoints, discs: new DiscList() };
}

export class DiscPainter {
  #gl;
  #points;
  #quads;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("this browser has WebGL 2 turned off, or lacks it");
    this.#gl = gl;
    this.#points = makePass(gl, true);
    this.#quads = makePass(gl, false);
    gl.enable(gl.BLEND);
  }

  /**
   * @param {number} x In device pixels, from the top left.
   * @param {number} y
   * @param {number} radius
   * @param {number} colour
   */
  add(x, y, radius, colour) {
    (radius < POINT_RADIUS ? this.#points : this.#quads).discs.push(x, y, radius, colour);
  }

  /**
   * Replaces the picture with the discs added since the last call.
   * @param {number} ink The colour that rims lean to.
   * @param {number[]} clip x, y, width and height in device pixels, from the top left.
   */
  paint(ink, [x, y, width, height]) {
    const gl = this.#gl;
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.disable(gl.SCISSOR_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(Math.round(x), Math.round(gl.canvas.height - y - height), Math.round(width), Math.round(height));
    for (const { program, layout, buffer, asPoints, discs } of [this.#points, this.#quads]) {
      if (discs.count === 0) continue;
      gl.useProgram(program);
      gl.uniform2f(gl.getUniformLocation(program, "viewport"), gl.canvas.width, gl.canvas.height);
      gl.uniform3fv(
        gl.getUniformLocation(program, "ink"),
        [16, 8, 0].map((shift) => ((ink >> shift) & 255) / 255),
      );
      gl.bindVertexArray(layout);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, discs.floats, gl.STREAM_DRAW, 0, discs.count * WORDS_PER_DISC);
      if (asPoints) {
        // Balls do not overlap, so those that share a pixel add up rather than hide each other.
        gl.blendFunc(gl.SRC_ALPHA_SATURATE, gl.ONE);
        gl.drawArrays(gl.POINTS, 0, discs.count);
      } else {
        gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
        gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, discs.count);
      }
      discs.count = 0;
    }
  }
}
