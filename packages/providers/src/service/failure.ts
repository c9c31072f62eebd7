import { GreenroomError } from "@greenroom/core";
import { redact } from "./redact.ts";

/** What went wrong with one request, whichever client sent it. */
export interface Failure {
  /** The service's own words, which may echo the request. */
  readonly detail: string;
  /** The HTTP status, or the one that an error inside a stream claims. */
  readonly status?: number | undefined;
  /** The service's names for the error, such as `model_not_found`. */
  readonly code?: string | undefined;
  /** Set where the service reported no error itself. */
  readonly kind?: "unreachable" | "cut-off" | "malformed";
  readonly retryAfterMs?: number | undefined;
}

/** One model at one service. */
export interface Service {
  /** Names both in errors. */
  readonly label: string;
  readonly secrets: readonly string[];
  /** Reads an error of this service's client. */
  diagnose(thrown: unknown): Failure;
}

/** Carries a failure that an adapter found in a response, until it is retried or reported. */
export class BadResponse extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.detail);
    this.failure = failure;
  }
}

export const malformed = (detail: string) => new BadResponse({ kind: "malformed", detail });

export const cutOff = (detail = "The stream ended with no finish reason.") =>
  new BadResponse({ kind: "cut-off", detail });

export const failureOf = (service: Service, thrown: unknown): Failure =>
  thrown instanceof BadResponse ? thrown.failure : service.diagnose(thrown);

interface Cause {
  readonly matches: (failure: Failure, words: string) => boolean;
  readonly what: string;
  readonly hint: string;
  /** The same request may succeed in a moment. */
  readonly transient?: true;
}

const OVERFLOW =
  /context.(length|size|window)|maximum context|prompt is too long|too many tokens|input (length|token count)|too large to process/i;
const UNKNOWN_MODEL =
  /model.{0,100}(not.found|not exist)|(unknown|invalid|no such|not a valid) model|not_found_error model:/i;

/** The first match wins. */
const CAUSES = {
  unreachable: {
    matches: ({ kind }) => kind === "unreachable",
    what: "could not be reached",
    hint: "Check that the service is running, and that `baseURL` has its host and port.",
    transient: true,
  },
  cutOff: {
    matches: ({ kind }) => kind === "cut-off",
    what: "broke off its answer",
    hint: "Try again. If it recurs, check the service's log and the timeouts of any proxy before it.",
    transient: true,
  },
  malformed: {
    matches: ({ kind }) => kind === "malformed",
    what: "sent an answer that cannot be read",
    hint: "Check that `baseURL` is the root of the API, which usually ends in /v1.",
  },
  redirect: {
    matches: ({ status = 0 }) => status >= 300 && status < 400,
    what: "answered with a redirect, which is not followed",
    hint: "Set `baseURL` to the service's final address, which usually starts with https.",
  },
  key: {
    matches: ({ status }, words) =>
      status === 401 || /(invalid|incorrect|valid).api.key|api key (not valid|is missing)/i.test(words),
    what: "did not accept the API key",
    hint: "Pass a valid `apiKey` that was issued for this service and region.",
  },
  credit: {
    matches: ({ status }, words) =>
      status === 402 || /insufficient.(quota|balance)|credit balance/i.test(words),
    what: "says that the account is out of credit",
    hint: "Top up the account, or raise its spending limit.",
  },
  rate: {
    matches: ({ status }) => status === 429,
    what: "is over its rate limit",
    hint: "Share a `concurrencyLimit` between the models that use this key, or list a fallback model.",
    transient: true,
  },
  overflow: {
    matches: ({ status }, words) => status === 413 || OVERFLOW.test(words),
    what: "cannot fit the request in its context",
    hint: "Send less history or shorter texts, or run the model with a larger context.",
  },
  model: {
    matches: (_, words) => UNKNOWN_MODEL.test(words),
    what: "is not a model that the service knows",
    hint: "Check `model` against the service's list of models.",
  },
  forbidden: {
    matches: ({ status }) => status === 403,
    what: "denied access",
    hint: "Check that `apiKey` may use this model, from this region.",
  },
  path: {
    matches: ({ status }) => status === 404 || status === 405,
    what: "has no such endpoint",
    hint: "Check that `baseURL` is the root of the API, which usually ends in /v1.",
  },
  outage: {
    matches: ({ status = 0 }) => status === 408 || (status >= 500 && status !== 501),
    what: "failed",
    hint: "Try again later, or list a fallback model.",
    transient: true,
  },
} satisfies Record<string, Cause>;

const OTHER: Omit<Cause, "matches"> = {
  what: "reported an error",
  hint: "Check the options against the service's documentation for this model.",
};

function causeOf(failure: Failure): Omit<Cause, "matches"> {
  const words = `${failure.code ?? ""} ${failure.detail}`;
  return Object.values<Cause>(CAUSES).find(({ matches }) => matches(failure, words)) ?? OTHER;
}

export const isTransient = (failure: Failure) => causeOf(failure).transient === true;

/** A client error that none of the known causes explains, so something in the request is to blame. */
export const isUnexplained = (failure: Failure) => failure.status !== undefined && causeOf(failure) === OTHER;

/** The client's error is not kept as the `cause`, because it may hold the request. */
export function providerError(service: Service, failure: Failure, sent: readonly string[]): GreenroomError {
  const cause = causeOf(failure);
  const status = failure.status ? ` (${failure.status})` : "";
  // Services quote a refused key, in forms that cannot all be recognised.
  const detail = cause === CAUSES.key ? "" : redact(failure.detail, service.secrets, sent);
  return new GreenroomError("provider_error", {
    message: `${service.label} ${cause.what}${status}${detail ? `: ${detail}` : "."}`,
    hint: cause.hint,
  });
}

/** The innermost cause, which is where `fetch` says what happened to the connection. */
export function rootCause(thrown: unknown): string {
  if (!(thrown instanceof Error)) return String(thrown);
  if (thrown.cause instanceof Error) return rootCause(thrown.cause);
  return thrown.message || ("code" in thrown ? String(thrown.code) : thrown.name);
}
