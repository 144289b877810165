// The calls that the host makes. Each returns plain data or throws a finished message.

const { installEnvironment } = require("./environment");
const { describeValue } = require("./errors");
const { addTick, complete } = require("./event-loop");
const { evaluate } = require("./loader/esm");
const { formatOf, resolveEntry } = require("./loader/resolve");
const { beginQuery, localeWarnings } = require("./locale-formats");
const { toInfo, toNeeds, toRetrieval } = require("./results");

let entry = "";
/** @type {import("proagent:adapter").Adapter} */
let adapter;

/**
 * @template T
 * @param {string} activity
 * @param {() => Promise<T>} work
 */
function run(activity, work) {
  try {
    return complete(activity, work);
  } catch (error) {
    throw require("./failure").report(error, entry);
  }
}

/**
 * @param {string} path
 * @param {boolean} mayBeProgram Whether the package has a `bin`, which its main module may start.
 */
function load(path, mayBeProgram) {
  entry = path;
  installEnvironment();
  if (mayBeProgram) stopIfProgram();
  return run("the module's top-level `await`", async () => {
    entry = resolveEntry(path);
    adapter = instantiate(await exportsOf(entry));
    return toInfo(adapter, entry);
  });
}

/** Makes loading fail once the module acts as a program does, whatever it catches or waits for. */
function stopIfProgram() {
  /** @param {string} act */
  const stop = (act) => {
    if (adapter) return;
    addTick(() => {
      throw new Error(`the module ${act}`);
    });
  };
  const { exit, stdin } = process;
  const read = stdin._read;
  stdin._read = (size) => {
    stop("reads stdin");
    read.call(stdin, size);
  };
  process.exit = (code) => {
    stop("calls `process.exit`");
    return exit(code);
  };
}

/** @param {string} id */
async function exportsOf(id) {
  // Its default export hides any other, so the slow search for named ones can be skipped.
  if (formatOf(id) === "commonjs") return { default: require("./loader/commonjs").load(id) };
  const [finished, module] = evaluate(id);
  await finished;
  return module.namespace;
}

/**
 * Applies ProAgents' rules for what a module may export.
 * @param {Record<string, any>} exported
 */
function instantiate(exported) {
  const instance =
    typeof exported.default === "function"
      ? new exported.default()
      : (exported.default ?? exported.framework);
  if (typeof instance?.retrieve === "function") return instance;
  if (instance === undefined || instance === null) {
    throw new TypeError(
      "the module exports no adapter: export a class or an object as `default`, or an object as `framework`",
    );
  }
  const name =
    exported.default === undefined || exported.default === null ? "framework" : "default";
  throw new TypeError(
    `the \`${name}\` export is ${describeValue(exported[name])} that gives no \`retrieve(query)\` method`,
  );
}

function needs() {
  return run("`needs`", async () => toNeeds(adapter.needs));
}

/** @param {string[]} roots */
function discover(roots) {
  return run("`discover`", async () => {
    await adapter.discover?.(roots);
    return {};
  });
}

/**
 * @param {string} task
 * @param {string[]} scopes
 * @param {number} maxBytes
 * @param {number | undefined} depth
 * @param {string | undefined} capability
 */
function retrieve(task, scopes, maxBytes, depth, capability) {
  const query = { task, scopes: scopes.length ? scopes : undefined, maxBytes, depth, capability };
  const hasOwnMethod =
    (capability === "architecture" || capability === "dependencies") &&
    typeof adapter[capability] === "function";
  const method = hasOwnMethod ? capability : "retrieve";
  beginQuery();
  return run(`\`${method}\``, async () => {
    const result = method === "retrieve" ? adapter.retrieve(query) : adapter[method]?.();
    const retrieval = toRetrieval(await result, method);
    retrieval.warnings.push(...localeWarnings());
    return retrieval;
  });
}

module.exports = { discover, load, needs, retrieve };
