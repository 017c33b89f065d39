// The app's own Playwright configuration, with judgefarm's browser, server and reporter.
// A copy lies beside the app's, so that relative paths keep their meaning.

import fs from "node:fs";
import imported from "./OWN_CONFIGURATION";

// A suite that is tuned for a developer's machine would fail on a busy one.
const LEAST_TIMEOUT_MS = 10_000;
const DEFAULT_TIMEOUT_MS = 30_000;
const LEAST_EXPECT_MS = 5_000;
const LOOPBACK = /^https?:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])\b/;

const own = imported.default ?? imported;
const { origin, proxy, browser, isSandboxed, patterns, output, reporter } = JSON.parse(
  fs.readFileSync(process.env.JUDGEFARM_SPECS, "utf8"),
);

function baseURL(given = [own.webServer ?? []].flat()[0]?.url) {
  if (!given) return origin;
  return LOOPBACK.test(given) ? given.replace(/^https/, "http") : new URL(new URL(given).pathname, origin).href;
}

function adapt(project) {
  const use = { ...own.use, ...project.use };
  return {
    ...project,
    retries: 0,
    repeatEach: 1,
    outputDir: output,
    timeout: Math.max(project.timeout ?? own.timeout ?? DEFAULT_TIMEOUT_MS, LEAST_TIMEOUT_MS),
    expect: { ...own.expect, ...project.expect, timeout: Math.max((project.expect ?? own.expect)?.timeout ?? 0, LEAST_EXPECT_MS) },
    use: {
      ...use,
      baseURL: baseURL(use.baseURL),
      proxy: { server: proxy },
      ignoreHTTPSErrors: true,
      browserName: "chromium",
      channel: undefined,
      headless: true,
      launchOptions: { executablePath: browser, chromiumSandbox: isSandboxed, proxy: { server: proxy } },
      locale: use.locale ?? "en-US",
      timezoneId: use.timezoneId ?? "UTC",
      screenshot: "only-on-failure",
      trace: "retain-on-failure",
      video: "off",
    },
  };
}

const projects = own.projects ?? [{ name: "" }];
const supporting = projects.flatMap((each) => [...(each.dependencies ?? []), each.teardown]);
const browserOf = (use) => use.browserName ?? use.defaultBrowserType ?? "chromium";
const grep = patterns && { grep: patterns.map((each) => new RegExp(each)) };

export default {
  ...own,
  use: {},
  webServer: undefined,
  workers: 1,
  maxFailures: 0,
  globalTimeout: 0,
  forbidOnly: true,
  updateSnapshots: "none",
  reporter: [[reporter, { supporting }]],
  projects: projects.flatMap((project) => {
    if (project.name && supporting.includes(project.name)) return adapt(project);
    return browserOf({ ...own.use, ...project.use }) === "chromium" ? { ...adapt(project), ...grep } : [];
  }),
};
