import http from "node:http";
import https from "node:https";
import Module, { createRequire } from "node:module";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { createHistogram } from "node:perf_hooks";
import querystring from "node:querystring";
import readline from "node:readline";
import { createInterface } from "node:readline/promises";
import { PassThrough } from "node:stream";
import url from "node:url";
import util from "node:util";
import v8 from "node:v8";
import vm from "node:vm";

async function failure(action) {
  try {
    await action();
    return "no failure";
  } catch (error) {
    return error.code ?? error.name;
  }
}

function urls() {
  return [
    Object.entries(url.parse("https://me:pw@Example.com:8080/a b?x=1&x=2#top", true)).sort(
      ([a], [b]) => a.localeCompare(b),
    ),
    url.parse("/only/path?q").path,
    url.parse("//host/path") instanceof url.Url,
    url.format({ protocol: "https", hostname: "::1", pathname: "a", query: { b: [1, 2] } }),
    url.format(new URL("https://a:b@example.com/?c#d"), { auth: false, fragment: false }),
    url.resolve("https://example.com/a/b/c", "../d?e"),
    url.urlToHttpOptions(new URL("http://a%40:b@[::1]:81/c?d")),
    [url.domainToASCII("Español.com"), url.domainToUnicode("xn--espaol-zwa.com")],
    [querystring.escape("a b&é"), querystring.parse("a=1&a=2&b=%zz+c")],
    [path.win32.join("C:\\a", "..", "b/c"), path.win32.isAbsolute("a"), path.win32.posix.sep],
  ];
}

function addresses() {
  const list = new net.BlockList();
  list.addSubnet("10.0.0.0", 8);
  list.addSubnet("fc00::", 7, "ipv6");
  list.addRange("192.0.2.5", "192.0.2.9");
  const old = ["1.2.3.4", "1.2.3", "1.2.3.4.", "01.2.3.4", "256.1.1.1", "", "example.com"];
  const recent = ["::", "::1", "1::2::3", "::ffff:1.2.3.4", "fe80::1%eth0", "1:2:3:4:5:6:7", ":1"];
  return [
    [...old, ...recent].map(net.isIP),
    ["10.9.8.7", "11.0.0.0", "192.0.2.9", "192.0.2.10", "nonsense"].map((it) => list.check(it)),
    ["fd12::1", "fe00::", "::ffff:10.0.0.1"].map((it) => list.check(it, "ipv6")),
  ];
}

async function httpNames() {
  function Pool(options) {
    https.Agent.call(this, options);
  }
  util.inherits(Pool, https.Agent);
  const pool = new Pool({ maxSockets: 3 });
  return [
    [http.METHODS.includes("PATCH"), http.STATUS_CODES[418], http.globalAgent.protocol],
    [pool instanceof http.Agent, pool.maxSockets, pool.defaultPort],
    await failure(() => http.validateHeaderName("a b")),
    await failure(() => http.validateHeaderValue("a", "b\n")),
  ];
}

async function utilities() {
  const options = {
    name: { type: "string", short: "n" },
    all: { type: "boolean", default: false },
  };
  const type = new util.MIMEType('Text/HTML; Charset="utf-8"; note="a b"');
  return [
    util.parseArgs({ args: ["-n", "x", "rest"], options, allowPositionals: true }),
    await failure(() => util.parseArgs({ args: ["--other"], options })),
    Object.entries(util.parseEnv("A=1 # note\nexport B=\"x\\ny\"\n# C=3\nD='#'")).sort(),
    util.styleText(["bold", "red"], "text", { validateStream: false }),
    [type.essence, type.params.get("charset"), type.params.get("absent"), `${type}`],
    [new Proxy({}, {}), {}].map(util.types.isProxy),
    [new RangeError(), { message: "" }].map(util.types.isNativeError),
    [util.getSystemErrorName(-os.constants.errno.ENOENT), util.debuglog("walrus").enabled],
    [os.totalmem() > os.freemem(), os.constants.signals.SIGTERM, os.devNull],
    [...v8.deserialize(v8.serialize(new Map([["a", new Date(0)]])))],
    [Buffer.from("aGk", "base64"), Buffer.from("a-_ b", "base64"), Buffer.from("6869zz", "hex")],
    Buffer.from("héllo").latin1Slice(1, 3),
  ];
}

async function scripts() {
  const context = vm.createContext({ count: 1 });
  vm.runInContext("count += 1; added = [count].map(String)", context);
  return [
    [context, vm.isContext(context), typeof added],
    vm.runInNewContext("[typeof process, x * 2, Math.max(1, 2)]", { x: 21 }),
    new vm.Script("typeof process").runInThisContext(),
    vm.compileFunction("return a + b", ["a", "b"])(1, 2),
    await failure(() => new vm.Script("not ( valid")),
  ];
}

function moduleHooks() {
  const require = createRequire(import.meta.url);
  const made = new Module("made");
  made._compile("exports.sep = require('path').sep", import.meta.filename);
  const { _resolveFilename } = Module;
  Module._resolveFilename = (name, ...rest) =>
    _resolveFilename(name.replace("alias", "os"), ...rest);
  const isAliased = require("alias") === os;
  Module._resolveFilename = _resolveFilename;
  require.extensions[".note"] = (module) => (module.exports = "by its own loader");
  return [
    made.exports,
    isAliased,
    require("./a.note"),
    Module._nodeModulePaths("/a/node_modules/b"),
  ];
}

function logging() {
  const output = new PassThrough();
  const own = new console.Console(output);
  own.group("a %d", 1);
  own.error({ b: 2 });
  const histogram = createHistogram();
  for (const value of [4, 1, 3, 2]) histogram.record(value);
  const { count, min, max, mean } = histogram;
  return [`${output.read()}`, count, min, max, mean, histogram.percentile(50)];
}

async function questions() {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const lines = createInterface({ input, output });
  const answer = lines.question("Name? ");
  input.write("walrus\n");
  readline.cursorTo(output, 2);
  readline.moveCursor(output, -1, 3);
  readline.clearLine(output, 0);
  return [await answer, `${output.read()}`];
}

async function run() {
  return [
    ...urls(),
    ...addresses(),
    ...(await httpNames()),
    ...(await utilities()),
    ...(await scripts()),
    await questions(),
    moduleHooks(),
    logging(),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((result) => JSON.stringify(result));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
