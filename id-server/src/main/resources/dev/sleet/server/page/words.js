// Turns figures into words.

const UNITS = [['d', 86_400_000], ['h', 3_600_000], ['min', 60_000], ['s', 1_000]];
const compactFormat = new Intl.NumberFormat('en', { notation: 'compact', compactDisplay: 'long', maximumFractionDigits: 1 });

export const NOTHING = '–';

/** Writes every digit. The server sends large numbers as strings, which BigInt keeps exact. */
export const count = (value) => BigInt(value).toLocaleString('en');

/** Writes a size, as in "245 million". */
export function roughCount(value) {
  const size = Number(value);
  if (size >= 1e15) return count(value);
  return size < 1e6 ? count(Math.round(size)) : compactFormat.format(size);
}

/** Writes a length of time in its two largest units, as in "9 min 58 s". */
export function duration(exactMillis) {
  if (exactMillis < 1_000) return `${Math.round(exactMillis)} ms`;
  if (exactMillis < 10_000) return `${Number((exactMillis / 1_000).toFixed(1))} s`;
  const millis = Math.round(exactMillis / 1_000) * 1_000;
  const largest = UNITS.findIndex(([, size]) => millis >= size);
  const [unit, size] = UNITS[largest];
  const [nextUnit, nextSize] = UNITS[largest + 1] ?? [];
  const rest = nextUnit ? Math.floor((millis % size) / nextSize) : 0;
  return `${Math.floor(millis / size)} ${unit}` + (rest ? ` ${rest} ${nextUnit}` : '');
}

export const signedDuration = (millis) => (millis < 0 ? '−' : millis > 0 ? '+' : '') + duration(Math.abs(millis));

export const ago = (millis) => (millis < 1_000 ? 'just now' : `${duration(millis - (millis % 1_000))} ago`);

/** Turns a constant such as CLOCK_ROLLBACK into "Clock rollback". */
export const sentence = (constant) => constant[0] + constant.slice(1).toLowerCase().replaceAll('_', ' ');
