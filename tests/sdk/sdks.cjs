// The providers' official SDKs, each behind the same two functions. `sign` returns headers, and
// `check` rejects unless the SDK accepts the request. SECRET is in the environment.
const { execFileSync } = require("node:child_process");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const installed = path.join(__dirname, "../../target/tools/sdks");
const load = createRequire(path.join(installed, "package.json"));
const secret = process.env.SECRET;

function insist(valid) {
  if (!valid) throw new Error("the SDK refused the request");
}

const standard = () => new (load("standardwebhooks").Webhook)(secret);
const octokit = () =>
  import(pathToFileURL(path.join(installed, "node_modules/@octokit/webhooks-methods/dist-node/index.js")));

// Only Slack's Python SDK can sign.
const slack = (request) =>
  JSON.parse(execFileSync("python3", [path.join(__dirname, "slack.py")], {
    input: JSON.stringify(request),
    env: { ...process.env, PYTHONPATH: path.join(installed, "python") },
  }));

function shopify() {
  load("@shopify/shopify-api/adapters/node");
  const { shopifyApi, ApiVersion, LogSeverity } = load("@shopify/shopify-api");
  return shopifyApi({
    apiKey: "test",
    apiSecretKey: secret,
    hostName: "localhost",
    apiVersion: Object.values(ApiVersion)[0],
    isEmbeddedApp: false,
    logger: { level: LogSeverity.Error },
  });
}

module.exports = {
  stripe: {
    sign: (payload) => ({
      "stripe-signature": load("stripe").webhooks.generateTestHeaderString({ payload, secret }),
    }),
    check: (headers, body) => load("stripe").webhooks.constructEvent(body, headers["stripe-signature"], secret),
  },
  "standard-webhooks": {
    sign(body) {
      const now = new Date();
      return {
        "webhook-id": "msg_1",
        "webhook-timestamp": String(Math.floor(now / 1000)),
        "webhook-signature": standard().sign("msg_1", now, body),
      };
    },
    check: (headers, body) => standard().verify(body, headers),
  },
  github: {
    sign: async (body) => ({ "x-hub-signature-256": await (await octokit()).sign(secret, body) }),
    check: async (headers, body) =>
      insist(await (await octokit()).verify(secret, body, headers["x-hub-signature-256"])),
  },
  slack: {
    sign: (body) => slack({ body }),
    check: (headers, body) => insist(slack({ headers, body })),
  },
  shopify: {
    async check(headers, rawBody) {
      const rawRequest = { method: "POST", url: "/", headers };
      insist((await shopify().webhooks.validate({ rawBody, rawRequest })).valid);
    },
  },
};
