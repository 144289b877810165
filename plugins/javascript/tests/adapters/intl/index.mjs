const NUMBERS = [
  0,
  -0.004,
  1,
  1.005,
  999.9995,
  1234.5,
  -98765.4321,
  999_999,
  1.5e9,
  NaN,
  10n ** 20n,
];
const NUMBER_OPTIONS = [
  undefined,
  { maximumFractionDigits: 0 },
  { minimumFractionDigits: 2, maximumFractionDigits: 2, useGrouping: false },
  { minimumIntegerDigits: 3, signDisplay: "exceptZero" },
  { minimumSignificantDigits: 2, maximumSignificantDigits: 3 },
  { style: "percent" },
  { style: "currency", currency: "USD" },
  { style: "currency", currency: "JPY" },
  { notation: "compact" },
  { notation: "compact", compactDisplay: "long", maximumFractionDigits: 1 },
  { style: "unit", unit: "day", unitDisplay: "long" },
  { style: "unit", unit: "megabyte" },
];

const DATES = [new Date("2024-03-05T00:07:09.045Z"), new Date("1999-12-31T13:30:00Z")];
const DATE_OPTIONS = [
  {},
  { year: "numeric", month: "long", day: "numeric" },
  { weekday: "short", month: "short", day: "numeric" },
  { weekday: "long" },
  { month: "long", year: "numeric" },
  { year: "numeric", month: "2-digit", day: "2-digit" },
  { hour: "2-digit", minute: "2-digit" },
  { hour: "numeric", minute: "numeric", hourCycle: "h23" },
  { hour12: false },
  { month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" },
  { weekday: "long", year: "numeric", month: "long", day: "numeric", hour: "numeric" },
  { minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 },
].map((options) => ({ ...options, timeZone: "UTC" }));

const STYLES = ["full", "long", "medium", "short"];

function dates() {
  const styled = (style) =>
    Intl.DateTimeFormat("en", { dateStyle: style, timeStyle: style, timeZone: "UTC" });
  return [
    ...DATE_OPTIONS.map((options) => [
      DATES[0].toLocaleString("en-US", options),
      DATES[1].toLocaleDateString(undefined, options),
      DATES[1].toLocaleTimeString([], options),
    ]),
    ...STYLES.map((style) => DATES.map(styled(style).format)),
    styled("short").formatToParts(DATES[0]),
    new Date(NaN).toLocaleString(),
  ];
}

function phrases() {
  const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
  const list = (options) =>
    [["a"], ["a", "b"], ["a", "b", "c"]].map((it) => new Intl.ListFormat("en", options).format(it));
  const relative = (options) =>
    ["second", "hours", "day", "month"].flatMap((unit) =>
      [-1, 0, 1200].map((amount) =>
        new Intl.RelativeTimeFormat("en", options).format(amount, unit),
      ),
    );
  return [
    [0, 1, 2].map((number) => new Intl.PluralRules().select(number)),
    [1, 2, 3, 4, 11, 22, 113].map((number) => ordinals.select(number)),
    ...[{}, { type: "disjunction" }, { style: "short" }, { type: "unit" }].map(list),
    ...[{}, { numeric: "auto" }, { style: "short" }, { style: "narrow" }].map(relative),
  ];
}

function segments(granularity, text) {
  return Array.from(new Intl.Segmenter("en", { granularity }).segment(text), (found) => [
    found.index,
    found.segment,
    found.isWordLike,
  ]);
}

function run() {
  const { language, script, region, baseName } = new Intl.Locale("ZH-hant-tw-u-nu-latn");
  return [
    ...NUMBER_OPTIONS.map((options) => NUMBERS.map((it) => it.toLocaleString("en-US", options))),
    (-5).toLocaleString("en", { style: "currency", currency: "CHF" }),
    new Intl.NumberFormat().formatToParts(-1234.5),
    ...dates(),
    ...phrases(),
    segments("grapheme", "e\u0301👩‍👩‍👧🇫🇷\r\n"),
    segments("word", "Don't pay 3.50, ok?"),
    segments("sentence", "One. Two? Three"),
    new Intl.Segmenter().segment("a👍🏽b").containing(3).index,
    [language, script, region, baseName, Intl.getCanonicalLocales(["EN-us", "en-US", "de"])],
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((result) => JSON.stringify(result));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
