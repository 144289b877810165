import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { EventEmitter } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const storage = new AsyncLocalStorage();
const other = new AsyncLocalStorage();
const store = () => storage.getStore() ?? null;

/** The store that a callback finds, when `register` has it called. */
const seenBy = (register) => new Promise((resolve) => register(() => resolve(store())));

async function* twice() {
  yield store();
  await sleep(1);
  yield store();
}

/** Every way of waiting, each of which must keep the store. */
async function waitInEveryWay(delay) {
  const seen = [];
  await sleep(delay);
  seen.push(store());
  await null;
  seen.push(store());
  await Promise.reject(new Error("no")).catch(() => seen.push(store()));
  await Promise.all([sleep(1), 1]).finally(() => seen.push(store()));
  await { then: (resolve) => resolve(seen.push(store())) };
  for await (const inner of twice()) seen.push(inner, store());
  for await (const chunk of fs.createReadStream("index.mjs", { end: 1 }))
    seen.push(chunk && store());
  await import("node:path");
  seen.push(store());
  const registers = [setTimeout, setImmediate, process.nextTick, queueMicrotask];
  for (const register of registers) seen.push(await seenBy(register));
  seen.push(await seenBy((callback) => fs.stat(".", callback)));
  return seen.join("");
}

async function sharedPromise() {
  const { promise, resolve } = storage.run("maker", () => {
    let resolve;
    return { promise: new Promise((given) => (resolve = given)), resolve };
  });
  const waiters = [
    storage.run("a", () => promise.then(store)),
    storage.run("b", async () => (await promise, store())),
    promise.then(store),
  ];
  storage.run("resolver", resolve);
  return Promise.all(waiters);
}

function interval() {
  return new Promise((resolve) => {
    const seen = [];
    const tick = () => {
      if (seen.push(store()) < 3) return storage.run("refresher", () => timer.refresh());
      clearInterval(timer);
      resolve(seen);
    };
    const timer = storage.run("interval", () => setInterval(tick, 1));
  });
}

function bound() {
  const emitter = new EventEmitter();
  const seen = [];
  const note = () => seen.push(store());
  const [snapshot, resource] = storage.run("early", () => {
    emitter.on("event", note).on("event", AsyncResource.bind(note));
    emitter.on("event", AsyncLocalStorage.bind(note));
    return [AsyncLocalStorage.snapshot(), new AsyncResource("Test")];
  });
  storage.run("late", () => {
    emitter.emit("event");
    seen.push(snapshot((given) => [given, store()], 1));
    seen.push(resource.runInAsyncScope(store), store());
  });
  return [...seen, resource.bind(Math.max).length];
}

async function entered() {
  const inside = await new Promise((resolve) => {
    setImmediate(async () => {
      storage.enterWith("entered");
      await sleep(1);
      resolve(store());
    });
  });
  return [inside, store(), await seenBy(setImmediate)];
}

function thrown() {
  try {
    storage.run("thrower", () => null.member);
  } catch {
    return store();
  }
}

async function disabled() {
  const brief = new AsyncLocalStorage();
  const later = brief.run("gone", () => sleep(1).then(() => brief.getStore() ?? null));
  brief.disable();
  return [await later, brief.run("again", () => brief.getStore())];
}

async function run() {
  const before = sleep(5).then(store);
  const both = () => sleep(1).then(() => [store(), other.getStore()]);
  return [
    await Promise.all([3, 1, 2].map((delay) => storage.run(delay, waitInEveryWay, delay))),
    await before,
    await sharedPromise(),
    await interval(),
    bound(),
    await storage.run("one", () => other.run("two", both)),
    await storage.run("outer", async () => [await storage.exit(() => seenBy(setTimeout)), store()]),
    await entered(),
    storage.run("outer", thrown),
    await disabled(),
    store(),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
