import { check, defineCollection, type Policy, policySchema, type Store } from "@greenroom/core";

/** One character's capability policy: the rules given in code, under those that were stored. */
export interface StoredPolicy {
  /** As of the last `get` or `set`, and the same object until it changes. */
  readonly known: Policy;
  get(): Promise<Policy>;
  /** Replaces the stored rules. */
  set(policy: Policy): Promise<void>;
}

const policies = defineCollection<Policy>("policies");

const hint = 'Map patterns such as "shop/*" to "enabled", "disabled" or "confirm".';

export function storedPolicy(store: Store, characterId: string, given: Policy): StoredPolicy {
  const base = check(policySchema, given, { what: "policy", hint, code: "invalid_options" });
  let known = { version: 0, policy: base };

  async function get(): Promise<Policy> {
    const found = await policies.get(store, characterId);
    if (found && found.version > known.version) {
      known = { version: found.version, policy: { ...base, ...found.value } };
    }
    return known.policy;
  }

  return {
    get known() {
      return known.policy;
    },
    get,
    async set(policy) {
      await store.commit([policies.put(characterId, check(policySchema, policy, { what: "policy", hint }))]);
      await get();
    },
  };
}
