/**
 * Fetches and unpacks the gzipped program.
 * @param {string} path
 * @param {(bytes: number, total: number) => void} onProgress `total` is 0 if the host gives none.
 * @returns {Promise<ArrayBuffer>}
 */
export async function download(path, onProgress) {
  const response = await fetch(path);
  if (!response.ok || !response.body) {
    throw new Error(`Cannot fetch ${path}: the server answered ${response.status}.`);
  }
  const total = Number(response.headers.get("Content-Length"));
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      bytes += chunk.byteLength;
      onProgress(bytes, total);
      stream.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).arrayBuffer();
}
