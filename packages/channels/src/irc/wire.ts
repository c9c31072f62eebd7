/// <reference path="./irc-framework.d.ts" />
import { type Clock, GreenroomError } from "@greenroom/core";
import { refusedForNow, unknownResult } from "../errors.ts";
import { importPeer } from "../net/peer.ts";

const ANSWER_TIMEOUT_MS = 20_000;
const DIAL_TIMEOUT_MS = 15_000;
/** A plain port takes the handshake for an unfinished line, and waits for the rest. */
const HANDSHAKE_TIMEOUT_MS = 5_000;
/** A server may first look up the client's name, and scan it for proxies. */
const LOGIN_TIMEOUT_MS = 60_000;
/** What Node makes of a plain port's answer to a handshake. A bad certificate has other codes. */
const NOT_TLS = /^(?:ECONNRESET|EPROTO|ERR_SSL_(?:WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/;
const WRONG_PASSWORD =
  /^(?:464|904|905) |^ERROR .*password|^NOTICE \* (?:Login auth|Improperly formatted auth)/i;
const NICK_TAKEN = ["433", "437"];
const MOST_NICKS = 4;

/** One line from the server, as irc-framework parses it. */
export interface IrcLine {
  readonly command: string;
  readonly params: readonly string[];
  readonly tags: Readonly<Record<string, string | undefined>>;
  readonly nick: string;
  readonly ident: string;
  readonly hostname: string;
}

interface Client {
  readonly user: { readonly nick: string };
  readonly network: { isChannelName(name: string): boolean };
  readonly connection: {
    on(event: "message", listener: (line: IrcLine) => void): void;
    on(event: "raw socket connected" | "socket connected", listener: () => void): void;
    end(lastLine: undefined, destroy: boolean): void;
  };
  on(event: string, listener: (error?: unknown) => void): void;
  connect(options: object): void;
  requestCap(capabilities: readonly string[]): void;
  caseLower(text: string): string;
  raw(...words: string[]): void;
}

export interface Login {
  readonly host: string;
  readonly port: number;
  readonly tls: boolean;
  readonly nick: string;
  readonly password?: string;
  readonly account?: { readonly name: string; readonly password: string };
  readonly capabilities?: readonly string[];
}

/** How far a connection has come. */
type Stage = "dialling" | "handshake" | "login" | "open";

/** Why a connection got no further than this stage. */
function stuckAt(stage: Exclude<Stage, "open">, { host, port, tls }: Login, cause?: unknown): GreenroomError {
  const checkAddress = "Check `host` and `port`.";
  const [what, hint] = {
    dialling: ["did not answer", checkAddress],
    handshake: ["did not answer with TLS", "Use its TLS port, usually 6697, or set `tls: false`."],
    login: ["did not finish the login", tls ? checkAddress : "If that is its TLS port, set `tls: true`."],
  }[stage] as [string, string];
  const message = `The server at ${host}:${port} ${what}.`;
  return new GreenroomError("delivery_failed", { message, hint, cause });
}

/** One connection to an IRC server, from dialling until it closes. */
export class Wire {
  readonly client: Client;
  readonly #clock: Clock;
  readonly #listeners = new Set<(line?: IrcLine) => void>();
  #stage: Stage | undefined;
  #failure: unknown;
  #cancelDeadline = () => {};

  constructor(client: Client, clock: Clock) {
    this.client = client;
    this.#clock = clock;
  }

  static async create(clock: Clock): Promise<Wire> {
    const { default: framework } = await importPeer("irc-framework", import("irc-framework"));
    return new Wire(new framework.Client() as Client, clock);
  }

  get #isOpen(): boolean {
    return this.#stage === "open";
  }

  /** Destroys the socket, since a graceful close waits for a server that may never answer. */
  hangUp(why?: Error): void {
    this.#failure ??= why;
    this.client.connection.end(undefined, true);
  }

  /** Logs in, and lasts as long as the connection. Rejects with the reason if the server or the network gave one. */
  async run(login: Login, signal: AbortSignal, onLine: (line: IrcLine) => void): Promise<void> {
    if (signal.aborted) return;
    const { client } = this;
    const closed = Promise.withResolvers<unknown>();
    const hangUp = () => this.hangUp();
    this.#readLines(login, onLine);
    client.connection.on("raw socket connected", () => {
      if (login.tls) this.#reach("handshake", login, HANDSHAKE_TIMEOUT_MS);
    });
    client.connection.on("socket connected", () => this.#reach("login", login, LOGIN_TIMEOUT_MS));
    client.on("socket close", closed.resolve);
    this.#dial(login);
    this.#reach("dialling", login, DIAL_TIMEOUT_MS);
    signal.addEventListener("abort", hangUp);

    const error = await closed.promise;
    const stage = this.#stage;
    this.#stage = undefined;
    this.#cancelDeadline();
    signal.removeEventListener("abort", hangUp);
    for (const listener of this.#listeners) listener();
    if (this.#failure) throw this.#failure;
    const isUnexplained = !error || NOT_TLS.test(Object(error).code);
    if (isUnexplained && (stage === "handshake" || stage === "login"))
      throw stuckAt(stage, login, error || undefined);
    if (error) throw error;
  }

  /** Gives the server this long to get past the stage. */
  #reach(stage: Exclude<Stage, "open">, login: Login, withinMs: number): void {
    this.#stage = stage;
    this.#cancelDeadline();
    this.#cancelDeadline = this.#clock.after(withinMs, () => this.hangUp(stuckAt(stage, login)));
  }

  #readLines(login: Login, onLine: (line: IrcLine) => void): void {
    const { client } = this;
    let nick = login.nick;
    const turnAway = (why: string) => {
      const hint = "Check the nick and its password or token.";
      this.hangUp(
        new GreenroomError("unauthorized", { message: `The server refused the login: ${why}`, hint }),
      );
    };
    // Parsed lines rather than the client's events, which leave out most numeric replies.
    client.connection.on("message", (line) => {
      const { command, params } = line;
      const why = params.at(-1) ?? command;
      if (command === "001") {
        this.#stage = "open";
        this.#cancelDeadline();
      }
      if (!this.#isOpen && WRONG_PASSWORD.test(`${command} ${params.join(" ")}`)) return turnAway(why);
      if (command === "ERROR") this.#failure ??= new Error(why);
      if (!this.#isOpen && (command === "432" || NICK_TAKEN.includes(command))) {
        nick += "_";
        return nick.length - login.nick.length < MOST_NICKS ? client.raw("NICK", nick) : turnAway(why);
      }
      for (const listener of this.#listeners) listener(line);
      if (this.#isOpen) onLine(line);
    });
    client.on("sasl failed", () => turnAway("the account was not accepted"));
  }

  #dial(login: Login): void {
    const { client } = this;
    const { host, port, tls, nick, password, account, capabilities = [] } = login;
    client.requestCap(capabilities);
    client.connect({
      ...{ host, port, tls, nick, password, username: "greenroom", gecos: nick },
      // An empty account keeps irc-framework from trying the server's password as a SASL one.
      account: account ? { account: account.name, password: account.password } : {},
      rejectUnauthorized: true,
      auto_reconnect: false,
      version: null,
    });
  }

  /** Sends commands, and resolves to the lines that the server sent up to the one that `isLast` picks. */
  ask(commands: readonly string[][], isLast: (line: IrcLine) => boolean): Promise<IrcLine[]> {
    if (!this.#isOpen) return Promise.reject(refusedForNow("There is no connection to the IRC server."));
    const lines: IrcLine[] = [];
    return new Promise((resolve, reject) => {
      const listener = (line?: IrcLine) => {
        if (line) lines.push(line);
        if (line && !isLast(line)) return;
        cancel();
        this.#listeners.delete(listener);
        if (line) resolve(lines);
        else reject(unknownResult("The IRC server did not answer."));
      };
      const cancel = this.#clock.after(ANSWER_TIMEOUT_MS, () => listener());
      this.#listeners.add(listener);
      for (const command of commands) this.client.raw(...command);
    });
  }
}
