import { crc32 } from "node:zlib";
import type { Connection } from "./connection.ts";
import { SEPARATOR } from "./encoding.ts";
import { corrupt } from "./errors.ts";

// When SQLite rebalances a table it moves rows between pages, and a copy can stay in the old page's unused
// space, where `secure_delete` never looks. But of a long row it moves only the first few hundred bytes. The
// rest lies on overflow pages, which never move, and are overwritten in place or zeroed when freed.
// So each node of the tree is one row, padded so that all of its content lies on overflow pages.
// The sizes are those of https://sqlite.org/fileformat2.html#cell_payload_overflow_pages for 4,096-byte pages.

/** What SQLite keeps of a long row in the table's own page, if the row nearly fills its last overflow page. */
const MOVABLE_BYTES = 489;
const OVERFLOW_BYTES = 4_092;
/** Leaves room for the header that SQLite gives a row. */
const SLACK_BYTES = 16;
/** After the padding of spaces come a checksum, the kind of node and its items, and then spaces again. */
const CHECKED_AT = MOVABLE_BYTES + 8;

/** The size of the entries that fit on one page. */
export const PAGE_BYTES = OVERFLOW_BYTES - SLACK_BYTES - 10;
export const ROOT = 1;

/** Most leaves are read once. Kept for longer, they would outlive collections and swell the heap. */
const CACHED_LEAF_BYTES = 2 ** 20;
/** Enough for the branches of a store of about a gigabyte, since a search goes through hundreds of them. */
const CACHED_BRANCH_BYTES = 2 ** 23;
/** A long transaction hands its changes to SQLite as it goes, so that they need not fit in memory. */
const MOST_UNSAVED = 2_000;

/**
 * Unlike REPLACE, this overwrites a row of the same size in place, and dirties only the pages that differ. Rows are
 * text, because each blob that is read would take memory outside the heap until the next collection.
 */
const UPSERT = "INSERT INTO nodes VALUES (?, CAST(? AS TEXT)) ON CONFLICT DO UPDATE SET body = excluded.body";

/** What follows a marker in a leaf, up to the next separator. As bytes, which SQLite need not decode to count. */
const PEEK = `
  SELECT CAST(substr(rest, 1, instr(rest, x'02') - 1) AS TEXT) AS value FROM (
    SELECT substr(row, nullif(instr(row, marker), 0) + length(marker)) AS rest
    FROM (SELECT CAST(body AS BLOB) AS row, CAST(? AS BLOB) AS marker FROM nodes WHERE id = ?)
    WHERE substr(row, ${CHECKED_AT + 1}, 1) = CAST('L' AS BLOB) LIMIT 1)`;

/**
 * A class, because V8 watches each object literal: seeing that branches live long, it would allocate every leaf
 * in its old space too, where they pile up.
 */
export class Node {
  readonly id: number;
  isLeaf: boolean;
  /** The exact size of the items in UTF-8, with a separator for each. */
  bytes: number;
  /** Until it is changed, its items as they are stored. Split, they take three times the memory. */
  #content: string | string[];
  /** Where each entry starts in that text, and then where the text ends. */
  #starts: number[] | undefined;

  /** `content` is the items, or their text with a separator after each. */
  constructor(id: number, isLeaf: boolean, content: string | string[], bytes: number) {
    this.id = id;
    this.isLeaf = isLeaf;
    this.#content = content;
    this.bytes = bytes;
  }

  /** Each key followed by its value, in order of key. To read them, use `length` and `at`. */
  get items(): string[] {
    const content = this.#content;
    if (typeof content !== "string") return content;
    this.items = content ? content.slice(0, -1).split(SEPARATOR) : [];
    return this.items;
  }

  set items(items: string[]) {
    this.#content = items;
    this.#starts = undefined;
  }

