// Packages whose own typings are missing or out of reach, typed by the Node API that they copy.

declare module "path-browserify" {
  import path = require("node:path");
  export = path;
}
declare module "string_decoder/" {
  export * from "node:string_decoder";
}
declare module "assert/";
declare module "core-js-pure/*";
declare module "events/";
declare module "event-target-shim";
declare module "querystring-es3";
declare module "readable-stream";
declare module "util/";
declare module "@ungap/structured-clone";
