/** Every code that a {@link GreenroomError} can carry. */
export const ERROR_CODES = [
  /** A factory was given a wrong or unknown option. */
  "invalid_options",
  /** A message, query or answer has a wrong or misspelt field. */
  "invalid_input",
  /** Something is past a limit. */
  "too_large",
  /** There is no such room, message, file, request or job, or it is not yours. */
  "not_found",
  /** This person may not do that. */
  "not_allowed",
  /** Someone else got there first, or the thing is in the wrong state. */
  "conflict",
  /** The character or server has been closed. */
  "closed",
  /** A message gives a room another kind, space or isolation than it has. */
  "room_mismatch",
  /** The server does not know this caller. */
  "unauthorized",
  /** The caller asks the server too often, or is past a stranger's limits. */
  "rate_limited",

  /** The model's service failed. */
  "provider_error",
  /** A model, tool, worker or send passed its deadline. */
  "timeout",
  /** The model's response could not be read, even after a correction. */
  "parse_error",
  /** The model chose an action or a tool that it was not offered. */
  "illegal_action",
  /** A daily limit, or one of a stranger's limits, was reached. */
  "spending_limit",

  /** A hook threw or hung. Nothing got past it. */
  "hook_failed",
  /** The feature named in the message threw. The rest of the character went on. */
  "feature_failed",
  /** A channel could not start, or a send was refused. */
  "delivery_failed",
  /** A turn crashed repeatedly, so its messages were set aside for `failures.retry`. */
  "batch_parked",
  /** Another process took over the room or job, and will finish it. */
  "lease_lost",

  /** A tool threw. */
  "tool_failed",
  /** A tool was cut off, and may or may not have taken effect. */
  "outcome_unknown",
  /** A worker threw. */
  "worker_failed",
  /** A worker's result does not fit its schema. */
  "invalid_result",
  /** A worker used up its steps. */
  "step_limit",
  /** An approval or a request for input was answered too late. */
  "request_expired",
  /** A job threw. */
  "job_failed",

  /** A speech or conversion engine is not installed. */
  "engine_missing",
  /** A speech or conversion engine gave no usable output. */
  "engine_failed",
  /** A managed resource could not be fetched, or failed its hash. */
  "download_failed",

  /** No reader knows the file's format. */
  "unsupported_document",
  /** The file is damaged. */
  "corrupt_document",
  /** The file is encrypted. */
  "encrypted_document",
  /** The file holds no text. */
  "empty_document",
  /** The file can be read in more than one way, as when its encoding is unclear. */
  "ambiguous_document",

  /** The store is full, locked, corrupt or out of reach. */
  "storage_error",
  /** A newer version wrote the store. It is left untouched. */
  "store_too_new",

  /** A fault in Greenroom, or in code that it was given. */
  "internal_error",
] as const;

/** The kind of a {@link GreenroomError}. Branch on this, and not on the message. */
export type ErrorCode = (typeof ERROR_CODES)[number];

/** What kind of failure a service had, where that tells the caller what to do next. */
export type ServiceFault =
  /** A rate limit, an outage or a lost connection: the same request may succeed later. */
  | { readonly kind: "transient"; readonly retryAfterMs?: number }
  /** The same request will never succeed, as when a bot may not write in a room. */
  | { readonly kind: "permanent" }
  /** The request did not fit the model's context. The sizes are those that the service named. */
  | { readonly kind: "overflow"; readonly contextTokens?: number; readonly inputTokens?: number }
  /** The model or its service takes no function declarations. */
  | { readonly kind: "no-tools" };

/** The storable, loggable part of an error. */
export interface ErrorInfo {
  readonly code: ErrorCode;
  /** The cause. */
  readonly message: string;
  /** The remedy. */
  readonly hint: string;
  readonly fault?: ServiceFault;
  /** Narrows the code, such as `service_key`, for a host that words errors itself. New ones may be added. */
  readonly reason?: string;
  /** With `too_large`, the size that was passed, where the limit is one of bytes. */
  readonly limitBytes?: number;
}

const BRAND = Symbol.for("greenroom.error");

/** The one error class. It never holds a prompt or a secret, because errors get logged. */
export class GreenroomError extends Error implements ErrorInfo {
  override readonly name = "GreenroomError";
  readonly code: ErrorCode;
  readonly hint: string;
  declare readonly fault?: ServiceFault;
  declare readonly reason?: string;
  declare readonly limitBytes?: number;

  constructor(code: ErrorCode, details: Omit<ErrorInfo, "code"> & { cause?: unknown }) {
    super(details.message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.hint = details.hint;
    if (details.fault) this.fault = details.fault;
    if (details.reason) this.reason = details.reason;
    if (details.limitBytes) this.limitBytes = details.limitBytes;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** By brand, so that `instanceof` holds across duplicate installs. */
  static override [Symbol.hasInstance](value: unknown): value is GreenroomError {
    return typeof value === "object" && value !== null && BRAND in value;
  }

  toJSON(): ErrorInfo {
    const { code, message, hint, fault, reason, limitBytes } = this;
    return {
      code,
      message,
      hint,
      ...(fault && { fault }),
      ...(reason && { reason }),
      ...(limitBytes && { limitBytes }),
    };
  }
}

/** Keeps a Greenroom error as it is, and wraps anything else under `code`. */
export function toError(thrown: unknown, code: ErrorCode, hint: string): GreenroomError {
  if (thrown instanceof GreenroomError) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return new GreenroomError(code, { message, hint, cause: thrown });
}
