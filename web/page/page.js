// Connects the page's controls to the checks, and shows the report.

const checker = new Checker();
const resultArea = element("result", HTMLDivElement);
const reportArea = element("report", HTMLDivElement);
const working = element("working", HTMLParagraphElement);
const progress = element("progress", HTMLProgressElement);

/** The files that were given last. They are checked again when a key or a hash is added. @type {Subject[]} */
let subjects = [];
/** The report that is on show. @type {CheckReport | null} */
let report = null;

/**
 * @param {string} message
 * @param {"problem" | "soft"} tone
 */
function showStatus(message, tone) {
  const line = element("status", HTMLParagraphElement);
  line.textContent = message;
  line.className = tone;
}

/** An earlier verdict must never stay on show as if it were about new files or new keys. */
function clearReport() {
  checker.stop();
  report = null;
  reportArea.replaceChildren();
  resultArea.hidden = true;
  working.hidden = true;
}

/** @param {Subject[]} given */
function checkNew(given) {
  subjects = given;
  if (given.length === 0) {
    clearReport();
    showStatus("There is no file in what you gave.", "problem");
    return;
  }
  void check();
}

async function check() {
  clearReport();
  clearFieldProblems();
  if (subjects.length === 0) {
    showStatus("Now choose the file to check.", "soft");
    return;
  }
  if (subjects.length > maxFiles) {
    const limit = maxFiles.toLocaleString("en");
    showStatus(`That is more than ${limit} files, so nothing was checked. Give a smaller folder.`, "problem");
    return;
  }

  showStatus("Checking…", "soft");
  // A bar without a value is animated, and drawing that would slow the check on a small device.
  progress.value = 0;
  working.hidden = false;
  const outcome = await checker.check(subjects, readFields(), (share) => {
    progress.value = share;
  });
  if (outcome === null) {
    return;
  }
  working.hidden = true;
  if (!("problem" in outcome)) {
    showReport(outcome);
  } else if (outcome.field) {
    showStatus("Nothing was checked. Put the marked field right, or clear it.", "problem");
    showFieldProblem(outcome.field, outcome.problem);
  } else {
    showStatus(outcome.problem, "problem");
  }
}

/** @param {CheckReport} outcome */
function showReport(outcome) {
  report = outcome;
  showStatus("", "soft");
  // Go's html/template has escaped all that came from a file, and the page's policy runs no other script.
  reportArea.innerHTML = outcome.fragment;
  outcome.repaired.forEach(offerRepaired);
  if (outcome.wanted) {
    offerField(outcome.wanted);
  }
  resultArea.hidden = false;
  // With the focus here, a screen reader goes on to read the verdict.
  resultArea.focus({ preventScroll: true });
  resultArea.scrollIntoView();
}

/**
 * Puts a button in the place that the report has left for it.
 * @param {Repaired} repaired
 */
function offerRepaired({ index, name, content }) {
  const button = document.createElement("button");
  button.className = "primary";
  button.textContent = "Download the repaired copy";
  button.addEventListener("click", () => download(name, content));
  const paragraph = document.createElement("p");
  paragraph.append(button);
  reportArea.querySelector(`[data-repaired="${index}"]`)?.append(paragraph);
}

/**
 * Puts a button under the verdict that leads to a field.
 * @param {keyof Trust} name
 */
function offerField(name) {
  const button = document.createElement("button");
  button.className = "primary";
  button.textContent = name === "registryKey" ? "Add the registry's public key" : "Add the signer's public key";
  button.addEventListener("click", () => focusField(name));
  reportArea.querySelector(".verdict")?.append(button);
}

/** @param {string} button the label of the one that checks again */
function outdateReport(button) {
  if (subjects.length > 0) {
    clearReport();
    showStatus(`Press “${button}” when you have finished.`, "soft");
  }
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
function download(name, content) {
  const link = document.createElement("a");
  // This type keeps the browser from changing the name's ending.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {Event} event */
function isInField(event) {
  return event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
}

function setUpDropAndPaste() {
  document.addEventListener("dragover", (event) => {
    event.preventDefault(); // otherwise the browser would leave the page to open the file
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", async (event) => {
    document.body.classList.remove("dragging");
    const dropped = event.dataTransfer;
    if (!dropped || (isInField(event) && dropped.files.length === 0)) {
      return;
    }
    event.preventDefault();
    clearReport();
    const field = fileFieldNames.find((name) => fields[name] === event.target);
    if (field && dropped.files[0]) {
      await takeFieldFile(field, dropped.files[0], check);
      return;
    }
    try {
      checkNew(await subjectsOfDrop(dropped));
    } catch {
      showStatus("The browser could not read that folder, so nothing was checked. Try “Choose a folder”.", "problem");
    }
  });
  document.addEventListener("paste", (event) => {
    const pasted = event.clipboardData;
    if (pasted && !isInField(event)) {
      checkNew(pasted.files.length > 0 ? subjectsOfFiles(pasted.files) : subjectsOfText(pasted.getData("text/plain")));
    }
  });
}

function setUpButtons() {
  onPick("choose-files", "files", (files) => checkNew(subjectsOfFiles(files)));
  onPick("choose-folder", "folder", (files) => checkNew(subjectsOfFiles(files)));
  onClick("check-text", () => checkNew(subjectsOfText(element("text", HTMLTextAreaElement).value)));
  element("samples", HTMLDivElement).addEventListener("click", (event) => {
    const { name, content } = event.target instanceof HTMLButtonElement ? event.target.dataset : {};
    if (name && content) {
      checkNew([{ name, inFolder: false, content: new Blob([fromBase64(content)]) }]);
    }
  });

  onClick("stop", () => {
    clearReport();
    showStatus("Stopped. Nothing was checked.", "soft");
  });
  onClick("save", () => download("assay-report.html", report?.document ?? ""));
  onClick("print", () => window.print());
}

setUpDropAndPaste();
setUpButtons();
setUpFields(check, outdateReport);
