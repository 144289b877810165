#!/usr/bin/env node
import main, { a as b, c } from './a.js';
import * as all from "all";
import 'effect';
export { d } from './d';
export * from './e';
const { join, sep: separator } = require('path');
const lazy = require('lazy').value;
export const LIMIT = {
  a: 1,
}, other = 2;
let { host, port: number } = settings();
export const add = async (a, b) => {
  const local = `sum ${total(a)} é`;
  const { late } = await import('./late');
  function inner() {}
  return <Row.Cell a="b">text {local}</Row.Cell>;
};
/** A cart. */
export default class Cart extends Base {
  static size = 0;
  #onClick = () => new ui.Dialog();
  constructor() { super(); }
  get total() { return /a+/.test(this.#onClick()); }
}
exports.f = function () {};
module.exports = function named() {};
Cart.prototype.empty = function empty() {};
app.get = app.fetch = function () {};
const handlers = { open() {}, 'close': () => {}, count: 1 };
for (let i = 0; ; ) {}
describe('cart', () => {
  it.each([1])(`adds`, function () {});
});
class Gift extends Cart { constructor() { super(); } }
