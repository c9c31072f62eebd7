/** Every code that a {@link GreenroomError} can carry. */
export const ERROR_CODES = [
  // What the caller passed
  "invalid_options",
  "invalid_input",
  "too_large",
  "not_found",
  "not_allowed",
  "conflict",
  "closed",
  "room_mismatch",
  "unauthorized",
  "rate_limited",
  // Models
  "provider_error",
  "timeout",
  "parse_error",
  "illegal_action",
  "spending_limit",
  // Turns
  "hook_failed",
  "delivery_failed",
  "batch_parked",
  "lease_lost",
  // Work
  "tool_failed",
  "outcome_unknown",
  "worker_failed",
  "invalid_result",
  "step_limit",
  "request_expired",
  "job_failed",
  // Media
  "engine_missing",
  "engine_failed",
  "download_failed",
  // Documents
  "unsupported_document",
  "corrupt_document",
  "encrypted_document",
  "empty_document",
  "ambiguous_document",
  // Stores
  "storage_error",
  "store_too_new",
  // A fault in Greenroom itself, or in code that it was given
  "internal_error",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** The storable, loggable part of an error. */
export interface ErrorInfo {
  readonly code: ErrorCode;
  /** The cause. */
  readonly message: string;
  /** The remedy. */
  readonly hint: string;
}

const BRAND = Symbol.for("greenroom.error");

/** The one error class. It never holds a prompt or a secret, because errors get logged. */
export class GreenroomError extends Error implements ErrorInfo {
  override readonly name = "GreenroomError";
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, details: { message: string; hint: string; cause?: unknown }) {
    super(details.message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.hint = details.hint;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** By brand, so that `instanceof` holds across duplicate installs. */
  static override [Symbol.hasInstance](value: unknown): value is GreenroomError {
    return typeof value === "object" && value !== null && BRAND in value;
  }

  toJSON(): ErrorInfo {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

/** Keeps a Greenroom error as it is, and wraps anything else under `code`. */
export function toError(thrown: unknown, code: ErrorCode, hint: string): GreenroomError {
  if (thrown instanceof GreenroomError) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return new GreenroomError(code, { message, hint, cause: thrown });
}
