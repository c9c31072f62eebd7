/** A value that survives `JSON.stringify` unchanged. */
export type Json =
  string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/** A JSON Schema document, as models and MCP servers exchange them. */
export type JsonSchema = Record<string, unknown>;
