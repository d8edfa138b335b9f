// Says at once that a link is starting a download. The browser says so only when the server has answered.
Reflect.get(globalThis, 'navigation')?.addEventListener('navigate', (/** @type {{destination: {url: string}, downloadRequest: string | null}} */ event) => {
  const url = new URL(event.destination.url);
  const staysADownload = url.protocol === 'data:' || url.origin === location.origin;
  if (event.downloadRequest !== null && staysADownload) Reflect.get(globalThis, 'announceDownload')?.('');
});
