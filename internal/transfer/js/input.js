/**
 * @param {string} doc
 * @param {number} id
 * @returns {HTMLInputElement | null} the file input that the element is or labels
 */
function fileInputOf(doc, id) {
  const element = elementWithId(doc, id);
  const control = element instanceof HTMLInputElement ? element : element?.closest('label')?.control;
  return control instanceof HTMLInputElement && control.type === 'file' ? control : null;
}
