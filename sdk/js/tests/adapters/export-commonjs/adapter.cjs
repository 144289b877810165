function Adapter() {
  this.file = require("path").basename(__filename);
}

Adapter.prototype.retrieve = function () {
  return { snippets: [{ path: this.file, text: `constructed in ${this.file}\n` }] };
};

module.exports = Adapter;
