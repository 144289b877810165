// Packages whose own typings are missing or out of reach, typed by the Node API that they copy.

declare module "path-browserify" {
  import path = require("node:path");
  export = path;
}
declare module "string_decoder/" {
  export * from "node:string_decoder";
}
declare module "@pkgjs/parseargs";
declare module "assert/";
declare module "core-js-pure/*";
declare module "events/";
declare module "path-unified/win32";
declare module "polywasm";
declare module "readable-stream";
declare module "util/";
declare module "@ungap/structured-clone";
