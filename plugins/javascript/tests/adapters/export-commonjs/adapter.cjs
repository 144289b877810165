const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

function Adapter() {
  this.file = require("path").basename(__filename);
}

Adapter.prototype.retrieve = function () {
  return { snippets: [{ ...METADATA, path: this.file, text: `constructed in ${this.file}\n` }] };
};

module.exports = Adapter;
