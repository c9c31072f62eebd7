export { connectMcp, type McpServer, type McpToolInfo } from "./connect.ts";
export type { McpGrant, McpHttpOptions, McpOptions, McpStdioOptions, McpWorkerOptions } from "./options.ts";
