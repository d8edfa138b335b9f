/** @returns {boolean} false in a sandbox, and where the browser denies storage to frames from other sites */
function mayStore() {
  try {
    return localStorage.length >= 0;
  } catch {
    return false;
  }
}

/** @param {string} src */
function embedFrame(src) {
  return new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { src, onload }))).then(() => {});
}
