// Times ez-tree on its large oak.

// It asks for its textures as it loads, which takes a document.
const image = { addEventListener() {}, removeEventListener() {} };
Object.assign(globalThis, { document: { createElementNS: () => image } });
const { Tree } = await import("@dgreenheck/ez-tree");

const tree = new Tree();
tree.loadPreset("Oak Large");
const times = Array.from({ length: 61 }, () => {
  const start = performance.now();
  tree.generate();
  return performance.now() - start;
});
// The first runs are those of the compiler.
const milliseconds = times.slice(20).sort((a, b) => a - b)[20];
console.log(`ez-tree's large oak: ${milliseconds.toFixed(1)} ms, ${tree.vertexCount} vertices`);

export {};
