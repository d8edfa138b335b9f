/**
 * The pieces of each file of each upload. As blobs they are the browser's to keep, not the page's heap's.
 * @type {Map<string, Blob[][]>}
 */
const uploadsUnderWay = new Map();

/**
 * @param {HTMLInputElement} input
 * @param {number} count
 * @returns {string} why the input cannot take that many files, or nothing
 */
function uploadObstacle(input, count) {
  if (input.matches(':disabled')) return 'is disabled';
  if (count > 1 && !input.multiple && !input.webkitdirectory) return `takes one file, not ${count}`;
  return '';
}

/**
 * @param {string} id
 * @param {number} index which file
 * @param {string} base64
 */
function receiveChunk(id, index, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const files = uploadsUnderWay.get(id) ?? [];
  uploadsUnderWay.set(id, files);
  (files[index] ??= []).push(new Blob([bytes]));
}

/**
 * @param {HTMLInputElement} input
 * @param {string} id
 * @param {{name: string, type: string, size: number, lastModified: number}[]} described
 * @returns {Promise<string>} what went wrong, or nothing
 */
async function attachUpload(input, id, described) {
  const chosen = new DataTransfer();
  for (const [index, { name, size, ...options }] of described.entries()) {
    const file = new File(uploadsUnderWay.get(id)?.[index] ?? [], name, options);
    if (file.size !== size) return 'a part of the file did not reach the page';
    try {
      await file.slice(-1).arrayBuffer(); // A blob for which there was no room fails only when read.
    } catch {
      return 'the browser has no room for the file';
    }
    chosen.items.add(file);
  }
  input.files = chosen.files;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
  return '';
}

/** @param {string} id */
function forgetUpload(id) {
  uploadsUnderWay.delete(id);
}

/** @returns {HTMLInputElement} */
function newFileInput() {
  return Object.assign(document.createElement('input'), { type: 'file' });
}

/** @param {HTMLInputElement} input */
function sizeOfFile(input) {
  return input.files?.[0]?.size ?? -1;
}

/**
 * @param {HTMLInputElement} input
 * @param {number} from
 * @param {number} length
 * @returns {Promise<string>} base64
 */
function readPiece(input, from, length) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(input.files?.[0].slice(from, from + length) ?? new Blob());
  });
}

/**
 * @param {string} href
 * @param {string} name
 */
function downloadLink(href, name) {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

/** @param {string} name */
function downloadNothing(name) {
  downloadLink(URL.createObjectURL(new Blob([], { type: 'application/octet-stream' })), name);
}
