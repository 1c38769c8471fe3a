// Loaded into every Node process of the test suite: a connection that would leave the machine fails.
const net = require('node:net');

const GUARDED = Symbol.for('hostward.loopbackOnly');
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1|::ffff:127(\.\d+){3})$/;

function hostOf(args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  if (typeof first === 'object') return first.path ? undefined : first.host;
  return typeof second === 'string' ? second : undefined;
}

if (!net.Socket.prototype[GUARDED]) {
  const { connect } = net.Socket.prototype;
  net.Socket.prototype[GUARDED] = true;
  net.Socket.prototype.connect = function (...args) {
    const host = hostOf(args);
    if (!host || LOOPBACK.test(host)) return connect.apply(this, args);
    process.nextTick(() => this.destroy(new Error(`Tests may only connect to loopback, not to ${host}.`)));
    return this;
  };
}
