/**
 * Puts WebSockets under the rules on the browser's own network, where CDP cannot hold one back.
 * The page gets a stand-in, which opens the real socket once the caller has permitted its URL.
 * @param {string} askName the binding that asks the caller
 * @param {string} answerName the global through which the caller answers
 * @param {string} secret what the caller's answers carry
 */
function fenceSockets(askName, answerName, secret) {
  'use strict';
  const Native = globalThis.WebSocket;
  /** @type {Record<string, (permitted: boolean) => void>} */
  const waiting = Object.create(null);
  let lastID = 0;
  /** @type {(given: string, id: string, permitted: boolean) => void} */
  const answer = (given, id, permitted) => {
    if (given !== secret) return;
    waiting[id]?.(permitted);
    delete waiting[id];
  };
  Object.defineProperty(globalThis, answerName, { value: answer });

  class WebSocket extends EventTarget {
    /** @type {InstanceType<typeof Native> | undefined} */
    #real;
    #url;
    #closed = false;
    /** @type {BinaryType} */
    #binaryType = 'blob';
    /** @type {Record<string, EventListener | null>} */
    #handlers = {};

    /**
     * @param {string | URL} url
     * @param {string | string[]} [protocols]
     */
    constructor(url, protocols) {
      super();
      const href = `${URL.canParse(url, location.href) ? new URL(url, location.href).href.replace(/^http/, 'ws') : ''}`;
      if (!/^wss?:[^#]*$/.test(href)) throw new DOMException(`The URL '${url}' is invalid.`, 'SyntaxError');
      this.#url = href;
      waiting[++lastID] = (permitted) => {
        try {
          if (permitted && !this.#closed) this.#relay(new Native(href, protocols));
        } finally {
          if (!this.#real) this.#fail();
        }
      };
      Reflect.get(globalThis, askName)(`${lastID} ${href}`);
    }

    /** @param {InstanceType<typeof Native>} real */
    #relay(real) {
      this.#real = real;
      real.binaryType = this.#binaryType;
      real.onopen = real.onerror = ({ type }) => this.dispatchEvent(new Event(type));
      real.onmessage = ({ data, origin }) => this.dispatchEvent(new MessageEvent('message', { data, origin }));
      real.onclose = ({ code, reason, wasClean }) => this.dispatchEvent(new CloseEvent('close', { code, reason, wasClean }));
    }

    #fail() {
      this.#closed = true;
      this.dispatchEvent(new Event('error'));
      this.dispatchEvent(new CloseEvent('close', { code: 1006 }));
    }

    get url() { return this.#url; }
    get readyState() { return this.#real?.readyState ?? (this.#closed ? 3 : 0); }
    get protocol() { return this.#real?.protocol ?? ''; }
    get extensions() { return this.#real?.extensions ?? ''; }
    get bufferedAmount() { return this.#real?.bufferedAmount ?? 0; }
    get binaryType() { return this.#binaryType; }
    set binaryType(type) {
      this.#binaryType = type;
      if (this.#real) this.#real.binaryType = type;
    }

    /** @param {string} data */
    send(data) {
      if (this.readyState === 0) throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
      this.#real?.send(data);
    }

    /**
     * @param {number} [code]
     * @param {string} [reason]
     */
    close(code, reason) {
      this.#closed = true;
      this.#real?.close(code, reason);
    }

    static {
      for (const type of ['open', 'message', 'error', 'close']) {
        Object.defineProperty(this.prototype, `on${type}`, {
          configurable: true,
          /** @this {WebSocket} */
          get() { return this.#handlers[type] ?? null; },
          /**
           * @this {WebSocket}
           * @param {EventListener | null} handler
           */
          set(handler) {
            if (!(type in this.#handlers)) this.addEventListener(type, (event) => this.#handlers[type]?.call(this, event));
            this.#handlers[type] = handler;
          },
        });
      }
      for (const holder of [this, this.prototype]) Object.assign(holder, { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 });
    }
  }

  Native.prototype.constructor = WebSocket; // Should the page get hold of a real socket.
  Reflect.set(globalThis, 'WebSocket', WebSocket);
  // Any other client of the browser can set a shared worker running before we have fenced it.
  for (const unfenced of ['WebSocketStream', 'WebTransport', 'SharedWorker']) Reflect.deleteProperty(globalThis, unfenced);
}
