// Turns what was dropped, picked or pasted into a list of files to check.

/** More files than this would make a report that a phone cannot show. */
const maxFiles = 5000;

/**
 * A folder of git's own holds nothing that was meant to be checked.
 * @param {string} path
 */
function isInsideGit(path) {
  return path.split("/").includes(".git");
}

/** @param {Subject[]} subjects */
function inNameOrder(subjects) {
  return subjects.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * @param {Iterable<File>} files from a file input or the clipboard
 * @returns {Subject[]}
 */
function subjectsOfFiles(files) {
  const subjects = Array.from(files, (file) => ({
    name: file.webkitRelativePath || file.name,
    inFolder: file.webkitRelativePath !== "",
    content: file,
  }));
  return inNameOrder(subjects.filter((subject) => !isInsideGit(subject.name)));
}

/**
 * @param {string} text
 * @returns {Subject[]}
 */
function subjectsOfText(text) {
  return [{ name: "Pasted text", inFolder: false, content: new Blob([text]) }];
}

/**
 * Lists what was dropped, and all that is inside any folder. It stops soon after the limit on files.
 * @param {DataTransfer} dropped
 * @returns {Promise<Subject[]>}
 */
async function subjectsOfDrop(dropped) {
  // The browser empties a DataTransfer at the first await, so take all that is needed from it now.
  const items = Array.from(dropped.items).filter((item) => item.kind === "file");
  if (items.length === 0) {
    return subjectsOfText(dropped.getData("text/plain"));
  }
  if (!items.some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    return subjectsOfFiles(dropped.files);
  }
  const walks = items.map(walkItem);

  /** @type {Subject[]} */
  const subjects = [];
  for (const walk of await Promise.all(walks)) {
    for await (const subject of walk) {
      subjects.push(subject);
      if (subjects.length > maxFiles) {
        return subjects;
      }
    }
  }
  return inNameOrder(subjects);
}

/**
 * Browsers have two ways to open a dropped folder. Chromium's older one fails in a page
 * that was opened from a file, and other browsers lack the newer one.
 * @param {DataTransferItem} item
 * @returns {Promise<AsyncGenerator<Subject>>}
 */
async function walkItem(item) {
  const entry = item.webkitGetAsEntry();
  const handle = await item.getAsFileSystemHandle?.();
  if (handle) {
    return walkHandle(handle, "");
  }
  if (entry) {
    return walkEntry(entry);
  }
  throw new Error("the item is neither a file nor a folder");
}

/**
 * @param {FileSystemHandle} handle
 * @param {string} folder is the path of the folder that holds it, with a slash at its end, or ""
 * @returns {AsyncGenerator<Subject>}
 */
async function* walkHandle(handle, folder) {
  const name = folder + handle.name;
  if (handle instanceof FileSystemFileHandle) {
    yield { name, inFolder: folder !== "", content: await handle.getFile() };
  } else if (handle instanceof FileSystemDirectoryHandle && !isInsideGit(name)) {
    for await (const inner of handle.values()) {
      yield* walkHandle(inner, `${name}/`);
    }
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {AsyncGenerator<Subject>}
 */
async function* walkEntry(entry) {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    /** @type {File} */
    const content = await new Promise((resolve, reject) => file.file(resolve, reject));
    yield { name, inFolder: name.includes("/"), content };
    return;
  }
  if (isInsideGit(name)) {
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  let some;
  // Each call gives only some of the entries, and an empty list at the end.
  do {
    some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (const inner of some) {
      yield* walkEntry(inner);
    }
  } while (some.length > 0);
}
