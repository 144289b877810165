#!/usr/bin/env node
module.exports = `folder index in ${require("path").basename(__dirname)}`;
