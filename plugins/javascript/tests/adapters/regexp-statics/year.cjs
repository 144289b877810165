module.exports = (text) => /(\d+)/.test(text) && RegExp.$1;
