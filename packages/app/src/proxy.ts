/** The lower-case name wins, as it does for curl. An empty variable is an unset one. */
const variable = (name: string) => process.env[name.toLowerCase()]?.trim() || process.env[name]?.trim() || "";

/** People often leave out the scheme. */
const withScheme = (address: string) => (!address || address.includes("://") ? address : `http://${address}`);

/**
 * Sends every `fetch` of this process through the proxy in HTTP_PROXY or HTTPS_PROXY, which Node does not do
 * unasked. Resolves to false, having said why, if an address cannot be used.
 */
export async function followProxy(): Promise<boolean> {
  const httpProxy = withScheme(variable("HTTP_PROXY"));
  const httpsProxy = withScheme(variable("HTTPS_PROXY"));
  if (!httpProxy && !httpsProxy) return true;
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  try {
    // A proxy on another machine would take these for itself, and get the prompts meant for a local model.
    const noProxy = `localhost,127.0.0.1,[::1],0.0.0.0,${variable("NO_PROXY")}`;
    setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy }));
    return true;
  } catch {
    // The error would quote the address, which may hold a password.
    console.error("error (invalid_options): HTTP_PROXY or HTTPS_PROXY is not the address of a proxy.");
    console.error("Set it to one such as http://proxy.example:3128, or unset it.");
    return false;
  }
}
