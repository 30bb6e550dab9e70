// Usage: node visit.cjs CONSOLE_URL ORDER_ID "PATH PATH ..."

const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { chromium } = require("playwright-core");

const [baseURL, order, sections] = process.argv.slice(2);

async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
}

async function findWhyAnEventWasSkipped(page) {
  await page.waitForLoadState();
  await page.keyboard.press("/");
  await page.keyboard.type(order);
  await page.keyboard.press("Enter");
  const skipped = page.getByRole("listitem").filter({ hasText: "Skipped" });
  assert.match(await skipped.innerText(), /is older than version 2026-01-02T00:00:00Z of delivery 1/);
  await skipped.getByRole("link", { name: "orders/updated" }).click();
  await page.getByRole("link", { name: "Open the body" }).click();
  assert.match(await page.locator("pre").innerText(), new RegExp(`"id": ${order},`));
  await page.getByRole("link", { name: "Retry" }).click();
  await page.getByText("Only the operate token can retry").waitFor();
}

async function retryTheDeadLetter(page) {
  await page.getByLabel("Select job-2").check();
  await page.getByRole("button", { name: "Retry" }).click();
  await page.getByRole("cell", { name: "send it to" }).waitFor();
  await page.getByLabel("Reason").fill("the app is mended");
  await page.keyboard.press("Enter");
  assert.match(await page.getByRole("status").innerText(), /^1 retried/);
}

async function walkRowsByKeyboard(page) {
  await page.goto("/deliveries");
  for (const key of ["j", "j", "k", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("heading", { name: "Delivery #2" }).waitFor();
}

async function fitAPhoneInBothSchemes(page) {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const path of [...sections.split(" "), "/deliveries/2", "/objects/1"]) {
    await page.goto(path);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
  }
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
}

async function visit(browser) {
  const context = await browser.newContext({ baseURL });
  const problems = [];
  context.setDefaultTimeout(90_000);
  context.on("weberror", (error) => problems.push(error.error()));
  context.on("console", (line) => line.text().includes("Security Policy") && problems.push(line.text()));
  context.on("request", (request) => request.url().startsWith(baseURL) || problems.push(request.url()));

  const page = await context.newPage();
  await page.goto("/");
  await signIn(page, "looking-glass");
  await findWhyAnEventWasSkipped(page);
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("Token").waitFor();
  await page.goto("/dead");
  await signIn(page, "monkey-wrench");

  const overview = await context.newPage();
  await overview.goto("/");
  await overview.getByText("dead_letters").first().waitFor();
  await retryTheDeadLetter(page);
  await overview.getByText("no alerts").waitFor();

  await walkRowsByKeyboard(page);
  await fitAPhoneInBothSchemes(page);
  assert.deepEqual(problems, []);
}

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
chromium.launch({ executablePath }).then((browser) => visit(browser).finally(() => browser.close()));
