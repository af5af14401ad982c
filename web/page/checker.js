// Starts the Worker, and gives it one request at a time.

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
function fromBase64(text) {
  // Newer browsers do this themselves, many times as fast.
  if ("fromBase64" in Uint8Array && typeof Uint8Array.fromBase64 === "function") {
    return Uint8Array.fromBase64(text);
  }
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = characters.charCodeAt(i);
  }
  return bytes;
}

/**
 * Decodes a piece of the module here, since the Worker is busy unpacking the one before it.
 * @param {Worker} worker
 * @param {HTMLTemplateElement} holder
 */
function sendPiece(worker, holder) {
  try {
    const piece = fromBase64(holder.content.textContent);
    worker.postMessage({ piece }, [piece.buffer]);
  } catch {
    // The page is damaged. Without this piece the Worker cannot start, and it says so.
  }
}

/**
 * Gives a Worker each piece of the module as soon as the browser has parsed it.
 * @param {Worker} worker
 */
function sendModule(worker) {
  let sent = 0;
  const observer = new MutationObserver(sendParsedPieces);

  function sendParsedPieces() {
    const isPageParsed = document.readyState !== "loading";
    /** @type {HTMLTemplateElement[]} */
    const pieces = Array.from(document.querySelectorAll("template[data-module]"));
    if (!isPageParsed) {
      pieces.pop(); // the parser may be in the middle of it
    }
    for (const piece of pieces.slice(sent)) {
      sendPiece(worker, piece);
    }
    sent = pieces.length;
    if (isPageParsed) {
      worker.postMessage({ piece: null });
      observer.disconnect();
      document.removeEventListener("readystatechange", sendParsedPieces);
    }
  }

  observer.observe(document.body, { childList: true });
  document.addEventListener("readystatechange", sendParsedPieces);
  sendParsedPieces();
}

class Checker {
  #worker = Checker.#start();
  /** Ends the request that is running, if there is one. @type {((outcome: Outcome | null) => void) | null} */
  #finish = null;

  static #start() {
    const source = new Blob([element("worker-source", HTMLScriptElement).text], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(source));
    sendModule(worker);
    return worker;
  }

  /**
   * Checks some files, in place of any that are still being checked.
   * @param {Subject[]} subjects
   * @param {Trust} trust
   * @param {(share: number) => void} onProgress
   * @returns {Promise<Outcome | null>} null if the request was stopped or replaced
   */
  check(subjects, trust, onProgress) {
    this.stop();
    return new Promise((resolve) => {
      this.#finish = resolve;
      /** @param {MessageEvent<FromWorker>} event */
      this.#worker.onmessage = ({ data }) => {
        if ("share" in data) {
          onProgress(data.share);
          return;
        }
        this.#finish = null;
        // A problem that is not in a field may have ended the module, so the next request gets a new one.
        if ("problem" in data.outcome && !data.outcome.field) {
          this.#restart();
        }
        resolve(data.outcome);
      };
      this.#worker.postMessage({ subjects, trust });
    });
  }

  /** A running check cannot be interrupted, so its Worker is replaced. */
  stop() {
    if (this.#finish) {
      this.#finish(null);
      this.#finish = null;
      this.#restart();
    }
  }

  #restart() {
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = Checker.#start();
  }
}
