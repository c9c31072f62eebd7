import { type Lorebook, type LoreEntry, loreEntrySchema } from "@greenroom/core";
import { overlay, same, shortfall, withOurs } from "./extension.ts";
import { countOf, defined, type Fields, fieldsOf, isFields, numberOf, textOf, textsOf } from "./fields.ts";

/** `source` is the entry's place in the card, by which export finds the fields that Greenroom has no use for. */
type CardEntry = LoreEntry & { readonly source?: number };

/** SillyTavern's `selectiveLogic` values under which secondary keys must be absent. */
const NEGATED = [1, 2];
const WHOLE_HISTORY = 2_000;

const DECORATOR = /^(@@@?)(\w+)[ \t]*(.*)(?:\r?\n|$)/gm;

const commaList = (text: string) => textsOf(text.split(",").map((key) => key.trim()));
const keysOf = (value: unknown) => (typeof value === "string" ? commaList(value) : textsOf(value));

const DECORATORS = new Map<string, (value: string) => Partial<LoreEntry>>([
  ["activate", () => ({ constant: true })],
  ["dont_activate", () => ({ disabled: true })],
  ["activate_only_after", (value) => ({ afterReplies: countOf(value) })],
  ["activate_only_every", (value) => ({ everyReplies: countOf(value) })],
  ["keep_activate_after_match", () => ({ scanDepth: WHOLE_HISTORY })],
  ["scan_depth", (value) => ({ scanDepth: countOf(value) })],
  ["additional_keys", (value) => ({ secondaryKeys: commaList(value) })],
  ["exclude_keys", (value) => ({ excludeKeys: commaList(value) })],
  ["position", (value) => ({ leads: value.trim() === "before_desc" || undefined })],
]);

export const withoutDecorators = (content: string): string => content.replace(DECORATOR, "");

function decorated(plain: LoreEntry): LoreEntry {
  let entry = { ...plain, content: withoutDecorators(plain.content) };
  let understood = false;
  for (const [, marks, name = "", value = ""] of plain.content.matchAll(DECORATOR)) {
    if (marks === "@@@" && understood) continue;
    const read = DECORATORS.get(name);
    understood = read !== undefined;
    entry = { ...entry, ...read?.(value) };
  }
  return entry;
}

/** SillyTavern keeps its own settings in `extensions` in a card, and under other names in a world file. */
function readStandard(raw: Fields): LoreEntry {
  const more = { ...raw, ...fieldsOf(raw.extensions) };
  const secondary = raw.selective ? keysOf(raw.secondary_keys ?? raw.keysecondary) : undefined;
  const percent = more.useProbability ? countOf(more.probability) : undefined;
  return decorated({
    content: textOf(raw.content) ?? "",
    keys: keysOf(raw.keys ?? raw.key),
    [NEGATED.includes(numberOf(more.selectiveLogic) ?? 0) ? "excludeKeys" : "secondaryKeys"]: secondary,
    constant: raw.constant === true || undefined,
    disabled: raw.enabled === false || raw.disable === true || undefined,
    caseSensitive: (raw.case_sensitive ?? more.case_sensitive ?? raw.caseSensitive) === true || undefined,
    wholeWords: (more.match_whole_words ?? raw.matchWholeWords) === true || undefined,
    regex: raw.use_regex === true || undefined,
    scanDepth: countOf(more.scan_depth ?? raw.scanDepth),
    chance: percent !== undefined && percent < 100 ? percent / 100 : undefined,
    order: numberOf(raw.insertion_order ?? raw.order) || undefined,
    priority: numberOf(raw.priority),
    leads: raw.position === "before_char" || raw.position === 0 || undefined,
  });
}

const readEntry = (raw: Fields): LoreEntry => overlay(readStandard(raw), raw, loreEntrySchema);

/** A list in a card, and an object by id in a world file. */
export const entriesOf = ({ entries }: Fields): Fields[] =>
  (Array.isArray(entries) ? entries : Object.values(fieldsOf(entries))).filter(isFields);

export const readBook = (book: Fields): Lorebook =>
  defined({
    entries: entriesOf(book).map((raw, source): CardEntry => ({ ...readEntry(raw), source })),
    scanDepth: countOf(book.scan_depth) || undefined,
    tokenBudget: countOf(book.token_budget) || undefined,
    recursive: book.recursive_scanning === true || undefined,
  });

function writeEntry(entry: LoreEntry, original: Fields | undefined): Fields {
  const lostFrom = (read: LoreEntry) => shortfall(entry, read, loreEntrySchema);
  if (original && same(lostFrom(readEntry(original)), {})) return original;
  const decorators = textOf(original?.content)?.match(DECORATOR) ?? [];
  const standard = defined({
    ...original,
    keys: entry.keys ?? [],
    content: [...decorators.map((line) => line.trimEnd()), entry.content].join("\n"),
    enabled: !entry.disabled,
    insertion_order: entry.order ?? 0,
    use_regex: entry.regex ?? false,
    constant: entry.constant ?? false,
    case_sensitive: entry.caseSensitive,
    priority: entry.priority,
    position: entry.leads ? "before_char" : "after_char",
    ...((entry.secondaryKeys || !entry.excludeKeys) && {
      selective: Boolean(entry.secondaryKeys?.length),
      secondary_keys: entry.secondaryKeys ?? [],
    }),
  });
  return withOurs(standard, lostFrom(readStandard(standard)));
}

export function writeBook(lore: Lorebook, original: Fields): Fields {
  const originals = entriesOf(original);
  return defined({
    extensions: {},
    ...original,
    scan_depth: lore.scanDepth,
    token_budget: lore.tokenBudget,
    recursive_scanning: lore.recursive,
    entries: lore.entries.map((entry: CardEntry) => writeEntry(entry, originals[entry.source ?? -1])),
  });
}

/** A standalone book's entries are not those of any card, so they must not claim a place in one. */
export const detached = (lore: Lorebook): Lorebook => ({
  ...lore,
  entries: lore.entries.map(({ source: _, ...entry }: CardEntry) => entry),
});
