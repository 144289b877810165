const { Store, open: connect } = require("./store");
const money = require("./money");

let shared;

class Cart extends money.Base {
  #items = [new Item()];

  constructor(store) {
    this.store = store;
  }

  get first() {
    return this.#items[0];
  }

  async load({ id }, ...rest) {
    let row = await super.find({ key: id });
    row = new Store();
    shared = connect();
    for (const item of this.#items) item.check();
    this.#items.map((it) => it.price?.round());
  }
}

exports.total = money.sum;
module.exports = { Cart, Basket: Cart };
