// Prints the milliseconds from opening the browser page to its first verdict.
import { launch, open } from "./browser.js";

const browser = await launch();
const { page } = await open(browser, process.env.ASSAY_TEST_PAGE);
const elapsed = await page.evaluate(
  () =>
    new Promise((resolve) => {
      new MutationObserver(() => document.querySelector(".verdict") && resolve(performance.now())).observe(document.body, {
        childList: true,
        subtree: true,
      });
      document.querySelector("[data-name='seedlings.json']").click();
    }),
);
console.log(Math.round(elapsed));
await browser.close();
