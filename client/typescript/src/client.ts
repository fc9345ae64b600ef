import { type Abortable, type ClientOptions, Connection } from "./connection.js";
import * as replies from "./replies.js";
import { Session, type SessionOptions } from "./session.js";
import type { Ask, AskEvent } from "./types.js";

/** A client of `http://HOST:PORT` or `https://HOST:PORT`. It connects on use. */
export class Client {
  readonly #connection: Connection;

  constructor(address: string, options: ClientOptions = {}) {
    this.#connection = new Connection(address, options);
  }

  /** Starts a conversation that has no past, under a new `id`. */
  async startSession(options: SessionOptions = {}): Promise<Session> {
    const session = this.session(crypto.randomUUID(), options);
    replies.empty(await this.#connection.call("StartSession", { tenant: options.tenant, session: session.id }));
    return session;
  }

  /** A handle on a conversation. It starts nothing, so a lost past stays known as lost. */
  session(id: string, options: SessionOptions = {}): Session {
    return new Session(this.#connection, id, options);
  }

  /** The asks that wait for a reviewer, oldest first. */
  async asks({ tenant }: { tenant?: string } = {}): Promise<Ask[]> {
    const asks: Ask[] = [];
    let pageToken = "";
    do {
      const page = replies.askPage(await this.#connection.call("ListAsks", { tenant, pageToken }));
      asks.push(...page.asks);
      pageToken = page.nextPageToken;
    } while (pageToken !== "");
    return asks;
  }

  /** The pending asks, then each change. It ends only with an error: watch again. */
  async *watchAsks({ tenant, signal }: { tenant?: string } & Abortable = {}): AsyncGenerator<AskEvent, void> {
    for await (const message of this.#connection.stream("WatchAsks", { tenant }, { signal })) {
      yield replies.askEvent(message);
    }
  }
}
