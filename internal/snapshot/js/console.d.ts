/** Of the DevTools console's helpers. */
declare function getEventListeners(target: EventTarget): Record<string, unknown[] | undefined>;
