import { byPlace, type Place, type RecordQuery } from "@greenroom/core";

/** The records under one index key: sorted runs, none empty, so that an insertion moves one run at most. */
export type Listing = Place[][];

const RUN_LENGTH = 256;

/** How many leading items pass `test`, which must fail for all the rest. */
function countLeading<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The run, and the position in it, just past the places that are `before`. */
function seek(listing: Listing, before: (place: Place) => boolean) {
  const passed = countLeading(listing, (run) => before(run[run.length - 1] as Place));
  const runAt = Math.min(passed, listing.length - 1);
  const run = listing[runAt] as Place[];
  return { runAt, run, at: passed > runAt ? run.length : countLeading(run, before) };
}

export function insertPlace(listing: Listing, place: Place): void {
  const { runAt, run, at } = seek(listing, (other) => byPlace(other, place) < 0);
  if (at === run.length) run.push(place);
  else run.splice(at, 0, place);
  if (run.length > RUN_LENGTH) listing.splice(runAt + 1, 0, run.splice(RUN_LENGTH / 2));
}

/** `place` must be listed. */
export function removePlace(listing: Listing, place: Place): void {
  const { runAt, run, at } = seek(listing, (other) => byPlace(other, place) < 0);
  if (run.length === 1) listing.splice(runAt, 1);
  else run.splice(at, 1);
}

export function listPlaces(listing: Listing, query: RecordQuery): Place[] {
  const { min = -Infinity, max = Infinity, after, descending, limit } = query;
  let { runAt, run, at } = seek(listing, (place) =>
    descending
      ? place.order <= max && (!after || byPlace(place, after) < 0)
      : place.order < min || (!!after && byPlace(place, after) <= 0),
  );
  const places: Place[] = [];
  while (places.length < limit) {
    if (at === (descending ? 0 : run.length)) {
      run = listing[descending ? --runAt : ++runAt] ?? [];
      at = descending ? run.length : 0;
    }
    const place = run[descending ? --at : at++];
    if (!place || place.order < min || place.order > max) break;
    places.push(place);
  }
  return places;
}
