// The fields in which a person adds a signature, keys, an expected hash or a paper.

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
  printed: element("printed", HTMLTextAreaElement),
};

/** The file that a field was filled from, until the person edits that field. @type {Map<keyof Trust, Given>} */
const chosenFiles = new Map();

/** The fields that can be filled from a file. */
const fileFieldNames = /** @type {const} */ (["signerKey", "signature", "printed"]);

/** No list of keys that a person would check by eye is larger. */
const maxFieldFileSize = 1 << 20;

/** The limit of the reader of manuscripts. */
const maxManuscriptSize = 128 << 20;

/**
 * @param {keyof Trust} name
 * @param {File} file
 * @param {() => void} recheck is called if the file was taken
 */
async function takeFieldFile(name, file, recheck) {
  if (name === "printed") {
    await takeManuscript(file, recheck);
    return;
  }
  if (file.size > maxFieldFileSize) {
    showFieldProblem(name, "That file is over 1 MiB, so it is neither a key nor a signature.");
    return;
  }
  const content = new Uint8Array(await file.arrayBuffer());
  chosenFiles.set(name, { content, fileName: file.name });
  fields[name].value = new TextDecoder().decode(content);
  recheck();
}

/**
 * A manuscript is not text that a field could show, so its name stands beside the empty field.
 * @param {File} file
 * @param {() => void} recheck is called if the file was taken
 */
async function takeManuscript(file, recheck) {
  if (file.size > maxManuscriptSize) {
    showFieldProblem("printed", "That file is over 128 MiB. Paste the sentence with the result instead.");
    return;
  }
  chosenFiles.set("printed", { content: new Uint8Array(await file.arrayBuffer()), fileName: file.name });
  fields.printed.value = "";
  showManuscriptName();
  recheck();
}

function showManuscriptName() {
  element("printed-chosen", HTMLElement).textContent = chosenFiles.get("printed")?.fileName ?? "";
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
    printed: given("printed"),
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
  element(sectionOf(name), HTMLDetailsElement).open = true;
  fields[name].focus();
}

/**
 * Returns the id of the folding section that has a field.
 * @param {keyof Trust} name
 */
function sectionOf(name) {
  return name === "printed" ? "paper" : "trust";
}

/** @param {"paper" | "trust"} section */
function clearSection(section) {
  for (const name of /** @type {(keyof Trust)[]} */ (Object.keys(fields))) {
    if (sectionOf(name) === section) {
      chosenFiles.delete(name);
      fields[name].value = "";
    }
  }
  showManuscriptName();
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
 * @param {(button: string) => void} outdate is called when they no longer match the report, with the button to press
 */
function setUpFields(recheck, outdate) {
  for (const [name, field] of /** @type {[keyof Trust, HTMLElement][]} */ (Object.entries(fields))) {
    field.addEventListener("input", () => {
      chosenFiles.delete(name);
      showManuscriptName();
      outdate(name === "printed" ? "Compare" : "Check with these");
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
  onClick("compare", recheck);
  for (const section of /** @type {const} */ (["trust", "paper"])) {
    onClick(`clear-${section}`, () => {
      clearSection(section);
      recheck();
    });
  }
}