  get length(): number {
    const content = this.#content;
    return typeof content === "string" ? 2 * (this.#startsIn(content).length - 1) : content.length;
  }

  /** The item at a position that is less than `length`. */
  at(position: number): string {
    const content = this.#content;
    if (typeof content !== "string") return content[position] as string;
    const starts = this.#startsIn(content);
    const start = starts[position >> 1] as number;
    const keyEnd = content.indexOf(SEPARATOR, start);
    if (position % 2 === 0) return content.slice(start, keyEnd);
    return content.slice(keyEnd + 1, (starts[(position >> 1) + 1] as number) - 1);
  }

  #startsIn(text: string): number[] {
    if (this.#starts) return this.#starts;
    let count = 0;
    for (
      let at = 0;
      at < text.length;
      at = text.indexOf(SEPARATOR, text.indexOf(SEPARATOR, at) + 1) + 1 || text.length
    )
      foundStarts[count++] = at;
    foundStarts[count++] = text.length;
    this.#starts = foundStarts.slice(0, count);
    return this.#starts;
  }
}

/** Shared, since an array that grows by steps leaves each step behind as garbage. */
const foundStarts: number[] = [];

/** The rows that hold the tree, and a small cache of them. Only for use in a transaction. */
export interface Nodes {
  get(id: number): Node;
  /**
   * The key's value, straight from the row. Undefined unless that is a leaf which holds it, and is not in memory.
   * Also for a leaf that is asked twice in a row, which is then worth reading whole.
   */
  peek(id: number, key: string): string | undefined;
  create(isLeaf: boolean, items: string[], bytes: number): Node;
  /** Must follow every change to a node. */
  changed(node: Node): void;
  remove(node: Node): void;
  /** Writes the changed nodes. */
  save(): void;
  /** Drops the cache and unsaved changes, after a rollback or another connection's commit. */
  forget(): void;
}

const checksum = (content: string | Buffer) => crc32(content).toString(16).padStart(8, "0");

const onePage = Buffer.alloc(CHECKED_AT + 2 + PAGE_BYTES, " ");

/** Valid until the next call. */
function encode({ isLeaf, items, bytes }: Node): Buffer {
  const pages = Math.ceil((bytes - PAGE_BYTES) / OVERFLOW_BYTES);
  const row = pages > 0 ? Buffer.alloc(onePage.length + pages * OVERFLOW_BYTES, " ") : onePage;
  const end = CHECKED_AT + 2 + bytes;
  row.write((isLeaf ? "L" : "B") + SEPARATOR, CHECKED_AT);
  row.write(items.join(SEPARATOR), CHECKED_AT + 2);
  row.write(SEPARATOR, end - 1);
  row.write(checksum(row.subarray(CHECKED_AT, end)), MOVABLE_BYTES);
  return row.fill(0x20, end);
}

/** Undefined if the row is damaged, which SQLite does not notice inside a value. */
function decode(id: number, row: string): Node | undefined {
  const content = row.slice(CHECKED_AT, row.lastIndexOf(SEPARATOR) + 1);
  if (!row.startsWith(checksum(content), MOVABLE_BYTES)) return undefined;
  return new Node(id, content[0] === "L", content.slice(2), Buffer.byteLength(content) - 2);
}

/** Starts again when it is full, which costs less than keeping an order of use. */
class Cache {
  nodes = new Map<number, Node>();
  #bytes = 0;

  add(node: Node, mostBytes = Infinity): void {
    if (this.#bytes > mostBytes) this.clear();
    if (!this.nodes.has(node.id)) this.#bytes += Math.max(node.bytes, PAGE_BYTES);
    this.nodes.set(node.id, node);
  }

  /** A cleared Map's old table points to its new one, and that chain would carry every node into V8's old space. */
  clear(): void {
    if (this.#bytes) this.nodes = new Map();
    this.#bytes = 0;
  }
}

/** `onChange` hears of every change, saved or not. */
export function createNodes(sql: Pick<Connection, "file" | "get" | "run">, onChange: () => void): Nodes {
  const [branches, leaves, unsaved] = [new Cache(), new Cache(), new Cache()];
  let lastId: number | undefined;
  let lastPeeked: number | undefined;

  const readLastId = () => sql.get<{ id: number | null }>("SELECT max(id) AS id FROM nodes")?.id ?? 0;

  function cache(node: Node): Node {
    // The root can turn from one kind into the other.
    (node.isLeaf ? branches : leaves).nodes.delete(node.id);
    if (node.isLeaf) leaves.add(node, CACHED_LEAF_BYTES);
    else branches.add(node, CACHED_BRANCH_BYTES);
    return node;
  }

  function load(id: number): Node {
    const row = sql.get<{ body: string }>("SELECT body FROM nodes WHERE id = ?", id);
    if (!row && !readLastId()) return new Node(ROOT, true, [], 0);
    const node = row && decode(id, row.body);
    if (!node) throw corrupt(String(sql.file));
    return node;
  }

  const held = (id: number) => unsaved.nodes.get(id) ?? branches.nodes.get(id) ?? leaves.nodes.get(id);

  const nodes: Nodes = {
    get: (id) => held(id) ?? cache(load(id)),
    peek(id, key) {
      if (held(id) || id === lastPeeked) return undefined;
      lastPeeked = id;
      return sql.get<{ value: string | null }>(PEEK, SEPARATOR + key + SEPARATOR, id)?.value ?? undefined;
    },
    create(isLeaf, items, bytes) {
      lastId = (lastId ?? Math.max(readLastId(), ROOT)) + 1;
      const node = new Node(lastId, isLeaf, items, bytes);
      nodes.changed(node);
      return node;
    },
    changed(node) {
      onChange();
      unsaved.add(node);
      if (unsaved.nodes.size > MOST_UNSAVED) nodes.save();
    },
    remove({ id }) {
      onChange();
      for (const each of [unsaved, branches, leaves]) each.nodes.delete(id);
      sql.run("DELETE FROM nodes WHERE id = ?", id);
    },
    save() {
      for (const node of unsaved.nodes.values()) {
        sql.run(UPSERT, node.id, encode(cache(node)));
      }
      unsaved.clear();
    },
    forget() {
      for (const each of [unsaved, branches, leaves]) each.clear();
      lastId = undefined;
    },
  };
  return nodes;
}
