module.exports = `sloppy ${(function () {
  return this === globalThis;
})()} ${this === exports}`;
