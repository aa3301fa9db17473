// The forest of executor/lab/src/forest.rs in three.js, with instancing, a BVH for culling, and three LODs.
// It sets `figures` to a promise of what the trees add to a frame from each view.

import { InstancedMesh2 } from "@three.ez/instanced-mesh";
import * as THREE from "three";
import { impostor } from "./impostor.js";
import { picture, pine } from "./pine.js";

const [WIDTH, ROWS] = [640, 360];
const SPAN = 1536;
const TREES = 200_000;
const PAIRS = 3;
/** Each view is the mean of this many places, 50 m apart. */
const PLACES = 12;
/** The eye moves on until no trunk is within this many metres. */
const ELBOW_ROOM = 3;
/** The eye's height, and how far it looks down, in degrees. */
const VIEWS = { ground: [1.7, 0], air: [50, 17] };
/** Where the simplified mesh and the impostor start, in metres. */
const LODS = [10, 50];

const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(WIDTH, ROWS);
document.body.append(renderer.domElement);
const toSun = new THREE.Vector3(0.45, 0.766, 0.46).normalize();

/** @type {THREE.Vector3[]} The trunks along the eye's way. */
const trunks = [];

function plantForest() {
  const [map, whole] = [picture(), pine(1)];
  const leaves = () =>
    new THREE.MeshLambertMaterial({ map, alphaTest: 0.5, side: THREE.DoubleSide });
  const far = impostor(renderer, whole, map, toSun);
  const forest = new InstancedMesh2(whole, leaves(), { capacity: TREES, renderer });
  forest.addLOD(pine(0.3), leaves(), LODS[0]).addLOD(...far, LODS[1]);
  // An R2 sequence, jittered so that it forms no rows.
  const random = () => THREE.MathUtils.seededRandom();
  THREE.MathUtils.seededRandom(1);
  forest.addInstances(TREES, (tree, number) => {
    const along = (/** @type {number} */ step) =>
      (((number * step) % 1) * 2 - 1) * SPAN + 5 * (random() - 0.5);
    tree.position.set(along(0.7548776662), 0, along(0.569840291));
    if (Math.abs(tree.position.z) < ELBOW_ROOM) {
      trunks.push(tree.position.clone());
    }
    tree.rotateY(2 * Math.PI * random());
  });
  forest.computeBVH();
  // Sorting by distance costs it more than it saves.
  forest.sortObjects = false;
  return forest;
}

/** @param {number[]} values */
function median(values) {
  return values.sort((a, b) => a - b)[values.length >> 1];
}

async function measure() {
  const [scene, forest, sun] = [new THREE.Scene(), plantForest(), new THREE.DirectionalLight()];
  const plane = new THREE.PlaneGeometry(2 * SPAN, 2 * SPAN).rotateX(-Math.PI / 2);
  const ground = new THREE.Mesh(plane, new THREE.MeshLambertMaterial({ color: 0xff00ff }));
  sun.position.copy(toSun);
  sun.intensity = 2.2;
  scene.add(ground, forest, sun, new THREE.AmbientLight()).background = new THREE.Color(0x6699cc);
  const camera = new THREE.PerspectiveCamera(60, WIDTH / ROWS, 0.1, 1200);
  const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * WIDTH * ROWS)];
  /**
   * The milliseconds until a frame has been handed over, and until it has been drawn.
   * @param {boolean} hasTrees
   */
  const frame = (hasTrees) => {
    forest.visible = hasTrees;
    const start = performance.now();
    renderer.render(scene, camera);
    const handed = performance.now() - start;
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return [handed, performance.now() - start];
  };
  /** @type {Record<string, Record<string, number>>} */
  const figures = {};
  for (const [name, [height, degrees]] of Object.entries(VIEWS)) {
    const means = { cpu_ms: 0, added_ms: 0, draws: 0, cover: 0 };
    for (let place = 0; place < PLACES; place++) {
      let x = 50 * place;
      while (trunks.some((it) => Math.hypot(it.x - x, it.z) < ELBOW_ROOM)) {
        x += 0.5;
      }
      camera.position.set(x, height, 0);
      camera.lookAt(x, height - Math.tan(THREE.MathUtils.degToRad(degrees)), 1);
      await new Promise((resume) => setTimeout(resume));
      frame(true);
      const times = Array.from({ length: PAIRS }, () => [frame(false), frame(true)]);
      const added = (/** @type {number} */ at) => median(times.map((it) => it[1][at] - it[0][at]));
      gl.readPixels(0, 0, WIDTH, ROWS, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      const leaves = pixels.filter(
        (g, at) => at % 4 === 1 && g > pixels[at - 1] && g > pixels[at + 1],
      );
      means.cpu_ms += added(0) / PLACES;
      means.added_ms += added(1) / PLACES;
      means.draws += (renderer.info.render.calls - 1) / PLACES;
      means.cover += leaves.length / (WIDTH * ROWS * PLACES);
    }
    figures[name] = means;
  }
  return figures;
}

Object.assign(window, { figures: measure() });
