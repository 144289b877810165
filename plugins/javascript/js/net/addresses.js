// IP addresses, and lists of them. Servers check URLs against these before they fetch.

const { coded } = require("../errors");

const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;

/** @param {unknown} text */
function isIPv4(text) {
  return IPV4.test(`${text}`);
}

/** @param {unknown} text */
function isIPv6(text) {
  return groupsOf(`${text}`) !== undefined;
}

/** @param {unknown} text */
function isIP(text) {
  if (isIPv4(text)) return 4;
  return isIPv6(text) ? 6 : 0;
}

/**
 * Returns the eight groups of an IPv6 address.
 * @param {string} text
 */
function groupsOf(text) {
  const plain = text.replace(/%[\da-z.:-]+$/i, "").replace(/(?<=:)\d+\.[\d.]+$/, (tail) => {
    if (!isIPv4(tail)) return tail;
    const [a, b, c, d] = tail.split(".").map(Number);
    return `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
  });
  const [head, tail, extra] = plain.split("::").map((half) => (half ? half.split(":") : []));
  const missing = 8 - head.length - (tail?.length ?? 0);
  if (extra || (tail ? missing < 1 : missing !== 0)) return undefined;
  const groups = [...head, ...Array(missing).fill("0"), ...(tail ?? [])];
  return groups.every((group) => /^[\da-f]{1,4}$/i.test(group)) ? groups : undefined;
}

/**
 * An IPv4 address is numbered as the IPv6 address that it maps to.
 * @param {string} address
 * @param {string} family
 */
function numberOf(address, family) {
  const isOld = family.toLowerCase() === "ipv4";
  if (isOld && !isIPv4(address)) return undefined;
  const groups = groupsOf(isOld ? `::ffff:${address}` : address);
  return groups?.reduce((sum, group) => (sum << 16n) | BigInt(`0x${group}`), 0n);
}

class BlockList {
  /** @type {[first: bigint, last: bigint][]} */
  #ranges = [];

  /** @param {string} address */
  addAddress(address, family = "ipv4") {
    this.addRange(address, address, family);
  }
  /**
   * @param {string} first
   * @param {string} last
   */
  addRange(first, last, family = "ipv4") {
    this.#ranges.push([validNumberOf(first, family), validNumberOf(last, family)]);
  }
  /**
   * @param {string} network
   * @param {number} prefix
   */
  addSubnet(network, prefix, family = "ipv4") {
    const number = validNumberOf(network, family);
    const free = (1n << BigInt((family.toLowerCase() === "ipv4" ? 32 : 128) - prefix)) - 1n;
    this.#ranges.push([number & ~free, number | free]);
  }
  /** @param {string} address */
  check(address, family = "ipv4") {
    const number = numberOf(address, family);
    if (number === undefined) return false;
    return this.#ranges.some(([first, last]) => first <= number && number <= last);
  }
}

/**
 * @param {string} address
 * @param {string} family
 */
function validNumberOf(address, family) {
  const number = numberOf(address, family);
  if (number === undefined) throw coded("ERR_INVALID_ADDRESS", "Invalid socket address");
  return number;
}

module.exports = { BlockList, isIP, isIPv4, isIPv6 };
