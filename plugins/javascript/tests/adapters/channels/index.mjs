import diagnostics from "node:diagnostics_channel";
import events, { EventEmitter, once } from "node:events";
import { receiveMessageOnPort, Worker } from "node:worker_threads";

async function failure(action) {
  try {
    await action();
    return "no failure";
  } catch (error) {
    return typeof error.code === "string" ? error.code : error.name;
  }
}

function publishing() {
  const heard = [];
  const listener = (message, name) => heard.push([name, message]);
  const channel = diagnostics.channel("walrus");
  const before = channel.hasSubscribers;
  diagnostics.subscribe("walrus", listener);
  channel.publish(1);
  const removals = [channel.unsubscribe(listener), channel.unsubscribe(listener)];
  channel.publish(2);
  return [before, heard, removals];
}

async function tracing() {
  const heard = [];
  const channel = diagnostics.tracingChannel("work");
  const stages = ["start", "end", "asyncStart", "asyncEnd", "error"];
  channel.subscribe(
    Object.fromEntries(stages.map((it) => [it, ({ result }) => heard.push(`${it} ${result}`)])),
  );
  channel.traceSync((number) => number + 1, {}, undefined, 1);
  await failure(() => channel.tracePromise(() => Promise.reject(new Error()), {}));
  const later = (callback) => setImmediate(callback, null, 3);
  await new Promise((done) => channel.traceCallback(later, 0, {}, undefined, done));
  return heard;
}

async function ports() {
  const { port1, port2 } = new MessageChannel();
  const sent = { list: [1] };
  port1.postMessage("waiting");
  port1.postMessage(sent);
  sent.list.push(2);
  const first = receiveMessageOnPort(port2);
  const [second] = await once(port2, "message");
  const reply = new Promise((resolve) => (port1.onmessage = resolve));
  const buffer = new ArrayBuffer(4);
  port2.postMessage(buffer, [buffer]);
  const { data } = await reply;
  port1.close();
  await once(port2, "close");
  return [first, second, data.byteLength, buffer.byteLength, port1 instanceof MessagePort];
}

async function broadcast() {
  const [sender, receiver] = [new BroadcastChannel("news"), new BroadcastChannel("news")];
  sender.postMessage("hello");
  const [{ data }] = await once(receiver, "message");
  sender.close();
  receiver.close();
  return data;
}

async function observing() {
  const seen = new Promise((resolve) => {
    new PerformanceObserver((list, observer) => {
      observer.disconnect();
      resolve(list.getEntries().map((entry) => [entry.name, entry instanceof PerformanceMeasure]));
    }).observe({ entryTypes: ["measure"] });
  });
  performance.mark("start");
  performance.measure("span", "start");
  return seen;
}

async function emitters() {
  const emitter = new EventEmitter();
  const monitored = [];
  emitter.on(events.errorMonitor, (error) => monitored.push(error.name));
  const waiting = failure(() => once(emitter, "never"));
  emitter.emit("error", new RangeError());
  const controller = new AbortController();
  const abandoned = failure(() => once(emitter, "never", { signal: controller.signal }));
  events.addAbortListener(controller.signal, () => monitored.push("abort"));
  controller.abort();
  const left = events.getEventListeners(emitter, "never").length;
  return [
    await waiting,
    await abandoned,
    monitored,
    left,
    new CustomEvent("a", { detail: 1 }).detail,
  ];
}

function atomics() {
  const cells = new Int32Array(new SharedArrayBuffer(8));
  return [
    Atomics.store(cells, 0, 5),
    Atomics.add(cells, 0, 2),
    Atomics.compareExchange(cells, 0, 7, 9),
    Atomics.wait(cells, 0, 1),
    Atomics.wait(cells, 0, 9, 1),
  ];
}

async function worker() {
  const cells = new Int32Array(new SharedArrayBuffer(4));
  const thread = new Worker(new URL("worker.cjs", import.meta.url), { workerData: { cells } });
  const woken = Atomics.waitAsync(cells, 0, 0).value;
  const exited = once(thread, "exit");
  thread.postMessage(21);
  const [reply] = await once(thread, "message");
  const broken = new Worker("throw new RangeError()", { eval: true });
  return [reply, await woken, cells[0], await exited, await failure(() => once(broken, "exit"))];
}

async function cloning() {
  const bytes = Uint8Array.of(1, 2, 3);
  const original = { map: new Map([[/a/g, new Set([1n])]]), views: [bytes, bytes.subarray(1)] };
  Object.assign(original, { self: original, error: new TypeError("broke", { cause: [1] }) });
  const { map, views, self, error } = structuredClone(original);
  views[0][1] = 9;
  return [
    [...map].map(([key, set]) => `${key} ${[...set]}`),
    [...views[1], bytes[1], self.self === self, self === original],
    [error instanceof TypeError, error.message, error.cause],
    await failure(() => structuredClone({ method() {} })),
  ];
}

function weakReference() {
  return new WeakRef({ isAlive: true }).deref();
}

async function run() {
  // A port that has no listener does not keep Node alive.
  const alive = setInterval(() => {}, 1000);
  const results = [];
  const checks = [publishing, tracing, ports, broadcast, observing, emitters, atomics];
  for (const check of [...checks, worker, cloning, weakReference]) {
    results.push(await check());
  }
  clearInterval(alive);
  return results;
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((result) => JSON.stringify(result));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
