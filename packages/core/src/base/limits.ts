/** Sizes past which input is refused. Lengths count UTF-16 code units. */
export const LIMITS = {
  /** @limit Characters of an id or a name */
  idLength: 256,
  /** @limit Characters of a message, its `context` or a search query */
  messageLength: 32_000,
  /** @limit Characters of a message's `data`, as JSON */
  dataLength: 16_000,
  /** @limit Attachments on a message */
  attachmentsPerMessage: 10,
  /** @limit An attachment */
  attachmentBytes: 512 * 2 ** 20,
  /** @limit Unanswered messages in a room. Later unpaid ones are stored but `dropped` as `backlog` */
  backlog: 1_000,
  /** @limit Characters of one tag from the model. More is a `parse_error` */
  headerLength: 8_000,
  /** @limit Characters of a reply, which is then cut and marked `truncated` */
  replyLength: 64_000,
  /** @limit Takes of one message */
  takes: 200,
  /** @limit Lines of a branch or an imported story */
  copiedLines: 20_000,
  /** @limit Calls in one response of the model */
  callsPerResponse: 16,
} as const;

/** What transcribing this much audio counts against a stranger's characters: 32 a second for 16 kHz samples. */
export const audioCharacters = (bytes: number): number => Math.ceil(bytes / 1_000);

/** The same for giving a message other words. It is then learned again, so even a small change counts as 1,000. */
export const revisionCharacters = (text: string): number => Math.max(text.length, 1_000);
