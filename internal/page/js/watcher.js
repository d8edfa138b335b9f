// Runs before a document's own scripts, in their world, and keeps count of the work that they
// have pending. Requests are counted outside, from the protocol's events.
(() => {
  const key = Symbol.for('vera-browser');
  /** @type {any} */
  const global = globalThis;
  if (key in global) return;

  const { setTimeout, clearTimeout, requestAnimationFrame } = global;
  const { apply, construct } = Reflect;
  const { parse } = JSON;
  const now = performance.now.bind(performance);
  const NativePromise = Promise;
  const postToPort = MessagePort.prototype.postMessage;
  const NativeChannel = MessageChannel;
  const NativeMutationObserver = MutationObserver;
  const NativeEvent = CustomEvent;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;

  /**
   * Work that has yet to run. One with no `due` ends at an unknown time, or never.
   * @typedef {{era: number, due?: number}} Task
   */
  /** @type {Map<unknown, Task>} */
  const tasks = new Map();
  /** Counts marks. Work inherits the era of the timer that started it, so old loops stay old. */
  let era = 0;
  /** @type {number | undefined} */
  let runningEra;
  let messages = 0;
  let windowMessages = 0;
  let bodiesBeingRead = 0;
  const observes = { intersections: false, size: false };
  let mutated = true;
  let restyled = false;
  let hearsMedia = false;
  /** @type {Set<Animation>} */
  let oldAnimations = new Set();
  /** @type {Set<() => void>} */
  const sleepers = new Set();

  /** @param {unknown} id @param {number} [due] */
  const begin = (id, due) => void tasks.set(id, { era: runningEra ?? era, due });
  /** @param {unknown} id */
  const end = id => {
    if (tasks.delete(id)) for (const wake of sleepers) wake();
  };

  /** Stands in for a timer whose callback we cannot wrap. @param {unknown} delay */
  const dueIn = delay => {
    const id = {};
    begin(id, now() + (Number(delay) || 0));
    setTimeout(() => end(id), delay);
  };

  /**
   * Replaces a method with a proxy, which keeps its name, length and native look.
   * @param {any} owner
   * @param {string} name
   * @param {(native: Function, self: any, args: any[]) => unknown} call
   */
  function wrap(owner, name, call) {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: call });
  }

  /** @param {string} name @param {(made: any, args: any[]) => void} made */
  function onConstruct(name, made) {
    if (!global[name]) return;
    global[name] = global[name].prototype.constructor = new Proxy(global[name], {
      construct(native, args, subclass) {
        const instance = construct(native, args, subclass);
        made(instance, args);
        return instance;
      },
    });
  }

  /**
   * @param {string} set
   * @param {string[]} clears
   * @param {string} pool timers of one pool share their ids
   */
  function trackTimers(set, clears, pool) {
    wrap(global, set, (native, self, [callback, ...rest]) => {
      if (typeof callback !== 'function') {
        dueIn(rest[0]);
        return apply(native, self, [callback, ...rest]);
      }
      const delay = pool === 'timer' ? Number(rest[0]) || 0 : 0;
      /** @this {unknown} @param {unknown[]} args */
      function run(...args) {
        const task = tasks.get(pool + id);
        runningEra = task?.era;
        if (task && set === 'setInterval') task.due = now() + delay;
        try {
          return apply(callback, this, args);
        } finally {
          if (set !== 'setInterval') end(pool + id);
          // A few turns later, so that a loop that awaits its timer keeps its era too.
          void NativePromise.resolve().then().then().then(() => { runningEra = undefined; });
        }
      }
      const id = apply(native, self, [run, ...rest]);
      begin(pool + id, now() + delay);
      return id;
    });
    for (const clear of clears) {
      wrap(global, clear, (native, self, args) => {
        end(pool + args[0]);
        return apply(native, self, args);
      });
    }
  }
  trackTimers('setTimeout', ['clearTimeout', 'clearInterval'], 'timer');
  trackTimers('setInterval', [], 'timer');
  trackTimers('requestAnimationFrame', ['cancelAnimationFrame'], 'frame');
  trackTimers('requestIdleCallback', ['cancelIdleCallback'], 'idle');

  /** @param {any} owner @param {string} names @param {number} [bodies] */
  function trackPromises(owner, names, bodies = 0) {
    for (const name of names.split(' ')) {
      wrap(owner, name, (native, self, args) => {
        const promise = /** @type {Promise<unknown>} */ (apply(native, self, args));
        begin(promise);
        bodiesBeingRead += bodies;
        return promise.finally(() => {
          bodiesBeingRead -= bodies;
          end(promise);
        });
      });
    }
  }
  trackPromises(Response.prototype, 'arrayBuffer blob bytes formData json text', 1);
  trackPromises(ReadableStreamDefaultReader.prototype, 'read', 1);
  trackPromises(ReadableStream.prototype, 'pipeTo', 1);
  trackPromises(global.WebAssembly, 'compile compileStreaming instantiate instantiateStreaming', 1);
  trackPromises(Blob.prototype, 'arrayBuffer bytes text');
  trackPromises(global.Clipboard?.prototype, 'write writeText');
  trackPromises(HTMLImageElement.prototype, 'decode');
  trackPromises(global, 'createImageBitmap');
  trackPromises(global.Scheduler?.prototype, 'postTask yield');
  trackPromises(global.SubtleCrypto?.prototype, 'decrypt deriveBits deriveKey digest encrypt generateKey importKey sign verify');
  trackPromises(global.CacheStorage?.prototype, 'match open');
  trackPromises(global.Cache?.prototype, 'match');

  /** Work whose end cannot be seen keeps the page busy for the whole quiet window. */
  const untracked = () => begin(`untracked ${(runningEra ?? era) === era}`);
  /** @param {any} owner @param {string} names */
  function startsUntracked(owner, names) {
    for (const name of names.split(' ')) {
      wrap(owner, name, (native, self, args) => {
        untracked();
        return apply(native, self, args);
      });
    }
  }
  for (const name of ['Worker', 'SharedWorker', 'RTCPeerConnection', 'WebTransport', 'FileReader']) onConstruct(name, untracked);
  wrap(AbortSignal, 'timeout', (native, self, args) => {
    if (args[0] <= 500) dueIn(args[0]);
    return apply(native, self, args);
  });
  startsUntracked(HTMLCanvasElement.prototype, 'toBlob');
  startsUntracked(global.OffscreenCanvas?.prototype, 'convertToBlob');
  startsUntracked(global.BaseAudioContext?.prototype, 'decodeAudioData');
  startsUntracked(Worker.prototype, 'postMessage');
  startsUntracked(WebSocket.prototype, 'send');
  startsUntracked(BroadcastChannel.prototype, 'postMessage');
  startsUntracked(IDBFactory.prototype, 'open');
  startsUntracked(IDBDatabase.prototype, 'transaction');
  startsUntracked(ReadableStream.prototype, 'values');
  startsUntracked(History.prototype, 'back forward go');
  startsUntracked(Geolocation.prototype, 'getCurrentPosition watchPosition');
  startsUntracked(global.ServiceWorker?.prototype, 'postMessage');
  startsUntracked(global.ServiceWorkerContainer?.prototype, 'register');
  startsUntracked(global.LockManager?.prototype, 'request');
  startsUntracked(global.StorageManager?.prototype, 'getDirectory');
  startsUntracked(Document.prototype, 'startViewTransition');

  onConstruct('WebSocket', (socket, [, protocol]) => {
    if (protocol !== 'vite-hmr') return untracked();
    // Vite's socket brings nothing but its greeting and, right behind that, a build error.
    begin(socket);
    const greeted = () => setTimeout(() => end(socket), 10);
    for (const type of ['message', 'close']) socket.addEventListener(type, greeted, { once: true });
  });
  wrap(IntersectionObserver.prototype, 'observe', (native, self, args) => {
    observes.intersections = true;
    return apply(native, self, args);
  });
  wrap(ResizeObserver.prototype, 'observe', (native, self, args) => {
    observes.size = true;
    return apply(native, self, args);
  });
  wrap(global, 'matchMedia', (native, self, args) => {
    observes.size ||= /width|height|orientation|aspect/i.test(args[0]);
    hearsMedia = true;
    return apply(native, self, args);
  });
  /** A shadow tree may hold a picture with a source for each colour scheme. */
  const noteShadow = () => { hearsMedia = true; };
  wrap(MessagePort.prototype, 'postMessage', (native, self, args) => {
    messages++;
    return apply(native, self, args);
  });
  const noteMessage = () => { windowMessages++; };

  const mutations = new NativeMutationObserver(() => {
    mutated = true;
    mutations.disconnect();
  });

  /** @param {Animation} animation */
  function onlyRecolours(animation) {
    return animation instanceof CSSTransition && /color$|shadow$|^(fill|stroke|outline|background)/.test(animation.transitionProperty);
  }

  /**
   * @param {number} deadline
   * @returns {boolean} whether an animation of this era ends by the deadline
   */
  function animating(deadline) {
    return document.getAnimations().some(animation => {
      if (animation.playState !== 'running' || oldAnimations.has(animation) || era > 0 && onlyRecolours(animation)) return false;
      const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
      return now() + left / Math.abs(animation.playbackRate) <= deadline;
    });
  }

  /** @param {number} deadline */
  function busy(deadline) {
    const open = now() < deadline;
    for (const task of tasks.values()) {
      if (task.era === era && (task.due === undefined ? open : task.due <= deadline && now() < deadline + 250)) return true;
    }
    if (!open) return false;
    return era === 0 && isArriving() || animating(deadline);
  }

  function isArriving() {
    if (document.readyState !== 'complete' || document.fonts.status === 'loading') return true;
    return parseFloat(document.querySelector('meta[http-equiv="refresh" i]')?.getAttribute('content') ?? '') < 1;
  }

  /** Whether the next rendered frame may run scripts or start requests. */
  function needsFrame() {
    for (const id of tasks.keys()) if (typeof id === 'string' && id.startsWith('frame')) return true;
    if (restyled && (hearsMedia || document.querySelector('source[media]'))) return true;
    return mutated && (observes.intersections || observes.size || [...document.querySelectorAll('[loading="lazy" i]')].some(lazy => !(/** @type {HTMLImageElement} */ (lazy).complete)));
  }

  /**
   * Making a channel costs more than using one. Two take turns: one alone might deliver its next message in the same task.
   * @type {MessageChannel[]}
   */
  const spareChannels = [];
  /** @returns {Promise<void>} after the tasks that are queued now */
  const nextTask = () => new NativePromise(resolve => {
    const channel = (spareChannels.length > 1 && spareChannels.shift()) || new NativeChannel();
    channel.port1.onmessage = () => { spareChannels.push(channel); resolve(); };
    apply(postToPort, channel.port2, [0]);
  });

  /** @param {number} longest @param {(wake: () => void) => void} [also] @returns {Promise<void>} */
  const sleep = (longest, also = wake => sleepers.add(wake)) => new NativePromise(resolve => {
    const wake = () => { sleepers.delete(wake); clearTimeout(timer); resolve(); };
    const timer = setTimeout(wake, longest);
    also(wake);
  });

  /** How often each kind of real input has come since the mark, or since the page was last idle. @type {Map<string, number>} */
  const inputs = new Map();
  let afterInput = () => {};
  /** @param {Event} event */
  function noteInput({ isTrusted, type }) {
    if (!isTrusted) return;
    inputs.set(type, (inputs.get(type) ?? 0) + 1);
    afterInput();
  }
  const listenToWindow = () => {
    for (const type of ['pointermove', 'pointerdown', 'pointerup', 'click', 'beforeinput', 'keydown', 'keyup', 'load']) apply(addEventListener, global, [type, noteInput, true]);
    apply(addEventListener, global, ['message', noteMessage, true]);
    apply(addEventListener, global, ['vera-browser:shadow', noteShadow, true]);
  };
  listenToWindow();
  document.fonts.addEventListener('vera-browser:opened', listenToWindow);

  /** @param {string} cue @returns {Promise<boolean>} whether it has come, in the short time that it is worth waiting for */
  async function awaitCue(cue) {
    const [type, nth = 1] = cue.split(' ');
    const hasCome = () => type === 'call' || (type === 'load' ? document.readyState === 'complete' : (inputs.get(type) ?? 0) >= Number(nth));
    if (!hasCome()) await sleep(50, wake => { afterInput = () => hasCome() && wake(); });
    if (!hasCome()) return false;
    await nextTask(); // The page's own listeners come after ours.
    return true;
  }

  /**
   * @typedef {object} IdleWishes
   * @property {number} windowMs What is due later than this is not waited for.
   * @property {boolean} painted
   * @property {string} cue The event to start from, if any.
   */

  /** @param {IdleWishes} wishes */
  async function drain({ windowMs, painted, cue }) {
    if (cue && !(await awaitCue(cue))) return 'no cue';
    const deadline = now() + windowMs;
    const heard = windowMessages;
    for (let framed = false; ;) {
      // Layout starts the requests for fonts and background images.
      void document.documentElement?.getBoundingClientRect();
      if (busy(deadline)) {
        await sleep(16);
        framed = false;
      } else if (!framed && (painted || needsFrame())) {
        // A frame that is out of view renders nothing.
        await sleep(window === top ? 250 : 30, wake => requestAnimationFrame(wake));
        framed = true;
      }
      const before = messages + windowMessages;
      await nextTask();
      await nextTask();
      if (before !== messages + windowMessages && now() < deadline) framed = false;
      else if (!busy(deadline) && (framed || !(painted || needsFrame()))) break;
    }
    inputs.clear();
    if (bodiesBeingRead > 0) return 'reading';
    return windowMessages !== heard && now() < deadline ? 'messaged' : 'idle';
  }

  function scriptsRun() {
    let ran = false;
    const probe = new EventTarget();
    probe.addEventListener('probe', () => { ran = true; });
    probe.dispatchEvent(new Event('probe'));
    return ran;
  }

  // Our isolated world asks by an event. On performance, document.open leaves the listener in place.
  const { performance: channel } = global;
  channel.addEventListener('vera-browser:drain', async (/** @type {CustomEvent} */ asked) => {
    asked.preventDefault();
    const wishes = parse(asked.detail);
    const detail = await drain(wishes).catch(() => 'failed');
    apply(dispatchEvent, channel, [new NativeEvent(wishes.signal, { detail })]);
  });

  Object.defineProperty(global, key, {
    value: {
      /** From now on, only newer work counts. */
      mark() {
        era++;
        mutated = restyled = false;
        inputs.clear();
        oldAnimations = new Set(document.getAnimations());
        mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      },
      /** Says that the media features have changed since the mark. */
      restyle() { mutated = restyled = true; },
      /** What the page's scripts keep an eye on. */
      observes,
      /** Resolves once nothing is due. @param {IdleWishes} wishes */
      idle: wishes => scriptsRun() ? drain(wishes) : wishes.cue ? 'no cue' : 'idle',
    },
  });
})();
