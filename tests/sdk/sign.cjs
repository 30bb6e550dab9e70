// sign.cjs PROVIDER BODY: prints the headers that the provider's SDK makes.
const [provider, body] = process.argv.slice(2);
Promise.resolve(require("./sdks.cjs")[provider].sign(body)).then((headers) => console.log(JSON.stringify(headers)));
