import { testStore } from "@greenroom/agent/testing";
import { afterAll, test } from "vitest";
import { startPostgres } from "../../../tests/support/postgres.ts";
import { postgresStore } from "./index.ts";

const postgres = await startPostgres();
afterAll(() => postgres.stop());

let schemas = 0;
const reconnect = () => postgresStore(postgres.url, { schema: `suite_${schemas}` });
const create = () => {
  schemas++;
  return reconnect();
};

testStore({ test, create, reconnect });
