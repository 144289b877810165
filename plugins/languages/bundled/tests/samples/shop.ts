import type { A } from './a';
import fs = require('fs');
export type * as B from './b';
export interface Payer<in T, out U> {
  name: string;
  pay(n: { amount: number }): import('./c').Receipt<T>;
}
export type Id =
  | 'a'
  | `b${number}`;
type Options = Base & { retry(): void };
enum Color { Red, Green = 2 }
export function load(a: string): void;
export function load(a: unknown) {}
declare const VERSION: string;
namespace Shop.Parts {
  export const limit = 1;
}
@Component({})
export abstract class Cart {
  @Input() size = 0;
  constructor(private store: Store, plain: number) {}
  // Sums up.
  @memo
  async total(): Promise<number> {
    return await sum<number>(this.store!.all());
  }
  abstract clear(): void;
}
export default () => 1;
