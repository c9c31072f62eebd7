import { type Node, type Nodes, PAGE_BYTES, ROOT } from "./nodes.ts";

/** Returns false to end the scan. It must not change the tree. */
export type Visit = (key: string, value: string) => boolean;

/**
 * A sorted map that keeps no trace of what is deleted or replaced: a B+ tree whose nodes are always written whole,
 * from their live entries alone. Keys and values are well-formed strings without NUL or `SEPARATOR`.
 */
export interface Tree {
  get(key: string): string | undefined;
  /**
   * Like `get`, for many scattered keys: it copies only the value out of SQLite, not its whole leaf. So it checks
   * no checksum, and no value in the tree may equal the key.
   */
  peek(key: string): string | undefined;
  set(key: string, value: string): void;
  delete(key: string): void;
  /** Visits the entries from `first` to `last`, both included. */
  scan(first: string, last: string, visit: Visit): void;
  /** The same, starting at `last`. */
  scanBack(first: string, last: string, visit: Visit): void;
}

// A branch lists each child's id under the first key that the child holds now, so no deleted key lives on as a
// separator. Positions count items, two to an entry.

/** A few large entries share several pages, since one to a page would leave much of it empty. */
const FEW_ITEMS = 6;
const FEW_PAGES = 4;

const sizeOf = (items: readonly string[]): number =>
  items.reduce((sum, item) => sum + Buffer.byteLength(item) + 1, 0);

const isOverfull = ({ isLeaf, items, bytes }: Node): boolean =>
  bytes > PAGE_BYTES &&
  (items.length > FEW_ITEMS || (isLeaf && items.length > 2 && bytes > FEW_PAGES * PAGE_BYTES));

/** The position of the last key that is not after `key`, or -2. */
function floor(node: Node, key: string): number {
  let low = 0;
  for (let high = node.length / 2; low < high; ) {
    const middle = (low + high) >>> 1;
    if (node.at(2 * middle) <= key) low = middle + 1;
    else high = middle;
  }
  return 2 * low - 2;
}

/** Past the middle, it cuts beside the newest entry, so that a run of appends leaves full nodes behind it. */
function cutFor({ items, bytes }: Node, newest: number): number {
  let middle = 0;
  for (let left = 0; left < bytes / 2; middle += 2) left += sizeOf(items.slice(middle, middle + 2));
  return Math.min(Math.max(middle, newest + 2), items.length - 2);
}

