/** What a file holds, whatever its format. Bytes are in base64, so that a persona stays plain JSON. */
export interface Contents {
  readonly json: unknown;
  /** The PNG that the card came in, without the card. */
  readonly image?: string;
  /** Embedded assets and other files, by path. */
  readonly files?: Readonly<Record<string, string>>;
  readonly warnings?: readonly string[];
}
