/**
 * Keeps WebRTC off the network, which it would reach past any proxy. A connection that may use
 * only relays, and has none, opens no port.
 */
function fenceWebRTC() {
  'use strict';
  const Native = globalThis.RTCPeerConnection;
  if (!Native) return;
  const { apply, construct } = Reflect;
  /** @type {(config?: RTCConfiguration) => RTCConfiguration} */
  const fenced = (config) => ({ ...config, iceServers: [], iceTransportPolicy: 'relay' });
  /** @type {ProxyHandler<typeof Native>} */
  const traps = Object.create(null); // A trap that the page added to Object.prototype would get Native.
  traps.construct = (_, args, subclass) => construct(Native, [fenced(args[0])], subclass);
  const Fenced = new Proxy(Native, traps);
  const setConfiguration = Native.prototype.setConfiguration;
  /** @param {RTCConfiguration} [config] */
  Native.prototype.setConfiguration = function (config) {
    apply(setConfiguration, this, [fenced(config)]);
  };
  Native.prototype.constructor = Fenced;
  Object.assign(globalThis, { RTCPeerConnection: Fenced, webkitRTCPeerConnection: Fenced });
}
