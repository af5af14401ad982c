// The values that pass between the page, its Worker and the WebAssembly module (web/main.go).

/** A file to check. Its name has its path, if it came in a folder. */
interface Subject {
  name: string;
  inFolder: boolean;
  content: Blob;
}

/** A key, a signature or a paper. The file's name is empty if it was typed or pasted. */
interface Given {
  content: Uint8Array;
  fileName: string;
}

/** What the person added to the files. */
interface Trust {
  signature: Given;
  signerKey: Given;
  registryKey: Given;
  expectedHash: string;
  /** A pasted sentence, or the file of a whole manuscript. */
  printed: Given;
}

interface Repaired {
  index: number;
  name: string;
  content: Uint8Array<ArrayBuffer>;
}

/** The fragment is HTML to show in the page, and the document is the same report as a page to save. */
interface CheckReport {
  fragment: string;
  document: string;
  repaired: Repaired[];
  /** An empty field with which more could be checked. */
  wanted: keyof Trust | "";
}

/** Why nothing was checked. The field, if there is one, is the input that must be put right. */
interface Problem {
  problem: string;
  field?: keyof Trust;
}

type Outcome = CheckReport | Problem;

/** The page sends the Worker each piece of its module and then null, and one request at a time. */
type ToWorker = { piece: Uint8Array<ArrayBuffer> | null } | { subjects: Subject[]; trust: Trust };

/** The share is how much of the request's bytes has been read, from 0 to 1. */
type FromWorker = { share: number } | { outcome: Outcome };

/** A request as the module takes it. */
interface Job extends Trust {
  files: {
    name: string;
    inFolder: boolean;
    size: number;
    /** Returns null if the file cannot be read. */
    read(offset: number, length: number): Uint8Array | null;
  }[];
  onFile(index: number): void;
}

// Only some browsers have this.
interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}

// These exist only inside the Worker.
declare function assayCheck(job: Job): Outcome;
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
