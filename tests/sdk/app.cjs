// app.cjs PORT: a webhook handler that knows nothing of hookledger. It prints its port, and then a
// line for each request. POST /PROVIDER is 401 unless that provider's SDK accepts it. With
// ?troubled, an event's first three requests fail, hang and are throttled, in that order.
const http = require("node:http");
const { text } = require("node:stream/consumers");
const sdks = require("./sdks.cjs");

const TROUBLES = [500, "hang", 429];
const seen = new Map();

const server = http.createServer(async (request, response) => {
  const [provider, troubled] = request.url.slice(1).split("?");
  const body = await text(request);
  const count = seen.get(body) ?? 0;
  seen.set(body, count + 1);
  let status = (troubled && TROUBLES[count]) || 200;
  try {
    await sdks[provider].check(request.headers, body);
  } catch {
    status = 401;
  }
  console.log(JSON.stringify({ status, body, key: request.headers["idempotency-key"] }));
  if (status !== "hang") response.writeHead(status, status === 429 ? { "retry-after": "1" } : {}).end();
});
server.listen(Number(process.argv[2]), "127.0.0.1", () => console.log(server.address().port));
