// The Worker, which runs the checks so that the page stays responsive. Go's wasm_exec.js comes before it.

/** Takes the pieces of the compressed module. @type {ReadableStreamDefaultController<BufferSource>} */
let pieces;

/** Becomes true once assayCheck can be called, or false if it never can. */
const started = start().then(
  () => true,
  () => false,
);

/** Unpacks and compiles the module while its pieces arrive. */
async function start() {
  const compressed = new ReadableStream({
    start(controller) {
      pieces = controller;
    },
  });
  const stream = compressed.pipeThrough(new DecompressionStream("gzip"));
  const response = new Response(stream, { headers: { "Content-Type": "application/wasm" } });
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(response, go.importObject);
  // This returns as soon as the module's main function has defined assayCheck and is waiting.
  void go.run(instance);
}

/** @param {Uint8Array<ArrayBuffer> | null} piece is null after the last */
function takePiece(piece) {
  try {
    if (piece === null) {
      pieces.close();
    } else {
      pieces.enqueue(piece);
    }
  } catch {
    // Unpacking has failed on an earlier piece, and start has failed with it.
  }
}

/** @param {FromWorker} message */
function send(message) {
  postMessage(message);
}

/**
 * @param {Subject[]} subjects
 * @param {Trust} trust
 * @returns {Job}
 */
function newJob(subjects, trust) {
  let total = 0;
  /** How many bytes come before each file. */
  const starts = subjects.map((subject) => {
    total += subject.content.size;
    return total - subject.content.size;
  });
  let current = 0;
  /** @param {number} offset within the current file */
  const showProgress = (offset) => send({ share: ((starts[current] ?? 0) + offset) / Math.max(total, 1) });

  const files = subjects.map(({ name, inFolder, content }) => ({
    name,
    inFolder,
    size: content.size,
    /** @type {Job["files"][number]["read"]} */
    read(offset, length) {
      showProgress(offset);
      try {
        return new Uint8Array(new FileReaderSync().readAsArrayBuffer(content.slice(offset, offset + length)));
      } catch {
        return null;
      }
    },
  }));
  return {
    ...trust,
    files,
    onFile(index) {
      current = index;
    },
  };
}

/** @param {MessageEvent<ToWorker>} event */
self.onmessage = async ({ data }) => {
  if ("piece" in data) {
    takePiece(data.piece);
    return;
  }
  if (!(await started)) {
    const problem =
      "The checks could not start. Get a complete copy of this page, " +
      "and open it in a recent Chrome, Edge, Firefox or Safari.";
    send({ outcome: { problem } });
    return;
  }
  // The module returns nothing, or throws, only if it has ended. Running out of memory does that.
  const ended = { problem: "The check ran out of memory, so nothing was checked. Try fewer or smaller files." };
  try {
    send({ outcome: assayCheck(newJob(data.subjects, data.trust)) ?? ended });
  } catch {
    send({ outcome: ended });
  }
};
