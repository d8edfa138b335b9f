/**
 * Has the watcher, which is in the page's own world, say when it is idle, and answers questions within that event.
 * This file is one function expression.
 * @param {{cue: string}} wishes
 * @param {Function[]} questions
 * @param {unknown[][]} args
 * @param {(value: unknown) => string} encode
 */
function rideToIdle(wishes, questions, args, encode) {
  const signal = `vera-browser:idle ${Math.random()}`;
  const unheard = performance.dispatchEvent(new CustomEvent('vera-browser:drain', { detail: JSON.stringify({ ...wishes, signal }), cancelable: true }));
  if (unheard) return JSON.stringify({ word: wishes.cue ? 'no cue' : 'idle' });
  const answer = (/** @type {Function} */ question, /** @type {number} */ i) => {
    try {
      return encode(question(...args[i]));
    } catch {
      return '';
    }
  };
  return new Promise(resolve => performance.addEventListener(signal, event => {
    const word = /** @type {CustomEvent} */ (event).detail;
    resolve(JSON.stringify({ word, answers: word === 'no cue' ? [] : questions.map(answer) }));
  }, { once: true }));
}
