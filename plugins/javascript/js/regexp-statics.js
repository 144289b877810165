// `RegExp.$1` and the other legacy statics, which QuickJS lacks. Recording matches turns off the
// engine's fast paths, so it starts only when a module's source names one of them.

const NAMES =
  "$1 $2 $3 $4 $5 $6 $7 $8 $9 $_ $& $+ $` $' input lastMatch lastParen leftContext rightContext";

const MENTION =
  /RegExp\s*(?:\.\s*|\[\s*["'`])(?:\$|(?:input|last(?:Match|Paren)|(?:left|right)Context)\b)/y;

/** @type {typeof import("./regexp-recorder") | undefined} */
let recorder;

function installRegExpStatics() {
  for (const name of NAMES.split(" ")) {
    Object.defineProperty(RegExp, name, {
      configurable: true,
      // Some code reads every member of every global. Until recording starts, nothing has matched.
      get: () => recorder?.read(name) ?? "",
      set(value) {
        if (name === "input" || name === "$_") startRecording().setInput(`${value}`);
      },
    });
  }
}

function startRecording() {
  return (recorder ??= require("./regexp-recorder"));
}

/** @param {string} source A module that is about to run. */
function noticeRegExpStatics(source) {
  // `indexOf` scans many times faster than a pattern does.
  for (let at = -1; !recorder && (at = source.indexOf("RegExp", at + 1)) >= 0;) {
    MENTION.lastIndex = at;
    if (MENTION.test(source)) startRecording();
  }
}

module.exports = { installRegExpStatics, noticeRegExpStatics };
