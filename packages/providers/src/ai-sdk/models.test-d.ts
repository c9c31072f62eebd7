// Checked by `tsc`, never run: real models of every specification fit the adapters without a cast.
import { anthropic } from "@ai-sdk/anthropic";
import { cohere } from "@ai-sdk/cohere";
import { google } from "@ai-sdk/google";
import { anthropic as anthropicV2 } from "anthropic-v2";
import { anthropic as anthropicV3 } from "anthropic-v3";
import { aiSdkEmbedder, aiSdkModel, aiSdkReranker } from "./index.ts";

aiSdkModel(anthropicV2("model") satisfies { specificationVersion: "v2" });
aiSdkModel(anthropicV3("model") satisfies { specificationVersion: "v3" });
aiSdkModel(anthropic("model") satisfies { specificationVersion: "v4" });
aiSdkModel(google("model"), { providerOptions: { google: { thinkingConfig: { thinkingBudget: 0 } } } });
aiSdkEmbedder(cohere.embedding("model"));
aiSdkReranker(cohere.reranking("model"));

// @ts-expect-error A name is not a model.
aiSdkModel("anthropic/model");
// @ts-expect-error An embedding model cannot chat.
aiSdkModel(cohere.embedding("model"));
