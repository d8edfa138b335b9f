// A tab that starts with no document has one page in its history, and Chrome lets such a page close it.
if (window === top) window.close = new Proxy(window.close, { apply() {} });
