import { setImmediate as nextTurn } from "node:timers/promises";
import {
  CONFLICT,
  createPause,
  type Progress,
  retryOnConflict,
  toError,
  type Versioned,
  type Write,
} from "@greenroom/core";
import { type Parsed, passagesOf, type Section } from "../read/document.ts";
import type { Base } from "./base.ts";
import { discard, loosen, retire } from "./discard.ts";
import { Draft, overtaken } from "./draft.ts";
import {
  BATCH,
  type Described,
  type DocumentRecord,
  documents,
  keys,
  type Revision,
  uploads,
} from "./records.ts";

export interface WorkOptions {
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Publication extends WorkOptions {
  readonly document: Described;
  /** Not called if the document is unchanged. Its title is the one that counts. */
  read(): Promise<Parsed>;
  /** Conditions that must still hold when the document appears. */
  readonly guards: readonly Write[];
  /** The revision of the upload that it takes the place of. */
  readonly upload?: string | undefined;
  /** It is that upload's content, and so must not appear once the upload is gone. */
  readonly isFromUpload?: boolean;
}

export interface Published {
  readonly change: "added" | "replaced" | "unchanged";
  readonly record: DocumentRecord;
}

/** How long cutting passages may hold the event loop. */
const SLICE_MS = 10;

async function fill(
  base: Base,
  draft: Draft,
  { sections, tables }: Parsed,
  { signal, onProgress }: WorkOptions,
) {
  const space = await base.space();
  const total = sections.reduce((sum, { text }) => sum + text.length, 0);
  let done = 0;
  let batch: Section[] = [];
  const pause = createPause(SLICE_MS, nextTurn);
  async function flush(): Promise<void> {
    signal?.throwIfAborted();
    await draft.addPassages(batch, space, signal);
    batch = [];
    onProgress?.({ phase: "indexing", done, total });
    await nextTurn();
  }
  for (const passage of passagesOf(sections)) {
    if (batch.length === BATCH) await flush();
    batch.push(passage);
    done += passage.text.length;
    // Some text, such as brackets that never close, is slow to split.
    await pause();
  }
  done = total;
  await flush();
  for (const { data } of tables) await draft.addFile(data);
  signal?.throwIfAborted();
}

/** What stands under a document's id. Of uploads, only the one that this publication replaces counts. */
async function standing(base: Base, { document, upload: replaced, isFromUpload }: Publication) {
  const key = keys.record(document);
  const [before, waiting] = await Promise.all([documents.get(base.store, key), uploads.get(base.store, key)]);
  // By revision, since a record that is removed and made again starts its versions over.
  const upload = waiting?.value.revision.id === replaced ? waiting : undefined;
  if (isFromUpload && !upload) throw overtaken(document);
  return { key, before, upload, dropUpload: upload ? retire(base, uploads, upload) : [] };
}

/** The change is made by now, so a failure to tidy up is only reported. A later sweep finishes it. */
export async function tidy(
  base: Base,
  ...retired: (Versioned<{ revision: Revision }> | undefined)[]
): Promise<void> {
  try {
    for (const record of retired) if (record) await discard(base, record.value.revision);
  } catch (error) {
    base.onError(toError(error, "storage_error", "What is left is never found, and is removed later."));
  }
}

function swapIn(
  base: Base,
  draft: Draft,
  record: DocumentRecord,
  publication: Publication,
): Promise<Published> {
  return retryOnConflict<Published>("a document", async () => {
    const { key, before, upload, dropUpload } = await standing(base, publication);
    const next = { ...record, addedAt: before?.value.addedAt ?? record.addedAt };
    const loosened = before ? [loosen(base, before.value)] : [];
    const writes = [documents.put(key, next, before?.version ?? 0), ...loosened, ...dropUpload];
    if (!(await draft.finish(publication.guards, writes))) return CONFLICT;
    await tidy(base, before, upload);
    const change = !before ? "added" : before.value.hash === next.hash ? "unchanged" : "replaced";
    return { change, record: next };
  });
}

/** Makes a document searchable, in place of any with its id. Readers see the old or the new, never a mix. */
export async function publish(base: Base, publication: Publication): Promise<Published> {
  const { document, guards, signal, onProgress } = publication;
  signal?.throwIfAborted();
  const { before, upload, dropUpload } = await standing(base, publication);
  if (before?.value.hash === document.hash) {
    if (upload && (await base.store.commit([...guards, ...dropUpload])).ok) await tidy(base, upload);
    return { change: "unchanged", record: before.value };
  }
  onProgress?.({ phase: "reading" });
  const parsed = await publication.read();
  const { title, format, encoding, warnings } = parsed;
  const draft = new Draft(base, { ...document, title });
  try {
    await fill(base, draft, parsed, publication);
    const { revision } = draft;
    const tables = parsed.tables.map(({ data: _, ...schema }) => schema);
    const found = { title, format, encoding, warnings, tables };
    const record = {
      ...document,
      ...found,
      revision,
      space: revision.spaces[0] ?? 0,
      addedAt: base.clock.now(),
    };
    return await swapIn(base, draft, record, publication);
  } catch (error) {
    await draft.abandon().catch(() => {});
    throw error;
  }
}
