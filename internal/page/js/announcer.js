// Runs before a document's own scripts, in their world, and tells our other scripts of the calls
// that leave no trace in the DOM. Events are all that the isolated world can hear of this one.
(() => {
  const { apply } = Reflect;
  const NativeEvent = CustomEvent;
  const { dispatchEvent } = EventTarget.prototype;
  /** @param {EventTarget} target @param {string} type @param {string} [detail] */
  const announce = (target, type, detail) => void apply(dispatchEvent, target, [new NativeEvent(type, { detail })]);

  /** @param {any} owner @param {string} name @param {(result: any, self: any, args: any[]) => unknown} then */
  function after(owner, name, then) {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: (native, self, args) => then(apply(native, self, args), self, args) });
  }

  after(Element.prototype, 'attachShadow', (root, host) => {
    announce(host.ownerDocument, 'vera-browser:shadow');
    return root;
  });

  // Opening a document removes its window's listeners, but not those of its fonts. Ours must be back before the page can add any.
  const fontsOf = Reflect.getOwnPropertyDescriptor(Document.prototype, 'fonts')?.get;
  const opened = (/** @type {Document} */ page) => fontsOf && announce(apply(fontsOf, page, []), 'vera-browser:opened');
  after(Document.prototype, 'open', (result, page) => {
    opened(page);
    return result;
  });
  const { write } = Document.prototype;
  const nothing = Reflect.get(globalThis, 'trustedTypes')?.emptyHTML ?? '';
  for (const name of /** @type {const} */ (['write', 'writeln'])) {
    Document.prototype[name] = new Proxy(Document.prototype[name], {
      apply(native, page, args) {
        apply(write, page, [nothing]); // It opens the document where that is closed.
        opened(page);
        return apply(native, page, args);
      },
    });
  }

  const clipboard = globalThis.Clipboard?.prototype;
  const copied = (/** @type {string} */ text) => announce(globalThis, 'vera-browser:copied', text);
  after(clipboard, 'writeText', (written, _, [text]) => written.then(() => copied(String(text))));
  after(clipboard, 'write', (written, _, [items]) => written.then(async () => {
    const [item] = items;
    copied(item?.types.includes('text/plain') ? await (await item.getType('text/plain')).text() : '');
  }));
})();
