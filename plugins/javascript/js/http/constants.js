// The names of HTTP's methods and statuses.

const portable = require("unenv/node/internal/http/constants");

const { maxHeaderSize, METHODS } = portable;
/** @type {Record<number, string | undefined>} */
const STATUS_CODES = portable.STATUS_CODES;

module.exports = { maxHeaderSize, METHODS, STATUS_CODES };
