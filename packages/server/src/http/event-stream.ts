const KEEP_ALIVE_MS = 20_000;

export const EVENT_STREAM = "text/event-stream";

export const wantsEvents = ({ headers }: Request): boolean =>
  headers.get("accept")?.includes(EVENT_STREAM) ?? false;

/** One server-sent event. JSON holds no line break, so one `data` line is enough. */
export const sseEvent = (data: unknown, id?: number): string =>
  `${id === undefined ? "" : `id: ${id}\n`}data: ${JSON.stringify(data)}\n\n`;

export const SSE_DONE = "data: [DONE]\n\n";

/** Sends chunks of events as the client takes them, so nothing piles up here for one that is slow. */
export function eventStream(
  chunks: AsyncIterable<string>,
  { headers, onCancel }: { headers?: Record<string, string>; onCancel?: () => void } = {},
): Response {
  const iterator = chunks[Symbol.asyncIterator]();
  const encoder = new TextEncoder();
  let cancelled = false;
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        // Proxies cut a connection that stays silent.
        const idle = setInterval(() => {
          if (!cancelled && controller.desiredSize === 0) controller.enqueue(encoder.encode(":\n\n"));
        }, KEEP_ALIVE_MS);
        const next = await iterator.next().finally(() => clearInterval(idle));
        if (cancelled) return;
        if (next.done) controller.close();
        else controller.enqueue(encoder.encode(next.value));
      },
      cancel() {
        cancelled = true;
        onCancel?.();
        iterator.return?.().catch(() => {});
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, {
    headers: {
      "content-type": EVENT_STREAM,
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
      ...headers,
    },
  });
}
