// The histograms of `node:perf_hooks`, which libraries of metrics make as they start.

class Histogram {
  /** @type {number[]} */
  #values = [];
  exceeds = 0;

  /** @param {number | bigint} value */
  record(value) {
    this.#values.push(Number(value));
  }
  reset() {
    this.#values = [];
  }
  get count() {
    return this.#values.length;
  }
  get min() {
    return this.#values.reduce((least, value) => Math.min(least, value), 2 ** 63);
  }
  get max() {
    return this.#values.reduce((most, value) => Math.max(most, value), 0);
  }
  get mean() {
    return this.#values.reduce((sum, value) => sum + value, 0) / this.count;
  }
  get stddev() {
    const { count, mean } = this;
    return Math.sqrt(this.#values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / count);
  }
  /** @param {number} percent */
  percentile(percent) {
    const sorted = this.#values.toSorted((left, right) => left - right);
    return sorted[Math.ceil((this.count * percent) / 100) - 1] ?? 0;
  }
}

/** It takes no samples: the loop stands still between the host's calls, so they would mean nothing. */
function monitorEventLoopDelay() {
  return Object.assign(new Histogram(), { disable: () => true, enable: () => true });
}

module.exports = { createHistogram: () => new Histogram(), monitorEventLoopDelay };