export function createTree(nodes: Nodes): Tree {
  const childAt = (node: Node, at: number) => nodes.get(Number(node.at(at + 1)));
  // The key is copied, because as a slice of its leaf's row it would keep that whole row in memory.
  const entryFor = ({ id, items }: Node) => [Buffer.from(items[0] as string).toString(), String(id)];

  function splice(node: Node, at: number, count: number, added: readonly string[]): void {
    node.bytes += sizeOf(added) - sizeOf(node.items.splice(at, count, ...added));
    nodes.changed(node);
  }

  /** Gives the nodes that take its place, starting with itself. */
  function split(node: Node, newest: number): Node[] {
    if (!isOverfull(node)) return [node];
    const items = node.items.splice(cutFor(node, newest));
    const bytes = sizeOf(items);
    node.bytes -= bytes;
    nodes.changed(node);
    const right = nodes.create(node.isLeaf, items, bytes);
    return [...split(node, newest), ...split(right, 0)];
  }

  /** Joins the child at `at` and the next, if together they leave room to grow. */
  function join(parent: Node, at: number): boolean {
    if (at < 0 || at + 2 >= parent.items.length) return false;
    const [left, right] = [childAt(parent, at), childAt(parent, at + 2)];
    if (left.bytes + right.bytes > 0.75 * PAGE_BYTES) return false;
    splice(left, left.items.length, 0, right.items);
    splice(parent, at + 2, 2, []);
    nodes.remove(right);
    return true;
  }

  /** Sets or deletes a key below `node`, and gives the position in `node` that it went to. */
  function write(node: Node, key: string, value: string | undefined): number {
    const found = floor(node, key);
    if (node.isLeaf) {
      const exists = found >= 0 && node.items[found] === key;
      const at = exists ? found : found + 2;
      if (value !== (exists ? node.items[at + 1] : undefined))
        splice(node, at, exists ? 2 : 0, value === undefined ? [] : [key, value]);
      return at;
    }
    const at = Math.max(found, 0);
    const child = childAt(node, at);
    const before = child.bytes;
    const newest = write(child, key, value);
    if (child.items.length === 0) {
      splice(node, at, 2, []);
      nodes.remove(child);
    } else if (isOverfull(child)) splice(node, at, 2, split(child, newest).flatMap(entryFor));
    else {
      if (node.items[at] !== child.items[0]) splice(node, at, 2, entryFor(child));
      if (child.bytes < Math.min(before, PAGE_BYTES / 4) && !join(node, at - 2)) join(node, at);
    }
    return at;
  }

  /** The root keeps its id, so the tree grows and shrinks beneath it. */
  function writeRoot(key: string, value: string | undefined): void {
    const root = nodes.get(ROOT);
    const newest = write(root, key, value);
    if (isOverfull(root)) {
      const items = split(nodes.create(root.isLeaf, [...root.items], root.bytes), newest).flatMap(entryFor);
      nodes.changed(Object.assign(root, { isLeaf: false, items, bytes: sizeOf(items) }));
    }
    while (!root.isLeaf && root.items.length === 2) {
      const only = childAt(root, 0);
      nodes.remove(only);
      nodes.changed(Object.assign(root, { isLeaf: only.isLeaf, items: only.items, bytes: only.bytes }));
    }
  }

  function scan(node: Node, first: string, last: string, visit: Visit): boolean {
    const { isLeaf } = node;
    let at = Math.max(floor(node, first), 0);
    if (isLeaf && at < node.length && node.at(at) < first) at += 2;
    for (; at < node.length; at += 2) {
      const key = node.at(at);
      if (key > last) return false;
      if (!(isLeaf ? visit(key, node.at(at + 1)) : scan(childAt(node, at), first, last, visit))) return false;
    }
    return true;
  }

  function scanBack(node: Node, first: string, last: string, visit: Visit): boolean {
    const { isLeaf } = node;
    for (let at = floor(node, last); at >= 0; at -= 2) {
      const key = node.at(at);
      const goesOn = isLeaf
        ? key >= first && visit(key, node.at(at + 1))
        : scanBack(childAt(node, at), first, last, visit);
      if (!goesOn) return false;
    }
    return true;
  }

  function find(key: string, mayPeek: boolean): string | undefined {
    for (let node = nodes.get(ROOT); ; ) {
      const at = floor(node, key);
      if (at < 0) return undefined;
      if (node.isLeaf) return node.at(at) === key ? node.at(at + 1) : undefined;
      const peeked = mayPeek ? nodes.peek(Number(node.at(at + 1)), key) : undefined;
      if (peeked !== undefined) return peeked;
      node = childAt(node, at);
    }
  }

  return {
    get: (key) => find(key, false),
    peek: (key) => find(key, true),
    set: writeRoot,
    delete: (key) => writeRoot(key, undefined),
    scan: (first, last, visit) => void scan(nodes.get(ROOT), first, last, visit),
    scanBack: (first, last, visit) => void scanBack(nodes.get(ROOT), first, last, visit),
  };
}

export type Entry = readonly [key: string, value: string];

/** Up to `limit` entries from `first` to `last`, or with `backwards` from `last` to `first`. */
export function entries(tree: Tree, first: string, last: string, limit: number, backwards = false): Entry[] {
  const found: Entry[] = [];
  if (limit >= 1)
    tree[backwards ? "scanBack" : "scan"](first, last, (...entry) => found.push(entry) + 1 <= limit);
  return found;
}

const PAGE = 256;

/** Every entry from `first` to `last`, read a page at a time, so the tree may change meanwhile. */
export function* allEntries(tree: Tree, first: string, last: string): Iterable<Entry> {
  for (let from = first; ; ) {
    const page = entries(tree, from, last, PAGE);
    yield* page;
    if (page.length < PAGE) return;
    from = `${page[PAGE - 1]?.[0]}\0`;
  }
}
