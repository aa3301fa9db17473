// A hemi-octahedral impostor: colours and normals from a grid of directions, of which the nearest three are
// blended. It writes no depth of its own, so the early depth test holds.

import * as THREE from "three";
import { HEIGHT, RADIUS } from "./pine.js";

const FRAMES = 16;
const PIXELS = 2048;

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Mesh} mesh
 * @returns {THREE.Texture}
 */
function bake(renderer, mesh) {
  const options = { generateMipmaps: true, minFilter: THREE.LinearMipmapLinearFilter };
  const target = new THREE.WebGLRenderTarget(PIXELS, PIXELS, options);
  const camera = new THREE.OrthographicCamera(-RADIUS, RADIUS, RADIUS, -RADIUS, 0, 2 * RADIUS);
  const side = PIXELS / FRAMES;
  target.scissorTest = true;
  for (let frame = 0; frame < FRAMES * FRAMES; frame++) {
    const [column, row] = [frame % FRAMES, Math.floor(frame / FRAMES)];
    const [u, v] = [column / (FRAMES - 1), row / (FRAMES - 1)];
    const [x, z] = [u - v, u + v - 1];
    camera.position.set(x, 1 - Math.abs(x) - Math.abs(z), z).setLength(RADIUS).y += HEIGHT / 2;
    camera.lookAt(0, HEIGHT / 2, 0);
    target.viewport.set(column * side, row * side, side, side);
    target.scissor.copy(target.viewport);
    target.texture.generateMipmaps = frame === 0 || frame === FRAMES * FRAMES - 1;
    renderer.setRenderTarget(target);
    renderer.render(mesh, camera);
  }
  renderer.setRenderTarget(null);
  return target.texture;
}

const VERTEX = `
#include <instanced_pars_vertex>
out vec2 within;
flat out vec2 frames[3];
flat out vec3 weights;
flat out vec3 sun;
uniform vec3 toSun;
void main() {
  #include <instanced_vertex>
  vec3 centre = (instanceMatrix * vec4(0.0, ${(HEIGHT / 2).toFixed(3)}, 0.0, 1.0)).xyz;
  vec3 toward = normalize(cameraPosition - centre), own = toward * mat3(instanceMatrix);
  own.y = max(own.y, 0.0);
  own /= abs(own.x) + own.y + abs(own.z);
  vec2 grid = min(0.5 + 0.5 * vec2(own.z + own.x, own.z - own.x), 0.9999) * ${FRAMES - 1}.0;
  vec2 first = floor(grid), part = grid - first;
  frames = vec2[3](first, first + (part.x > part.y ? vec2(1, 0) : vec2(0, 1)), first + 1.0);
  weights = vec3(1.0 - max(part.x, part.y), abs(part.x - part.y), min(part.x, part.y));
  vec3 right = normalize(cross(vec3(0, 1, 0), toward)), up = cross(toward, right);
  sun = toSun * mat3(right, up, toward);
  within = 0.5 + position.xy / ${(2 * RADIUS).toFixed(3)};
  gl_Position = projectionMatrix * viewMatrix * vec4(centre + right * position.x + up * position.y, 1.0);
}`;

const FRAGMENT = `
in vec2 within;
flat in vec2 frames[3];
flat in vec3 weights;
flat in vec3 sun;
uniform sampler2D colors, normals;
vec4 blended(sampler2D atlas) {
  return texture(atlas, (frames[0] + within) / ${FRAMES}.0) * weights.x
    + texture(atlas, (frames[1] + within) / ${FRAMES}.0) * weights.y
    + texture(atlas, (frames[2] + within) / ${FRAMES}.0) * weights.z;
}
void main() {
  vec4 color = blended(colors);
  if (color.a < 0.4) discard;
  vec3 normal = normalize(blended(normals).xyz / color.a * 2.0 - 1.0);
  gl_FragColor = vec4(color.rgb / color.a * (0.3 + 0.7 * max(dot(normal, sun), 0.0)), 1.0);
  #include <colorspace_fragment>
}`;

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Texture} map
 * @param {THREE.Vector3} toSun
 * @returns {[THREE.BufferGeometry, THREE.Material]}
 */
export function impostor(renderer, geometry, map, toSun) {
  const side = THREE.DoubleSide;
  const colored = new THREE.MeshBasicMaterial({ map, alphaTest: 0.5, side });
  const turned = new THREE.ShaderMaterial({
    side,
    uniforms: { map: { value: map } },
    vertexShader: `out vec2 at; out vec3 facing;
      void main() {
        at = uv; facing = normalMatrix * normal;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `in vec2 at; in vec3 facing; uniform sampler2D map;
      void main() {
        if (texture(map, at).a < 0.5) discard;
        gl_FragColor = vec4(facing * sign(facing.z) * 0.5 + 0.5, 1.0);
      }`,
  });
  renderer.setClearColor(0, 0);
  const [colors, normals] = [colored, turned].map((material) => ({
    value: bake(renderer, new THREE.Mesh(geometry, material)),
  }));
  const uniforms = { colors, normals, toSun: { value: toSun } };
  // The quad is trimmed to the pine's width, which saves half of its pixels.
  const quad = new THREE.PlaneGeometry(0.5 * HEIGHT, 2 * RADIUS);
  return [
    quad,
    new THREE.ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT }),
  ];
}
