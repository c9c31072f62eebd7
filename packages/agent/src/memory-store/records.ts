import { type IndexEntry, mergeListings, type RecordQuery, type Versioned } from "@greenroom/core";
import { insertPlace, type Listing, listPlaces, removePlace } from "./listing.ts";

export interface SavedRecord {
  readonly record: Versioned;
  readonly indexes: readonly IndexEntry[];
}

export interface Records {
  readonly byId: Map<string, SavedRecord>;
  /** Built by the first `find`, so a collection that is only read by id never pays for them. */
  listings: Map<string, Listing> | undefined;
}

export function restoreRecords(saved: readonly SavedRecord[] = []): Records {
  const byId = new Map<string, SavedRecord>();
  for (const each of saved) byId.set(each.record.id, each);
  return { byId, listings: undefined };
}

const sameEntries = (a: readonly IndexEntry[], b: readonly IndexEntry[]): boolean =>
  a.length === b.length && a.every(({ key, order }, at) => b[at]?.key === key && b[at].order === order);

function list(listings: Map<string, Listing>, id: string, entries: readonly IndexEntry[]): void {
  for (const { key, order } of entries) {
    const listing = listings.get(key);
    if (listing) insertPlace(listing, { order, id });
    else listings.set(key, [[{ order, id }]]);
  }
}

function unlist(listings: Map<string, Listing>, id: string, entries: readonly IndexEntry[]): void {
  for (const { key, order } of entries) {
    const listing = listings.get(key) as Listing;
    removePlace(listing, { order, id });
    if (!listing.length) listings.delete(key);
  }
}

/** Replaces the record, or with no `next` deletes it. */
export function setRecord({ byId, listings }: Records, id: string, next: SavedRecord | undefined): void {
  if (listings) {
    const before = byId.get(id)?.indexes ?? [];
    const after = next?.indexes ?? [];
    if (!sameEntries(before, after)) {
      unlist(listings, id, before);
      list(listings, id, after);
    }
  }
  if (next) byId.set(id, next);
  else byId.delete(id);
}

export function findRecords(records: Records, query: RecordQuery): (Versioned & { order: number })[] {
  if (!records.listings) {
    records.listings = new Map();
    for (const [id, { indexes }] of records.byId) list(records.listings, id, indexes);
  }
  const { byId, listings } = records;
  const listed = query.keys.map((key) => {
    const listing = listings.get(key);
    return listing ? listPlaces(listing, query) : [];
  });
  return mergeListings(listed, query).map(({ id, order }) => {
    const { version, value } = (byId.get(id) as SavedRecord).record;
    return { id, version, value, order };
  });
}
