import Store, { Row as Line, type Key } from "./store";
import * as money from "./money";
export * from "./items";
export * as prices from "./prices";
export { Book as Novel } from "./books";
export { Cart as Basket };

interface Priced<T extends Item> extends money.Sized {
  price(of: T): Promise<money.Amount | null>;
}
type Lines = readonly Line[];
type Saved = Line & { key: Key };
enum State { Open }

export default class Cart extends Base<Line> implements Priced<Book> {
  lines: Readonly<Lines> = [];

  constructor(private store: Store, readonly make: typeof Store) { super(store); }

  add(options: { line: Line }, done: (line: Line) => void): this {
    const [first, , third] = options.line.split() as [Line, Key, Line];
    if (first instanceof Book) first.read();
    this.lines = [];
    return this;
  }
}

const free: Priced<Book> = { price() {}, size: () => 0 };
const sized = { size: function () {} } satisfies money.Sized;
