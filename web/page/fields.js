// The fields in which a person adds a signature, keys or an expected hash.

/**
 * Returns one of the page's own elements.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} with the id ${id}`);
  }
  return found;
}

/**
 * @param {string} id of a button
 * @param {() => void} action
 */
function onClick(id, action) {
  element(id, HTMLButtonElement).addEventListener("click", action);
}

/**
 * Makes a button open a hidden file input.
 * @param {string} buttonId
 * @param {string} inputId
 * @param {(files: File[]) => void} take
 */
function onPick(buttonId, inputId, take) {
  const input = element(inputId, HTMLInputElement);
  onClick(buttonId, () => input.click());
  input.addEventListener("change", () => {
    const files = Array.from(input.files ?? []);
    input.value = ""; // otherwise picking the same file again would do nothing
    take(files);
  });
}

/** @type {Record<keyof Trust, HTMLInputElement | HTMLTextAreaElement>} */
const fields = {
  signerKey: element("signerKey", HTMLTextAreaElement),
  signature: element("signature", HTMLTextAreaElement),
  expectedHash: element("expectedHash", HTMLInputElement),
  registryKey: element("registryKey", HTMLInputElement),
};

/** The file that a field was filled from, until the person edits that field. @type {Map<keyof Trust, Given>} */
const chosenFiles = new Map();

/** The fields that can be filled from a file. */
const fileFieldNames = /** @type {const} */ (["signerKey", "signature"]);

/** No list of keys that a person would check by eye is larger. */
const maxFieldFileSize = 1 << 20;

/**
 * @param {keyof Trust} name
 * @param {File} file
 * @param {() => void} recheck is called if the file was taken
 */
async function takeFieldFile(name, file, recheck) {
  if (file.size > maxFieldFileSize) {
    showFieldProblem(name, "That file is over 1 MiB, so it is neither a key nor a signature.");
    return;
  }
  const content = new Uint8Array(await file.arrayBuffer());
  chosenFiles.set(name, { content, fileName: file.name });
  fields[name].value = new TextDecoder().decode(content);
  recheck();
}

/** @returns {Trust} */
function readFields() {
  /** @param {keyof Trust} name */
  const given = (name) =>
    chosenFiles.get(name) ?? { content: new TextEncoder().encode(fields[name].value), fileName: "" };
  return {
    signerKey: given("signerKey"),
    signature: given("signature"),
    registryKey: given("registryKey"),
    expectedHash: fields.expectedHash.value,
  };
}

/**
 * @param {keyof Trust} name
 * @param {string} message
 */
function showFieldProblem(name, message) {
  const problem = element(`${name}-problem`, HTMLParagraphElement);
  problem.textContent = message;
  problem.hidden = false;
  fields[name].setAttribute("aria-invalid", "true");
  focusField(name);
}

/** @param {keyof Trust} name */
function focusField(name) {
  element("trust", HTMLDetailsElement).open = true;
  fields[name].focus();
}

function clearFieldProblems() {
  for (const field of Object.values(fields)) {
    const problem = element(`${field.id}-problem`, HTMLParagraphElement);
    problem.textContent = "";
    problem.hidden = true;
    field.removeAttribute("aria-invalid");
  }
}

/**
 * @param {() => void} recheck is called when the fields are ready to be used
 * @param {() => void} outdate is called when they no longer match the report
 */
function setUpFields(recheck, outdate) {
  for (const [name, field] of /** @type {[keyof Trust, HTMLElement][]} */ (Object.entries(fields))) {
    field.addEventListener("input", () => {
      chosenFiles.delete(name);
      outdate();
    });
    field.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && field instanceof HTMLInputElement) {
        recheck();
      }
    });
  }
  for (const name of fileFieldNames) {
    onPick(`${name}-choose`, `${name}-file`, async ([file]) => {
      if (file) {
        await takeFieldFile(name, file, recheck);
      }
    });
  }
  onClick("check-again", recheck);
  onClick("clear-trust", () => {
    chosenFiles.clear();
    for (const field of Object.values(fields)) {
      field.value = "";
    }
    recheck();
  });
}
