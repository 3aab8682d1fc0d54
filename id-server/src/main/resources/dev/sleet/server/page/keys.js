// The table of keys, with its search and its pages.

import { get } from './api.js';
import { byId, element, empty, marked, quiet, show, table, tag } from './dom.js';
import { NOTHING, ago, count, duration, roughCount } from './words.js';

const TYPING_PAUSE_MILLIS = 250;
const HEADINGS = ['Key', 'IDs a second', 'Buffered', 'Lasts', 'Counter', 'Values left', 'Maximum'];

/** The alert rules call a key low from here on. */
const LOW_BUFFER_MILLIS = 60_000;

/** For each page before this one, the name of its last key. */
let earlierPages = [];
let nextAfter = null;
let latestRequest = 0;
let shownQuery = null;

/** The latest page that came from the database: {query, keys, nextAfter, at}. */
let lastRead = null;

export function startKeys() {
  let typing;
  byId('search').value = new URLSearchParams(location.search).get('search') ?? '';
  byId('search').addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_PAUSE_MILLIS);
  });
  byId('previous').addEventListener('click', () => earlierPages.length > 0 && turnTo(earlierPages.slice(0, -1)));
  byId('next').addEventListener('click', () => nextAfter != null && turnTo([...earlierPages, nextAfter]));
}

/** The address holds the search, so that a reload or a link keeps it. */
function search() {
  const text = byId('search').value.trim();
  history.replaceState(null, '', text ? `?${new URLSearchParams({ search: text })}` : location.pathname);
  turnTo([]);
}

function turnTo(pages) {
  earlierPages = pages;
  nextAfter = null;
  loadKeys();
}

export async function loadKeys() {
  const request = ++latestRequest;
  const text = byId('search').value.trim();
  const query = new URLSearchParams({ search: text, after: earlierPages.at(-1) ?? '' }).toString();
  const { page, error } = await get(`v1/keys?${query}`).then((page) => ({ page }), (error) => ({ error }));
  if (request !== latestRequest) return;

  if (page && page.databaseError == null) {
    lastRead = { query, keys: troubleFirst(page), nextAfter: page.nextAfter, at: Date.now() };
    showStored(lastRead.keys, text);
  } else {
    showUnreadable(lastRead?.query === query ? lastRead : null, page, error);
  }
  showPager();
  if (query !== shownQuery) byId('keys').firstChild?.scrollTo(0, 0);
  shownQuery = query;
}

function troubleFirst({ inTrouble, keys }) {
  const names = new Set(inTrouble.map((key) => key.name));
  return [...inTrouble, ...keys.filter((key) => !names.has(key.name))];
}

function showStored(keys, text) {
  nextAfter = lastRead.nextAfter;
  show('keys', keys.length > 0 ? table('Keys', null, HEADINGS, keys.map((key) => row(key, key, false))) : noKeys(text));
  show('keys-note', keys.length > 0 && 'Rates and buffers are this server’s. Keys that are nearly used up come first.');
}

function noKeys(text) {
  if (text) return empty(`No key contains “${text}”.`);
  if (earlierPages.length > 0) return empty('There are no more keys.');
  return element('p', { id: 'first-key', class: 'empty' },
    'There are no keys yet. Create one with ', element('code', {}, 'sleet key create order'),
    '. If this server was given a database, give the command the same one.');
}

/** Shows the earlier reading of this page if there is one, and otherwise what the server has in memory. */
function showUnreadable(earlier, page, error) {
  const inMemory = new Map(page?.keys.map((key) => [key.name, key]));
  const rows = earlier?.keys.length > 0
    ? earlier.keys.map((key) => row(key, inMemory.get(key.name), true))
    : [...inMemory.values()].map((key) => row(key, key, true));
  nextAfter = (earlier ?? page)?.nextAfter;
  const cause = error ? `The keys cannot be read. ${error.message}` : 'The keys cannot be read from the database.';
  const source = earlier?.keys.length > 0
    ? `The dimmed figures were read ${ago(Date.now() - earlier.at)}.`
    : 'These are only the keys in this server’s memory.';
  show('keys', rows.length > 0 && table('Keys', null, HEADINGS, rows));
  show('keys-note', marked(rows.length > 0 ? `${cause} ${source}` : cause, 'warning'));
}

function showPager() {
  byId('pager').hidden = earlierPages.length === 0 && nextAfter == null;
  // Not "disabled", which would take the keyboard's focus away at the last page.
  byId('previous').ariaDisabled = earlierPages.length === 0;
  byId('next').ariaDisabled = nextAfter == null;
  show('page-number', `Page ${earlierPages.length + 1}`);
}

/** The stored figures may be old while the buffers' are not. Without fresh buffers, the whole row is as it was read. */
function row(stored, buffers, isOld) {
  const aged = (cells) => (isOld ? cells.map((cell) => element('span', { class: 'old' }, cell)) : cells);
  const level = stored.usedUp ? 'critical' : stored.nearlyUsedUp && 'warning';
  const name = [
    stored.name,
    stored.period && tag(`date ${stored.period}`),
    level && aged([tag(stored.usedUp ? 'used up' : 'nearly used up', level)]),
    stored.settings && element('div', { class: 'quiet' }, stored.settings),
  ];
  return [name, ...(buffers ? bufferCells(buffers) : aged(bufferCells(stored))), ...aged(storedCells(stored, level))];
}

function storedCells({ next, headroom, maxValue }, level) {
  if (next == null) return [NOTHING, NOTHING, NOTHING];
  const left = maxValue == null && !level ? NOTHING : marked(roughCount(headroom), level);
  return [count(next), left, maxValue == null ? quiet('none') : count(maxValue)];
}

function bufferCells({ idsBuffered, idsPerSecond }) {
  if (idsBuffered == null) return [NOTHING, NOTHING, quiet('not loaded here')];
  return [roughCount(idsPerSecond), count(idsBuffered), lasts(idsBuffered, idsPerSecond)];
}

function lasts(idsBuffered, idsPerSecond) {
  if (idsBuffered === 0) return marked('empty', 'critical');
  const millis = (1_000 * idsBuffered) / idsPerSecond;
  return millis > 30 * 86_400_000 ? quiet('idle') : marked(duration(millis), millis < LOW_BUFFER_MILLIS && 'warning');
}
