// The pine of `pine` in executor/lab/src/models.rs. Its trunk and its boughs share one picture and one draw.

import * as THREE from "three";

export const HEIGHT = 8.5;
/** A sphere round the pine, about half its height. */
export const RADIUS = 0.56 * HEIGHT;

const BOUGHS = 560;
const GOLDEN_ANGLE = 2.399963;
const GOLDEN_RATIO = 0.618034;

/** A round leaf, with bark in one corner. */
export function picture() {
  const pixels = new Uint8Array(64 * 64 * 4);
  for (let at = 0; at < 64 * 64; at++) {
    const [x, y] = [at % 64, at >> 6];
    const alpha = Math.hypot(x - 31.5, y - 31.5) < 26 ? 255 : 0;
    pixels.set(x < 4 && y < 4 ? [150, 70, 30, 255] : [60, 150, 40, alpha], 4 * at);
  }
  const texture = new THREE.DataTexture(pixels, 64, 64);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.magFilter = THREE.LinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

/**
 * @param {number} share Of its boughs. The rest are enlarged to keep their area.
 * @returns {THREE.BufferGeometry}
 */
export function pine(share) {
  const sides = share < 1 ? 5 : 12;
  const trunk = new THREE.CylinderGeometry(HEIGHT / 30, HEIGHT / 30, 0.7 * HEIGHT, sides, 1, true);
  trunk
    .translate(0, 0.35 * HEIGHT, 0)
    .getAttribute("uv")
    .array.fill(1 / 32);
  /** @type {THREE.BufferGeometry[]} */
  const parts = [trunk];
  for (let number = 0; number < BOUGHS; number++) {
    if ((number * GOLDEN_RATIO * 7) % 1 >= share) {
      continue;
    }
    const rise = number / BOUGHS;
    const length = HEIGHT * (0.26 * (1 - rise) + 0.03);
    const growth = Math.sqrt(1 / share);
    const bough = new THREE.PlaneGeometry(0.3 * length * growth, 0.8 * length * growth);
    bough.rotateX(Math.PI / 2).translate(0, 0, 0.6 * length);
    bough.rotateX(0.5 + (number % 7) / 10).rotateY(number * GOLDEN_ANGLE);
    parts.push(bough.translate(0, HEIGHT * (0.25 + 0.75 * rise), 0));
  }
  const whole = new THREE.BufferGeometry();
  for (const name of ["position", "normal", "uv"]) {
    const values = parts.flatMap((part) => [...part.getAttribute(name).array]);
    const width = trunk.getAttribute(name).itemSize;
    whole.setAttribute(name, new THREE.Float32BufferAttribute(values, width));
  }
  let first = 0;
  const indices = parts.flatMap((part) => {
    const own = [...(part.index?.array ?? [])].map((index) => first + index);
    first += part.getAttribute("position").count;
    return own;
  });
  return whole.setIndex(indices);
}
