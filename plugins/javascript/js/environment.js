// Makes a bare engine look like Node, before an adapter or a server is loaded.

const { completeCallSites } = require("./call-sites");
const { installErrorStacks } = require("./error-stack");
const { installGlobals } = require("./globals");
const { watchLocaleFormats } = require("./locale-formats");
const native = require("./native");
const { installRegExpStatics } = require("./regexp-statics");

function installEnvironment() {
  installGlobals();
  completeCallSites();
  installErrorStacks();
  installRegExpStatics();
  watchLocaleFormats();
  // The engine's own generator would carry on from a snapshot, and so repeat itself in each run.
  if (native.hasRealRandom) Math.random = native.randomNumber;
}

module.exports = { installEnvironment };
