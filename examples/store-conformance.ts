import { test } from "node:test";
import { memoryStore } from "greenroom";
import { testFileStore } from "greenroom/testing";

// Make your own adapter here: a new, empty one for each test.
testFileStore({ test, create: () => memoryStore().files });
